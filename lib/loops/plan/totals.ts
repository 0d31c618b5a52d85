// The variables into which all turns put something: sums and their kin, extremes, and the last value under a condition.
// Lanes compute what each turn puts in, and that is then folded in the turns' order.

import { COMPARISONS } from '../../formula/operators';
import { type Carry, type Expression, type Expressions, isBoolean, isConstant } from '../read/expressions';
import { asStoredIn } from '../read/tables';
import type { Track } from '../read/turn';
import { decline } from '../read/world';
import { seeksGreatest, withPlainExtremes } from './extremes';

/** A track within the innermost turn of a nest. `first` is its value at the entry. */
export interface Running extends Track {
  readonly start: Carry;
  readonly first: Expression;
}

/** By operator, the operand that changes nothing. */
const NEUTRAL = { '+': -0, '*': 1, 'Math.max': -Infinity, 'Math.min': Infinity, '|': 0, '^': 0, '&': -1 };

export type Operator = keyof typeof NEUTRAL;

/** What becomes of each partial sum. One that `isModular` may as well be applied once, to an exact sum. */
export interface Wrapper {
  readonly key: string;
  readonly isModular: boolean;
  apply(sum: number): number;
}

export interface Fold {
  readonly track: Running;
  readonly operator: Operator;
  /** In each turn, in this order. */
  readonly operands: readonly Expression[];
  readonly wrapper: Wrapper | undefined;
}

/** The variables that one turn assigns last: the turn whose key beats all before it. */
export interface Choice {
  /** NaN in a turn that does not take part. */
  readonly key: Expression;
  readonly sign: 1 | -1;
  readonly takesTies: boolean;
  /** The test is `!(…)`, so a NaN wins too. */
  readonly isNegated: boolean;
  /** The variable that has the best key so far, and that key as it is assigned. */
  readonly leader?: readonly [Running, Expression];
  /** Where no variable has the best key: what the loop computes again in each turn, as in `x[i] > x[best]`. */
  readonly recalled?: Expression | undefined;
  /** What each gets in the winning turn. */
  readonly values: readonly (readonly [Running, Expression])[];
}

interface Partial {
  readonly operator?: Operator;
  readonly operands: readonly Expression[];
  readonly wrapper?: Wrapper | undefined;
}

export const dependsOnEarlier = (name: string): never => decline(`\`${name}\` depends on an earlier turn`);

function wrapperOf({ operator, args, table }: Expression): Wrapper | undefined {
  const amount = args[1] && isConstant(args[1]) ? args[1].value : undefined;
  if (table && operator === 'stored')
    return {
      key: table.type.name,
      isModular: table.type.kind !== 'float' && table.type.name !== 'uint8clamped',
      apply: asStoredIn(table.type),
    };
  if (operator === 'Math.fround') return { key: 'float32', isModular: false, apply: Math.fround };
  if (operator === '|' && amount === 0) return { key: 'int32', isModular: true, apply: (sum) => sum | 0 };
  if (operator === '>>>' && amount === 0) return { key: 'uint32', isModular: true, apply: (sum) => sum >>> 0 };
  const isMask =
    operator === '&' && typeof amount === 'number' && amount === (amount | 0) && (amount & (amount + 1)) === 0;
  return isMask ? { key: `${amount}`, isModular: true, apply: (sum) => sum & amount } : undefined;
}

export class Totals {
  readonly folds: Fold[] = [];
  readonly choices: Choice[] = [];

