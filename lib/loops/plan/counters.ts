// The variables that step evenly from turn to turn, and the loops whose turns an entry can count by those.

import { isUniform, scaled, strideOf, uniformOf, variableOf, without } from '../../formula/interior/wholes';
import { BASE, evaluateInto, type Linear, VARIABLES } from '../../formula/linear';
import { COMPARISONS } from '../../formula/operators';
import { type Carry, type Expression, type Expressions, isCarry, isConstant, type Loop } from '../read/expressions';
import { isExact, isWholeNumber, ofLinear, plus, times, type Whole, wholesBy, wrap } from '../read/wholes';

/** What a turn adds to a variable, and whether the sum is wrapped to 32 bits on the way. */
interface Stepping {
  readonly step: Expression;
  readonly wraps: boolean;
}

export interface Count {
  readonly turns: Expression;
  /** The parts of the test that give it, which must be exact, and the other parts. */
  readonly margins: readonly Whole[];
  readonly others: readonly Expression[];
}

/** A test holds while its margin is at least 0, or if it `isUnequal` while that is not 0. */
interface Margin {
  readonly whole: Whole;
  readonly isUnequal: boolean;
}

export const conjunctsOf = (test: Expression): Expression[] =>
  test.operator === '&&' ? test.args.flatMap(conjunctsOf) : [test];

const strides = new Float64Array(BASE + 1);
const numberOf = (linear: Linear, values: readonly unknown[]): number =>
  evaluateInto(strides, linear, values as number[])[BASE];

/** The first turn in which the test fails, or NaN if there is none. */
function turnsUntil(gap: number, closing: number, isUnequal: boolean): number {
  if (isUnequal) return gap === 0 ? 0 : gap % closing === 0 && gap / closing > 0 ? gap / closing : NaN;
  return gap < 0 ? 0 : closing > 0 ? Math.floor(gap / closing) + 1 : NaN;
}

export class Counters {
  /** By the variable that stands for its turn in polynomials. */
  readonly loops: Loop[] = [];
  /** What the plan has taken for exact. */
  readonly trusted: Whole[] = [];
  readonly wholeOf = wholesBy((leaf) => this.#leafOf(leaf));
  readonly #steppings = new Map<Carry, Stepping | undefined>();
  readonly #counts = new Map<Loop, Count | undefined>();
  readonly #truths = new Map<Expression, boolean | undefined>();
  readonly #turns = new Map<Loop, Carry>();
  readonly #entrances: ReadonlySet<Expression>;

  /** The first of the loops is the marked one, and `test` comes before each of its turns. */
  constructor(
    readonly expressions: Expressions,
    readonly top: Loop,
    readonly test: Expression,
    loops: readonly Loop[],
  ) {
    this.loops = loops.toSorted((a, b) => a.depth - b.depth).slice(0, VARIABLES);
    this.#entrances = new Set(loops.map(({ enters }) => expressions.truthOf(conjunctsOf(enters).at(-1) as Expression)));
  }

  #leafOf(leaf: Expression): Whole | undefined {
    const { expressions } = this;
    if (!leaf.loop)
      return isWholeNumber(expressions.valueOf(leaf)) ? ofLinear(uniformOf(expressions.stepOf(leaf))) : undefined;
    const [stepping, variable] = [isCarry(leaf) && this.steppingOf(leaf), this.loops.indexOf(leaf.loop)];
    const first = stepping && variable >= 0 && this.wholeOf((leaf as Carry).first);
    const step = first && this.wholeOf(stepping.step);
    const travel = step && times(step, ofLinear(variableOf(variable)));
    return travel ? (stepping.wraps ? wrap(plus(first, travel)) : plus(first, travel)) : undefined;
  }

