// The numbers that a whole call shares, and that JavaScript can compute before the program runs.

import type { Box } from '../box';
import type { Term } from '../formula';
import { boundOf } from '../inputs';
import { evaluateInto, type Linear } from '../linear';
import type { Uniform } from '../nest';
import { foldOf } from '../operators';
import { uniformOf, type Whole, wholeOf } from './wholes';

/** Each call computes them all. */
const MAX_UNIFORMS = 256;

export class Uniforms {
  readonly #byKey = new Map<string, number>();
  readonly #byTerm = new Map<Term, number | undefined>();

  constructor(
    readonly all: Uniform[],
    readonly box: Box,
    readonly numbers: Float64Array,
    readonly wordOf: (input: Term) => number,
  ) {}

  #add(key: string, compute: Uniform['compute']): number {
    if (!this.#byKey.has(key)) {
      this.#byKey.set(key, this.all.push({ compute }) - 1);
      this.box.values.push(compute(this.numbers, this.box.values));
    }
    return this.#byKey.get(key) as number;
  }

  ofWord(word: number): number {
    return this.#add(`word ${word}`, (numbers) => numbers[word]);
  }

  /** The turns of a loop that goes on while `gap - closing × turn` is at least 0. */
  ofTurns(key: string, gap: Linear, closing: Linear): number {
    const strides = this.box.stridesOf([]);
    const numberOf = (linear: Linear, values: readonly number[]): number =>
      evaluateInto(strides, linear, values).at(-1) as number;
    return this.#add(`turns ${key}`, (_, values) => {
      const step = numberOf(closing, values);
      return step > 0 ? Math.max(1, Math.floor(numberOf(gap, values) / step) + 2) : NaN;
    });
  }

  /** `term` must depend on nothing but constants and scalars, through exact operators. */
  ofTerm(term: Term, depth = 0): number | undefined {
    if (this.#byTerm.has(term) || this.all.length > MAX_UNIFORMS || depth > MAX_UNIFORMS) return this.#byTerm.get(term);
    if (term.kind === 'input') return this.ofWord(this.wordOf(term));
    if (term.kind === 'constant')
      return this.#add(`${Object.is(term.value, -0) ? '-0' : term.value}`, () => term.value as number);
    const [args, fold] = [term.args.map((arg) => this.ofTerm(arg, depth + 1)), foldOf(term.operator)];
    const compute: Uniform['compute'] = (_, values) => fold?.(...args.map((arg) => values[arg as number])) as number;
    this.#byTerm.set(term, args.includes(undefined) ? undefined : this.#add(`${term.operator} ${args}`, compute));
    return this.#byTerm.get(term);
  }

  /** Undefined unless it is a whole number in this call. Later calls must then keep its bound. */
  asWhole(uniform: number | undefined, most = Infinity): Whole | undefined {
    const bound = uniform === undefined ? undefined : boundOf(this.box.values[uniform]);
    if (uniform === undefined || bound === undefined || bound > most) return undefined;
    this.all[uniform].bound = bound;
    return wholeOf(uniformOf(uniform), bound, true);
  }
}