  /** `reachOf` gives all that an expression depends on within a turn. */
  constructor(
    readonly expressions: Expressions,
    readonly reachOf: (expression: Expression) => ReadonlySet<Expression>,
    readonly position: Expression,
    given: readonly Running[],
  ) {
    const tracks = withPlainExtremes(expressions, (each, track) => this.#uses(each, track), given);
    const rest = new Set(tracks);
    for (const track of tracks)
      if (rest.has(track) && (this.#addExtreme(track, rest) || this.#addFold(track))) rest.delete(track);
    for (const track of rest) this.#addLast(track);
  }

  #uses(expression: Expression, { start }: Running): boolean {
    return this.reachOf(expression).has(start);
  }

  #partialOf(value: Expression, track: Running): Partial | undefined {
    const [{ expressions }, { operator, args }] = [this, value];
    if (value === track.start) return { operands: [] };
    const [own, ...others] = args.filter((arg) => this.#uses(arg, track));
    if (operator === '?:' && own !== args[0]) {
      const [a, b] = args.slice(1).map((way) => this.#partialOf(way, track));
      const [model, other] = a?.operator ? [a, b] : [b, a];
      if (
        !a ||
        !b ||
        (other?.operator && (other.operator !== model?.operator || other.wrapper?.key !== model.wrapper?.key))
      )
        return undefined;
      const neutral = expressions.constant(NEUTRAL[model?.operator ?? '+']);
      const length = Math.max(a.operands.length, b.operands.length);
      const operands = Array.from({ length }, (_, i) =>
        expressions.make('?:', [args[0], a.operands[i] ?? neutral, b.operands[i] ?? neutral]),
      );
      return { ...model, operands };
    }
    if (!own || others.length > 0) return undefined;
    if (operator === 'unary +' || (operator === 'stored' && value.table?.type.name === 'float64'))
      return this.#partialOf(own, track);
    const wrapper = wrapperOf(value);
    const inner = wrapper && own === args[0] ? own : value;
    const [before, ...more] = inner === value ? [own] : inner.args.filter((arg) => this.#uses(arg, track));
    const isDifference = inner.operator === '-' && before === inner.args[0];
    const joining = (isDifference ? '+' : inner.operator) as Operator;
    const partial = joining in NEUTRAL && more.length === 0 && this.#partialOf(before, track);
    const kept = inner === value ? undefined : wrapper;
    if (!partial || (kept && joining !== '+')) return undefined;
    if (partial.operator && (partial.operator !== joining || partial.wrapper?.key !== kept?.key)) return undefined;
    const operands = inner.args
      .filter((arg) => arg !== before)
      .map((arg) => (isDifference ? expressions.make('unary -', [arg]) : arg));
    return { operator: joining, operands: [...partial.operands, ...operands], wrapper: kept };
  }

  #addFold(track: Running): boolean {
    const { operator, operands = [], wrapper } = this.#partialOf(track.next, track) ?? {};
    if (!operator || operands.length === 0) return false;
    const isOrdered = operator === '+' || operator === '*';
    const joined = isOrdered ? operands : [operands.reduce((a, b) => this.expressions.make(operator, [a, b]))];
    this.folds.push({ track, operator, operands: joined, wrapper });
    return true;
  }

  /** Whether a turn assigns the track, and what. Undefined unless it otherwise leaves it alone. */
  #assignmentOf(value: Expression, track: Running): [when: Expression, value: Expression | undefined] | undefined {
    const [{ expressions }, { operator, args }] = [this, value];
    if (value === track.start) return [expressions.constant(false), undefined];
    if (!this.#uses(value, track)) return [expressions.constant(true), value];
    // `found ||= x > 0`, where `found` is still false, and `all &&= x > 0`, where it is still true.
    if ((operator === '||' || operator === '&&') && isBoolean(args[1]) && isBoolean(track.first)) {
      const settled = expressions.constant(operator === '||');
      const ways = operator === '||' ? [settled, args[0]] : [args[0], settled];
      return args[0] === track.start
        ? this.#assignmentOf(expressions.make('?:', [args[1], ...ways]), track)
        : undefined;
    }
    const [a, b] =
      operator === '?:' && !this.#uses(args[0], track)
        ? args.slice(1).map((way) => this.#assignmentOf(way, track))
        : [];
    if (!a || !b) return undefined;
    const chosen = a[1] && b[1] ? expressions.make('?:', [args[0], a[1], b[1]]) : (a[1] ?? b[1]);
    return [expressions.truthOf(expressions.make('?:', [args[0], a[0], b[0]])), chosen];
  }

  #keyOf(when: Expression, key: Expression): Expression {
    return this.expressions.make('?:', [when, key, this.expressions.constant(NaN)]);
  }

  #addLast(track: Running): void {
    const [when, value] = this.#assignmentOf(track.next, track) ?? dependsOnEarlier(track.slot.name);
    if (value)
      this.choices.push({
        key: this.#keyOf(when, this.position),
        sign: 1,
        takesTies: false,
        isNegated: false,
        values: [[track, value]],
      });
  }

  /** `if (key > best) { best = key; … }`. Takes what is assigned beside it out of `rest`. */
  #addExtreme(track: Running, rest: Set<Running>): boolean {
    const { expressions } = this;
    const all = [...this.reachOf(track.next)].filter((each) => COMPARISONS[each.operator] && this.#uses(each, track));
    const direct = all.filter(({ args }) => args.includes(track.start));
    const tests = direct.length > 0 ? direct : all;
    const { relation } = COMPARISONS[tests[0]?.operator] ?? { relation: 'equal' };
    if (tests.length !== 1 || relation === 'equal') return false;
    const [test] = tests;
    const [key, best] = this.#uses(test.args[0], track) ? test.args.toReversed() : test.args;
    const [ifTrue, ifFalse] = [true, false].map((truth) =>
      expressions.rewriter((each) => (each === test ? expressions.constant(truth) : undefined)),
    );
    const isNegated = ifFalse(track.next) !== track.start;
    const [ifWon, ifLost] = isNegated ? [ifFalse, ifTrue] : [ifTrue, ifFalse];
    const [when, value] = this.#assignmentOf(ifWon(track.next), track) ?? [];
    if (!when || !value || ifLost(track.next) !== track.start || (isNegated && when.value !== true)) return false;
    const bestFor = (held: Expression): Expression =>
      expressions.rewriter((each) => (each === track.start ? held : undefined))(best);
    const [first, isHeld] = [bestFor(track.first), best === track.start];
    if (bestFor(value) !== key || first.loop) return false;

    const values = [...rest].flatMap((other): Choice['values'] => {
      const [its, assigned] =
        (ifLost(other.next) === other.start && this.#assignmentOf(ifWon(other.next), other)) || [];
      return other !== track && its === when && assigned ? [[other, assigned]] : [];
    });
    for (const [other] of values) rest.delete(other);
    const sign = seeksGreatest({ test, key }) !== isNegated ? 1 : -1;
    this.choices.push({
      key: this.#keyOf(when, key),
      sign,
      takesTies: (relation === 'less') === isNegated,
      isNegated,
      leader: [isHeld ? track : { ...track, first, slot: { name: track.slot.name, assign() {} } }, key],
      recalled: isHeld ? undefined : best,
      values: isHeld ? values : [[track, value], ...values],
    });
    return true;
  }
}
