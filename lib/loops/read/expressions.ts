// A loop's terms in a form that is easier to reason about. Equal expressions are one object, and each knows the innermost
// loop that it depends on. One that depends on none is uniform: a step of the entry can compute it.

import { type Constant, nextsOf, type Operation, type Spot, type Term } from '../../formula/formula';
import { foldOf, PREDICATES } from '../../formula/operators';
import { Declined } from '../outcome';
import type { Entry } from './entry';
import { asStoredIn, type Table } from './tables';

/**
 * Beside JavaScript's own, these are the operators:
 *
 *   constant, given     Its `value`; that of the entry's step whose number is `value`.
 *   read(index)         An element of its `table`, as it was before the loop.
 *   stored(value)       What an element of its `table` holds once that is stored.
 *   carry               A variable at the start of a turn of its `loop`.
 *   exit(value)         A value of the last turn of the loop that it has `left`.
 */
export interface Expression {
  readonly id: number;
  readonly operator: string;
  readonly args: readonly Expression[];
  readonly at: Spot;
  readonly loop: Loop | undefined;
  readonly value?: Constant;
  readonly table?: Table;
  readonly left?: Loop;
}

export interface Carry extends Expression {
  readonly loop: Loop;
  first: Expression;
  next: Expression;
}

export interface Loop {
  readonly number: number;
  readonly term: Term;
  readonly outer: Loop | undefined;
  readonly depth: number;
  readonly carries: Carry[];
  /** Whether a turn of the outer loop gets to a first turn of this one, and whether another follows the present one. */
  enters: Expression;
  goesOn: Expression;
}

type Own = Partial<Pick<Expression, 'value' | 'table' | 'left' | 'loop'>>;

export const NOWHERE: Spot = { start: 0, end: 0 };

/** As `Declined`, for a reason that no reading keeps, since the next entry may have other values. */
class Unfit {
  constructor(readonly reason: string) {}
}

/** Bigints throw beside other values, and for a divisor of 0. */
const WOULD_THROW = 'it would throw for a value that no turn changes';

const GIVES_NUMBER = /^([-+*/%|&^]$|\*\*|<<|>>|Math\.|unary [-+~]|stored|given)/;

export const isCarry = (expression: Expression): expression is Carry => expression.operator === 'carry';
/** Such an operator makes numbers of its operands too. */
export const givesNumber = ({ operator }: Expression): boolean => GIVES_NUMBER.test(operator);
export const isConstant = ({ operator }: Expression): boolean => operator === 'constant';

/** NaN unless it is a whole constant. */
export const integerIn = (operand: Expression | undefined): number =>
  operand && isConstant(operand) && Number.isInteger(operand.value) ? (operand.value as number) : NaN;

export function isBoolean({ operator, args, value }: Expression): boolean {
  if (operator === '&&' || operator === '||') return args.every(isBoolean);
  return operator === 'constant' ? typeof value === 'boolean' : PREDICATES.has(operator);
}

/** Whether it is sure to be no boolean and not undefined. The loops must be closed. */
export function isNumber(expression: Expression): boolean {
  const ways = new Set([expression]);
  for (const way of ways) {
    const { operator, args, value } = way;
    if (isCarry(way)) ways.add(way.first).add(way.next);
    else if (operator === 'exit') ways.add(args[0]);
    else if (operator === '?:' || operator === '||' || operator === '&&')
      for (const arg of args.slice(-2)) ways.add(arg);
    else if (operator === 'constant' ? typeof value === 'boolean' : !givesNumber(way)) return false;
  }
  return true;
}

const areEqual = foldOf('==') as (a: number, b: number) => boolean;

const OWN_FOLDS: Record<string, ((...args: unknown[]) => unknown) | undefined> = {
  undefined: () => undefined,
  isUndefined: (a) => a === undefined,
  '??': (a, b) => a ?? b,
  // These may meet `undefined`, which no constant is.
  '==': (a, b) => a === b || areEqual(a as number, b as number),
  '!=': (a, b) => a !== b && !areEqual(a as number, b as number),
};

