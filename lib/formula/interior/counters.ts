// Finds the loops whose turns a call can count before it starts, and the variables that step evenly through them.

import { nextsOf, type Operation, type Term } from '../formula';
import type { Linear } from '../linear';
import { COMPARISONS } from '../operators';
import {
  add,
  difference,
  isUniform,
  LINEAR_OPERATORS,
  multiply,
  scaled,
  strideOf,
  subtract,
  variableOf,
  type Whole,
  without,
} from './wholes';

/** A longer chain of operators is not followed. */
const MAX_CHAIN = 16;
const NO_STEP: Whole = { linear: [], size: 0, mayBeMinusZero: false };

/** The loop goes on while `gap - closing × turn` is at least 0, and while all of `others` are truthy. */
export interface Count {
  readonly test: Term;
  readonly gap: Linear;
  readonly closing: Linear;
  readonly others: readonly Term[];
}

function conjunctsOf(test: Term): Term[] {
  const terms = new Set([test]);
  const isBoth = (term: Term): term is Operation => term.kind === 'operation' && term.operator === '&&';
  for (const term of terms) if (isBoth(term)) for (const arg of term.args) terms.add(arg);
  return [...terms].filter((term) => !isBoth(term));
}

/** A loop's values, as they depend on its turn. */
export class Progressions {
  readonly #nexts: Map<Term, Term>;

  /** `invariantOf` gives undefined for a term that this loop changes. The turn is `variable`, and at most `turns`. */
  constructor(
    readonly again: Operation,
    readonly invariantOf: (term: Term) => Whole | undefined,
    readonly variable: number,
    readonly turns: number,
  ) {
    this.#nexts = new Map(nextsOf(again));
  }

  /** What `value` adds to `carried`. */
  #stepFrom(carried: Term, value: Term, depth = 0): Whole | undefined {
    if (value === carried) return NO_STEP;
    if (value.kind !== 'operation' || depth > MAX_CHAIN) return undefined;
    const { operator, args } = value;
    if (operator === 'unary +') return this.#stepFrom(carried, args[0], depth + 1);
    if (operator !== '+' && operator !== '-') return undefined;
    const [rest, last] = operator === '+' && this.invariantOf(args[0]) ? args.toReversed() : args;
    const more = this.invariantOf(last);
    const step = more && isUniform(more.linear) && this.#stepFrom(carried, rest, depth + 1);
    return step ? (operator === '+' ? add : subtract)(step, more) : undefined;
  }

  ofCarried(carried: Operation): Whole | undefined {
    const [first, next] = [this.invariantOf(carried.args[1]), this.#nexts.get(carried)];
    const step = first && next && this.#stepFrom(carried, next);
    const travel = step && multiply(step, { ...NO_STEP, linear: variableOf(this.variable), size: this.turns });
    return travel && add(first, travel);
  }

  #of(term: Term, budget: { left: number }): Whole | undefined {
    const invariant = this.invariantOf(term);
    if (invariant || term.kind !== 'operation' || --budget.left < 0) return invariant;
    if (this.#nexts.has(term)) return this.ofCarried(term);
    const operate = LINEAR_OPERATORS[term.operator];
    const args = operate ? term.args.map((arg) => this.#of(arg, budget)) : [];
    return args.includes(undefined) ? undefined : operate?.(args[0] as Whole, args[1] as Whole);
  }

  /** What is at least 0 while `test` comes out as `truth`. */
  #marginOf(test: Term, truth: boolean): Linear | undefined {
    if (test.kind !== 'operation') return undefined;
    if (test.operator === 'unary !') return truth ? this.#marginOf(test.args[0], false) : undefined;
    const comparison = COMPARISONS[test.operator];
    if (!comparison || comparison.relation === 'equal') return undefined;
    const sides = test.args.map((side) => this.#of(side, { left: MAX_CHAIN }));
    const [low, high] = Boolean(comparison.isSwapped) === truth ? sides.reverse() : sides;
    return low && high && difference(high.linear, low.linear, (comparison.relation === 'less') === truth ? -1 : 0);
  }

  /** By the first part of the loop's test that gives all items the same number of turns. */
  count(): Count | undefined {
    const conjuncts = conjunctsOf(this.again.args[1]);
    for (const test of conjuncts) {
      const margin = this.#marginOf(test, true) ?? [];
      const [gap, closing] = [without(margin, this.variable), scaled(strideOf(margin, this.variable), -1)];
      if (closing.length > 0 && isUniform(gap))
        return { test, gap, closing, others: conjuncts.filter((other) => other !== test) };
    }
    return undefined;
  }
}
