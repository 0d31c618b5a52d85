// Makes terms, folds those of constants, and holds them to the limits.

import {
  type Constant,
  type Dialect,
  idOf,
  LIMITS,
  LITERAL,
  OUTSIDE,
  type Source,
  type Spot,
  type Term,
} from '../formula';
import { CONSTANTS, foldOf, makesBigint } from '../operators';
import { IF_BUILT } from './build-tools';
import { pastLimit, Refusal } from './refusal';
import { type Choice, foldChoices, isTerm, NULL, type Reference, UNSET, type Value } from './values';

/** Reading is refused long before it takes a second, even where it makes no operation. */
const MAX_STEPS = 2 ** 19;

export const LOST_IN_LOOP =
  'from turn to turn, a loop keeps numbers, and arrays or objects of one shape; give this that shape before the loop';

export const DEPENDS_ON_MODE =
  'this differs between sloppy and strict mode; declare a function in a block with const, ' +
  'and copy a parameter that is also read through arguments before you assign it';

const NO_NUMBER: Record<string, string> = {
  array: 'an array cannot be used as a number; return it, or take it apart',
  object: 'an object cannot be used as a number; use its properties, and to give several results return an array',
  function: 'a function cannot be used as a number; call it',
  namespace: 'only a part of this is listed in uses; list the whole of it',
  builtin: 'this is no number; call it, or use one of its constants',
  null: 'this may be null, which no array holds; replace it first, as in value ?? NaN',
  lost: LOST_IN_LOOP,
  live: 'an object cannot be used as a number',
  string: 'a string cannot be used as a number',
  ambiguous: DEPENDS_ON_MODE,
};

/** For flat arrays, and for Arrow. */
const FOR_LONG_ITEMS = ['{ components, axis: 1 }', '{ axis: 1 }'].map(
  (options) => `to reduce long rows, write the formula for one element, as in kernel.sum(rows, query, ${options})`,
);

const isFoldable = (term: Term): term is Extract<Term, { kind: 'constant' }> =>
  term.kind === 'constant' && typeof term.value !== 'bigint';

export class Terms {
  readonly all: Term[] = [];
  readonly sources: Source[] = [];
  /** The end of each loop. One whose results are unused must still run, since it may turn too often. */
  readonly loops: Term[] = [];
  /** hazards.ts explains these. */
  readonly hazards: Term[] = [];
  readonly undefined: Term;
  readonly null: Value;
  /** The operator of `== null`. Only in Arrow can a term be null. */
  readonly isNothing: string;
  operations = 0;
  /** Whether the code being read may be a helper that a minifier has put into the formula. */
  mayBeBuilt = false;
  readonly #inputs = new Map<string, Term>();
  readonly #presences = new Map<string, Term>();
  readonly #chosen = new Map<Value, Term>();
  /** Of operations such as `x && false`. */
  readonly #truths = new Map<Term, boolean>();
  #steps = 0;

  constructor(
    readonly text: string,
    readonly dialect: Dialect,
  ) {
    this.undefined = this.make('undefined', [], { start: 2, end: text.length });
    this.#truths.set(this.undefined, false);
    this.null = dialect.isOfArrow ? this.make('null', [], { start: 2, end: text.length }) : NULL;
    this.isNothing = dialect.isOfArrow ? 'isNothing' : 'isUndefined';
  }

  /** `subscript` is one that had to be constant. */
  refuse(at: Spot, problem: string, subscript?: Term, isAvoidable = false): never {
    const whole = this.mayBeBuilt && !problem.endsWith(IF_BUILT) ? problem + IF_BUILT : problem;
    throw Object.assign(new Refusal(whole, at, this.text), { subscript, isAvoidable });
  }