  /** The number of a loop's turn, from 0. */
  turnOf(loop: Loop): Carry {
    if (!this.#turns.has(loop)) {
      const { expressions } = this;
      const turn = expressions.carry(loop, expressions.constant(0));
      turn.next = expressions.make('+', [turn, expressions.constant(1)]);
      this.#turns.set(loop, turn);
    }
    return this.#turns.get(loop) as Carry;
  }

  steppingOf(carry: Carry): Stepping | undefined {
    if (!this.#steppings.has(carry)) {
      this.#steppings.set(carry, undefined);
      this.#steppings.set(carry, this.#travel(carry.next, carry));
    }
    return this.#steppings.get(carry);
  }

  /** What `value` adds to `carry`. */
  #travel(value: Expression, carry: Carry): Stepping | undefined {
    const [{ expressions }, { operator, args, left }] = [this, value];
    if (value === carry) return { step: expressions.constant(0), wraps: false };
    const add = (before: Stepping | undefined, sign: string, more: Expression, wraps = false): Stepping | undefined =>
      before && { step: expressions.make(sign, [before.step, more]), wraps: before.wraps || wraps };
    if (operator === 'unary +') return this.#travel(args[0], carry);
    if (operator === '|' && args[1].value === 0 && isConstant(args[1]))
      return add(this.#travel(args[0], carry), '+', args[1], true);
    if (operator === '?:') {
      const truth = this.truthOf(args[0]);
      return truth === undefined ? undefined : this.#travel(args[truth ? 1 : 2], carry);
    }
    if (operator === '+' || operator === '-') {
      const [rest, more] = operator === '+' && !args[0].loop ? args.toReversed() : args;
      const before = more.loop ? undefined : this.#travel(rest, carry);
      return before && this.wholeOf(more) && add(before, operator, more);
    }
    for (const inner of left?.carries.filter(({ next }) => next === args[0]) ?? []) {
      const before = this.#travel(inner.first, carry);
      const [stepping, count] = before ? [this.steppingOf(inner), this.countOf(left as Loop)] : [];
      if (!stepping || !count || count.others.length > 0) continue;
      this.trusted.push(...count.margins);
      return add(before, '+', expressions.make('*', [stepping.step, count.turns]), stepping.wraps);
    }
    return undefined;
  }