/** What JavaScript gives for an expression's operands. `values` are the entry's. */
export function computeOf({
  operator,
  value,
  table,
}: Expression): (args: unknown[], values: readonly unknown[]) => unknown {
  if (operator === 'constant') return () => value;
  if (operator === 'given') return (_, values) => values[value as number];
  if (operator === 'read') return ([index], values) => (table as Table).arrayIn(values)[index as number];
  if (operator === 'stored') return ([stored]) => asStoredIn((table as Table).type)(stored as number);
  const fold = (OWN_FOLDS[operator] ?? foldOf(operator)) as (...args: unknown[]) => unknown;
  return (args) => fold(...args);
}

export class Expressions {
  /** The uniform reads that a step of the entry carries out. */
  readonly earlyReads: Expression[] = [];
  readonly #known = new Map<string, Expression>();
  readonly #byTerm = new Map<Term, Expression>();
  readonly #ownOfTerm = new Map<Term, Own>();
  readonly #loops = new Map<Term, Loop>();
  readonly #steps = new Map<Expression, number>();
  #count = 0;

  constructor(readonly entry: Entry) {}

  constant(value: Constant): Expression {
    return this.#find('constant', [], NOWHERE, { value });
  }

  given(step: number): Expression {
    return this.#find('given', [], NOWHERE, { value: step });
  }

  #find(operator: string, args: readonly Expression[], at: Spot, own: Own): Expression {
    const { value, table, left } = own;
    const key = `${operator} ${typeof value} ${Object.is(value, -0) ? '-0' : value} ${table?.step} ${left?.number} ${args.map(({ id }) => id)}`;
    const known = this.#known.get(key);
    if (known) return known;
    let loop = left ? left.outer : own.loop;
    for (const arg of left ? [] : args) if (arg.loop && arg.loop.depth > (loop?.depth ?? 0)) loop = arg.loop;
    const expression = { id: this.#count++, operator, args, at, loop, value, table, left };
    this.#known.set(key, expression);
    return expression;
  }