  step(count = 1): void {
    this.#steps += count;
    if (this.#steps > MAX_STEPS) throw pastLimit('operations');
  }

  constant(value: Constant): Term {
    const isRounded = typeof value === 'number' && this.dialect.precision === 'float32';
    return this.exactly(isRounded ? Math.fround(value) : value);
  }

  /** For a key, which no precision rounds. */
  exactly(value: Constant): Term {
    return this.#add({ kind: 'constant', value });
  }

  literal(value: unknown, at: Spot): Value {
    if (this.dialect.isMarked && typeof value === 'string') return { kind: 'string', text: value };
    if (['number', 'bigint', 'boolean'].includes(typeof value)) return this.constant(value as Constant);
    if (!this.dialect.isOfArrow) return this.refuse(at, 'only numbers and booleans can be in a formula');
    if (typeof value !== 'string') return this.refuse(at, 'only numbers, booleans and strings can be in a formula');
    return this.termOf({ kind: 'reference', name: JSON.stringify(value), parameter: LITERAL, keys: [value] }, at);
  }

  builtin(name: string): Value {
    const value = CONSTANTS.get(name);
    return value === undefined ? { kind: 'builtin', name } : this.constant(value);
  }

  /** Undefined if it depends on the arguments. */
  truthOf(term: Term): boolean | undefined {
    return term.kind === 'constant' ? Boolean(term.value) : this.#truths.get(term);
  }

  /** One that the formula's author wrote, and that so counts towards the limit. */
  operation(operator: string, args: readonly Value[], at: Spot): Term {
    // `Math.max(a, b, c)` is the work of two.
    this.count(Math.max(1, args.length - 1));
    return this.make(
      operator,
      args.map((arg) => this.termOf(arg, at)),
      at,
    );
  }

  count(operations: number): void {
    this.operations += operations;
    if (this.operations > LIMITS.operations) throw pastLimit('operations');
  }

  make(operator: string, args: readonly Term[], at: Spot): Term {
    const fold = args.every(isFoldable) && !makesBigint(operator) && foldOf(operator);
    if (fold) return this.constant(fold(...args.map(({ value }) => value as number)));
    const a = args[0] && this.truthOf(args[0]);
    const b = args[1] && this.truthOf(args[1]);
    if (operator === 'unary !' && a !== undefined) return this.constant(!a);
    const term = this.#add({ kind: 'operation', operator, args, at });
    if ((operator === '&&' && b === false) || (operator === '||' && b)) this.#truths.set(term, b);
    return term;
  }

  not(term: Term, at: Spot): Term {
    return this.make('unary !', [term], at);
  }

  /** These two keep only the truth of their operands. */
  and(a: Term, b: Term, at: Spot): Term {
    return this.#join('&&', true, a, b, at);
  }

  or(a: Term, b: Term, at: Spot): Term {
    return this.#join('||', false, a, b, at);
  }

  #join(operator: string, neutral: boolean, a: Term, b: Term, at: Spot): Term {
    const [left, right] = [this.truthOf(a), this.truthOf(b)];
    if (left === neutral || right === !neutral) return b;
    return right === neutral || left === !neutral ? a : this.make(operator, [a, b], at);
  }

  /** `condition ? a : b`. */
  choose(condition: Term, a: Value, b: Value, at: Spot): Value {
    const truth = this.truthOf(condition);
    if (a === b || b === UNSET || (truth && a !== UNSET)) return a;
    if (a === UNSET || truth === false) return b;
    const areEqual = a.kind === 'constant' && b.kind === 'constant' && Object.is(a.value, b.value);
    return areEqual && !this.dialect.isOfArrow ? a : this.#choiceOf(condition, a, b, at);
  }

  /** The same for what two ways give. In Arrow, an unknown condition makes that null, even if both give one value. */
  chooseResult(condition: Term, a: Value, b: Value, at: Spot): Value {
    const mayBeUnknown = this.dialect.isOfArrow && this.truthOf(condition) === undefined;
    const isNumber = (isTerm(a) && a !== this.undefined) || a.kind === 'reference';
    return a === b && mayBeUnknown && isNumber ? this.#choiceOf(condition, a, b, at) : this.choose(condition, a, b, at);
  }