  #marginOf(test: Expression, holds = true): Margin | undefined {
    const [{ expressions }, { operator, args }] = [this, test];
    if (operator === 'unary !') return this.#marginOf(args[0], !holds);
    const {
      relation,
      isSwapped = false,
      isNegated = false,
    } = COMPARISONS[operator] ?? { relation: 'equal', isNegated: true };
    const sides = COMPARISONS[operator] ? args : [test, expressions.constant(0)];
    if (relation === 'equal') {
      const [a, b] = isNegated === holds ? sides.map(this.wholeOf) : [];
      return a && b && { whole: plus(b, a, -1), isUnequal: true };
    }
    const [lower, upper] = isSwapped === holds ? sides.toReversed() : sides;
    const isStrict = (relation === 'less') === holds;
    // A bound may be a fraction. Adding 0 leaves no -0.
    const rounded = (side: Expression, isUp: boolean): Whole | undefined =>
      this.wholeOf(side) ??
      (side.loop
        ? undefined
        : this.wholeOf(
            expressions.make('+', [
              expressions.make(isUp ? 'Math.ceil' : 'Math.floor', [side]),
              expressions.constant(0),
            ]),
          ));
    if (!lower.loop && !upper.loop) return undefined;
    const [low, high] = [rounded(lower, !isStrict), rounded(upper, isStrict)];
    const least = this.wholeOf(expressions.constant(Number(isStrict))) as Whole;
    return low && high && { whole: plus(plus(high, low, -1), least, -1), isUnequal: false };
  }

  /** Undefined unless it says whether an inner loop has any turn, and is the same in all turns. The entry checks the answer. */
  truthOf(test: Expression): boolean | undefined {
    if (this.#entrances.has(test) && !this.#truths.has(test)) {
      const { expressions } = this;
      this.#truths.set(test, undefined);
      if (!test.loop) this.#truths.set(test, expressions.holds(test));
      const margin = test.loop && this.#marginOf(test);
      if (margin && isUniform(margin.whole.linear)) {
        const { whole, isUnequal } = margin;
        const holds = (values: readonly unknown[]): boolean =>
          isUnequal ? numberOf(whole.linear, values) !== 0 : numberOf(whole.linear, values) >= 0;
        this.trusted.push(whole);
        this.#truths.set(test, expressions.entry.pin(expressions.entry.derive(`enters ${test.id}`, holds)));
      }
    }
    return this.#truths.get(test);
  }

  /** For a comparison of counters that has one answer in all turns. The entry checks that answer. */
  truthThroughout(test: Expression): boolean | undefined {
    const holding = this.#marginOf(test);
    const margin = holding ?? this.#marginOf(test, false);
    if (!margin) return undefined;
    const [{ whole, isUnequal }, countsAt] = [margin, this.counter()];
    const truthAt = (values: readonly unknown[]): boolean | undefined => {
      const counts = countsAt(values);
      if (!isExact(whole, values, counts)) return undefined;
      let least = evaluateInto(strides, whole.linear, values as number[])[BASE];
      let most = least;
      for (let i = 0; i < counts.length; i++) {
        if (strides[i] < 0) least += strides[i] * (counts[i] - 1);
        else if (strides[i] > 0) most += strides[i] * (counts[i] - 1);
      }
      if (isUnequal) return least > 0 || most < 0 ? true : least === most ? false : undefined;
      return least >= 0 ? true : most < 0 ? false : undefined;
    };
    const { entry } = this.expressions;
    const truth = entry.pin<boolean | undefined>(entry.derive(`throughout ${test.id}`, truthAt));
    return truth === undefined ? undefined : truth === (margin === holding);
  }

  /** For an inner loop, that is if it has any turn at all. */
  countOf(loop: Loop): Count | undefined {
    if (!this.#counts.has(loop)) {
      this.#counts.set(loop, undefined);
      this.#counts.set(loop, this.#count(loop));
    }
    return this.#counts.get(loop);
  }

  #count(loop: Loop): Count | undefined {
    const [{ expressions }, variable, isTop] = [this, this.loops.indexOf(loop), loop === this.top];
    const [limits, others]: [(Margin & { gap: Linear; closing: Linear })[], Expression[]] = [[], []];
    for (const test of conjunctsOf(expressions.truthOf(isTop ? this.test : loop.goesOn))) {
      const margin = this.#marginOf(test);
      const linear = margin?.whole.linear ?? [];
      const [gap, closing] = [without(linear, variable), scaled(strideOf(linear, variable), -1)];
      if (margin && closing.length > 0 && isUniform(gap)) limits.push({ ...margin, gap, closing });
      else others.push(test);
    }
    if (limits.length === 0) return undefined;
    const turnsAt = (values: readonly unknown[]): number => {
      let turns = Infinity;
      for (const { gap, closing, isUnequal } of limits)
        turns = Math.min(turns, turnsUntil(numberOf(gap, values), numberOf(closing, values), isUnequal));
      return isTop ? turns + 0 : turns + 1;
    };
    const turns = expressions.given(expressions.entry.derive(`turns ${loop.number}`, turnsAt));
    return { turns, margins: limits.map(({ whole }) => whole), others };
  }

  /** A function that gives the most turns of each loop at an entry, by its variable, or NaN where that is not known. */
  counter(): (values: readonly unknown[]) => number[] {
    const all = this.loops.map((loop) => this.countOf(loop));
    return (values) => {
      const counts = all.map((count) => (count ? (values[count.turns.value as number] as number) : NaN));
      for (let i = 0; i < all.length; i++)
        if (all[i]?.margins.some((margin) => !isExact(margin, values, counts))) counts[i] = NaN;
      return counts;
    };
  }
}