  #exit(left: Loop, value: Expression, at: Spot): Expression {
    return value.loop === left ? this.#find('exit', [value], at, { left }) : value;
  }

  /** A simpler expression that is truthy where this one is. */
  truthOf(expression: Expression): Expression {
    const { operator, args, at, value } = expression;
    if (operator === 'constant') return this.constant(Boolean(value));
    if (operator === 'unary !') return this.make(operator, [this.truthOf(args[0])], at);
    if (operator === '?:' && args[1].value === true && args[2].value === false) return args[0];
    if (operator !== '&&' && operator !== '||') return expression;
    const [a, b] = args.map((arg) => this.truthOf(arg));
    if (!isConstant(b)) return this.make(operator, [a, b], at);
    return b.value === (operator === '&&') ? a : b;
  }

  make(operator: string, given: readonly Expression[], at = NOWHERE, own: Own = {}): Expression {
    const args = operator === '?:' ? given.with(0, this.truthOf(given[0])) : given;
    const [a, b, c] = args;
    if (own.left) return this.#exit(own.left, a, at);
    if (operator === '?:' && (isConstant(a) || b === c)) return isConstant(a) && !a.value ? c : b;
    if ((operator === '&&' || operator === '||') && isConstant(a))
      return Boolean(a.value) === (operator === '&&') ? b : a;
    // Of all powers, only a square has the same bits in every engine.
    if ((operator === '**' || operator === 'Math.pow') && isConstant(b) && b.value === 2)
      return this.make('*', [a, a], at);
    const fold = args.length > 0 && args.every(isConstant) && foldOf(operator);
    if (!fold) return this.#find(operator, args, at, own);
    try {
      return this.constant(fold(...args.map(({ value }) => value as number)));
    } catch {
      throw new Declined(WOULD_THROW);
    }
  }

  /** The same operation on other operands. */
  remake(expression: Expression, args: readonly Expression[]): Expression {
    const { operator, at, table, left } = expression;
    return args.every((arg, i) => arg === expression.args[i])
      ? expression
      : this.make(operator, args, at, { table, left });
  }

  /** A function that copies expressions. `replace` is asked first, and gets that function. */
  rewriter(
    replace: (expression: Expression, copy: (inner: Expression) => Expression) => Expression | undefined,
  ): (expression: Expression) => Expression {
    const copies = new Map<Expression, Expression>();
    const copy = (old: Expression): Expression => {
      if (!copies.has(old)) copies.set(old, replace(old, copy) ?? this.remake(old, old.args.map(copy)));
      return copies.get(old) as Expression;
    };
    return copy;
  }

  /** Says what a term stands for beyond its operator and its operands. */
  describe<T extends Term>(term: T, own: Own): T {
    this.#ownOfTerm.set(term, own);
    return term;
  }

  ownOf(term: Term): Own {
    return this.#ownOfTerm.get(term) ?? {};
  }

  of(term: Term): Expression {
    if (!this.#byTerm.has(term)) this.#byTerm.set(term, this.#convert(term));
    return this.#byTerm.get(term) as Expression;
  }

  #convert(term: Term): Expression {
    if (term.kind === 'constant') return this.constant(term.value);
    const { operator, args, at } = term as Operation;
    if (operator === 'exit') return this.#exit(this.loopOf((args[0] as Operation).args[0]), this.of(args[1]), at);
    if (operator !== 'carry')
      return this.make(
        operator,
        args.map((arg) => this.of(arg)),
        at,
        this.#ownOfTerm.get(term),
      );
    return this.carry(this.loopOf(args[0]), this.of(args[1]), at);
  }

  /** A new variable of a loop. It needs its next value yet. */
  carry(loop: Loop, first: Expression, at = NOWHERE): Carry {
    const carry: Carry = { id: this.#count++, operator: 'carry', args: [], at, loop, first, next: first };
    loop.carries.push(carry);
    return carry;
  }

  loopOf(term: Term): Loop {
    if (!this.#loops.has(term)) {
      const [enters, around] = (term as Operation).args;
      const outer = around && this.loopOf(around);
      const goesOn = this.constant(false);
      this.#loops.set(term, {
        number: this.#count++,
        term,
        outer,
        depth: (outer?.depth ?? 0) + 1,
        carries: [],
        enters: this.of(enters),
        goesOn,
      });
    }
    return this.#loops.get(term) as Loop;
  }

  /** Completes a loop by its `again` term. */
  close(again: Operation): Loop {
    const loop = this.loopOf(again.args[0]);
    loop.goesOn = this.of(again.args[1]);
    for (const [carried, next] of nextsOf(again)) (this.of(carried) as Carry).next = this.of(next);
    return loop;
  }

  /** The step that computes a uniform expression. */
  stepOf(expression: Expression): number {
    if (expression.operator === 'given') return expression.value as number;
    if (!this.#steps.has(expression)) {
      const [steps, compute] = [expression.args.map((arg) => this.stepOf(arg)), computeOf(expression)];
      const isRead = expression.operator === 'read';
      if (isRead) this.earlyReads.push(expression);
      const step = this.entry[isRead ? 'add' : 'derive'](`expression ${expression.id}`, (values) => {
        const args: unknown[] = [];
        for (let i = 0; i < steps.length; i++) args.push(values[steps[i]]);
        try {
          return compute(args, values);
        } catch {
          throw new Unfit(WOULD_THROW);
        }
      });
      this.#steps.set(expression, step);
    }
    return this.#steps.get(expression) as number;
  }

  /** Whether a uniform expression is truthy. The reading then serves only entries for which that is the same. */
  holds(test: Expression): boolean {
    return this.entry.sortAt(this.stepOf(test), Boolean);
  }

  /** Of a uniform expression, at the entry at hand. */
  valueOf(expression: Expression): unknown {
    const step = this.stepOf(expression);
    return this.entry.values[step];
  }
}

/** All that some expressions depend on. The search ends at a variable of a loop that `isOuter`, and at what `isKnown`. */
export function reachOf(
  roots: Iterable<Expression>,
  isOuter: (loop: Loop) => boolean,
  isKnown?: (expression: Expression) => boolean,
): Set<Expression> {
  const reached = new Set(roots);
  for (const expression of reached) {
    if (isKnown?.(expression)) continue;
    const { args, left } = expression;
    for (const arg of args) reached.add(arg);
    if (left) reached.add(left.enters).add(left.goesOn);
    if (isCarry(expression) && !isOuter(expression.loop)) reached.add(expression.first).add(expression.next);
  }
  return reached;
}