  #choiceOf(condition: Term, a: Value, b: Value, at: Spot): Value {
    this.step();
    return isTerm(a) && isTerm(b)
      ? this.#chooseTerm(condition, a, b, at)
      : { kind: 'choice', condition, ways: [a, b], at };
  }

  /** For targets before ES2020, build tools write `a ?? b` as `a != null ? a : b`. */
  #chooseTerm(condition: Term, a: Term, b: Term, at: Spot): Term {
    const inner = (term: Term | undefined, operator: string): Term | undefined =>
      term?.kind === 'operation' && term.operator === operator ? term.args[0] : undefined;
    if (inner(condition, this.isNothing) === b) return this.make('??', [b, a], at);
    if (inner(inner(condition, 'unary !'), this.isNothing) === a) return this.make('??', [a, b], at);
    return this.make('?:', [condition, a, b], at);
  }

  termOf(value: Value, at: Spot): Term {
    if (isTerm(value)) return value;
    if (value.kind === 'reference') return this.#termOfReference(value, at);
    if (value.kind !== 'choice') return this.refuse(at, NO_NUMBER[value.kind]);
    const join = (choice: Choice, a: Term, b: Term): Term =>
      this.chooseResult(choice.condition, a, b, choice.at) as Term;
    return foldChoices(value, (way) => this.termOf(way, at), join, this.#chosen);
  }

  /** Whether a subscript of it reads a table. In `vectorize`, that of an argument is a component. */
  mayBeTable({ parameter }: Reference): boolean {
    return parameter === OUTSIDE || (Boolean(this.dialect.isIndexed) && parameter > 0);
  }

  read(table: Reference, index: Value, at: Spot): Term {
    return this.operation('read', [this.#input(this.sourceOf(table, 'table', at), 0), index], at);
  }

  /** The position of the source that `reference` names. It has one use throughout a formula. */
  sourceOf(reference: Reference, use: 'number' | 'components' | 'table', at: Spot): number {
    const { name, parameter, keys } = reference;
    const path = keys.join('\0');
    const isSame = (source: Source): boolean =>
      source.parameter === parameter && source.keys.join('\0') === path && source.role !== 'presence';
    let index = this.sources.findIndex(isSame);
    if (index < 0) {
      const isIndex = this.dialect.isIndexed && parameter === 0;
      const role = isIndex ? 'index' : use === 'table' ? use : this.mayBeTable(reference) ? 'scalar' : undefined;
      index = this.sources.push({ name, parameter, keys, role, components: use === 'components' ? 0 : undefined }) - 1;
    }
    if (this.sources.length - this.#presences.size > LIMITS.inputs) throw pastLimit('inputs');
    const { role, components } = this.sources[index];
    if ((use === 'table') !== (role === 'table'))
      this.refuse(at, `${name} is used both as a number and as a table; give it a subscript`);
    if ((use === 'components') !== (components !== undefined))
      this.refuse(at, `${name} is used both as a number and by its components; take it apart with a pattern`);
    return index;
  }

  /** A stand-in for an argument of any kind, which is null wherever that is. */
  presenceOf({ name, parameter, keys }: Reference): Term {
    const id = idOf({ parameter, keys });
    if (!this.#presences.has(id)) {
      const source = this.sources.push({ name, parameter, keys, role: 'presence' }) - 1;
      this.#presences.set(id, this.#add({ kind: 'input', source, component: 0 }));
    }
    if (this.#presences.size > LIMITS.inputs) throw pastLimit('inputs');
    return this.#presences.get(id) as Term;
  }

  #termOfReference(reference: Reference, at: Spot): Term {
    const { index } = reference;
    if (index !== undefined && this.mayBeTable(reference)) return this.read(reference, this.exactly(index), at);
    return this.#input(this.sourceOf(reference, index === undefined ? 'number' : 'components', at), index ?? 0);
  }

  #input(source: number, component: number): Term {
    const key = `${source} ${component}`;
    if (!this.#inputs.has(key)) this.#inputs.set(key, this.#add({ kind: 'input', source, component }));
    if (this.#inputs.size > LIMITS.inputs)
      throw pastLimit('inputs', component > 0 ? FOR_LONG_ITEMS[Number(this.dialect.isOfArrow ?? false)] : undefined);
    return this.#inputs.get(key) as Term;
  }

  #add(term: Term): Term {
    this.step();
    this.all.push(term);
    return term;
  }
}
