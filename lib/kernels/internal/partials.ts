// The partial results of a reduction, a few for each run of its items, and what they come to.

import type { Columns } from '../../../binding';
import { STORED } from '../../elements/stored';
import { viewAs } from '../../elements/types';
import type { CompiledReduction } from '../../formula/compile';
import type { Lane } from '../../formula/graph';
import { type Runs, reduce } from '../../formula/run';
import type { Scalar, TypedArray } from '../../types';

const TOP_BIT = 2n ** 63n;
const LEAST_INT64 = -TOP_BIT;

/** In pairs, so that the error grows with the logarithm of their number. */
function sumOf(valueAt: (i: number) => number, start: number, end: number): number {
  const middle = (start + end) >>> 1;
  return end - start > 1
    ? sumOf(valueAt, start, middle) + sumOf(valueAt, middle, end)
    : end > start
      ? valueAt(start)
      : 0;
}

const ringIn = (doubles: Float64Array, lane: Lane): TypedArray => viewAs(STORED[lane].className, doubles);

const SHARED = new Float64Array(1024);
const SHARED_RINGS = new Map(
  (['int32', 'int64', 'float32', 'float64'] as const).map((lane) => [lane, ringIn(SHARED, lane)]),
);

export class Partials {
  readonly #doubles: Float64Array;
  readonly #rings: TypedArray[];

  /** One that `isBrief` is done with before the next is made, and so needs no memory of its own. */
  constructor(
    readonly program: CompiledReduction,
    readonly runs: Runs,
    items: number,
    isBrief = false,
  ) {
    const length = Math.ceil(items / runs.items) * program.rings.length * runs.components;
    const doubles = isBrief && length <= SHARED.length ? SHARED : new Float64Array(new ArrayBuffer(8 * length));
    this.#doubles = doubles;
    this.#rings = program.rings.map((lane) => (doubles === SHARED && SHARED_RINGS.get(lane)) || ringIn(doubles, lane));
  }

  /** Reduces some items, of which the first starts a run. */
  fill(first: number, items: number, inputs: Columns): void {
    const { length } = this.#rings;
    const start = (first / this.runs.items) * length * this.runs.components;
    reduce(this.program, items, this.runs, length, start === 0 ? this.#doubles : this.#doubles.subarray(start), inputs);
  }

  #at(ring: number, run: number, component: number): Scalar {
    const values = this.#rings[ring];
    return values[
      ((run * this.#rings.length + ring) * this.runs.components * 8) / values.BYTES_PER_ELEMENT + component
    ];
  }

  #exactSum(ring: number, start: number, end: number, component: number): bigint {
    let sum = 0n;
    for (let run = start; run < end; run++) sum += BigInt(this.#at(ring, run, component));
    return sum;
  }

  #sum(start: number, end: number, component: number): Scalar {
    const { values } = this.program;
    if (values === 'int64' || values === 'uint64')
      return this.#exactSum(0, start, end, component) + (this.#exactSum(1, start, end, component) << 32n);
    if (end - start === 1) return this.#at(0, start, component);
    if (values === 'integers') return Number(this.#exactSum(0, start, end, component));
    return sumOf((run) => this.#at(0, run, component) as number, start, end);
  }

  #extreme(start: number, end: number, component: number): Scalar {
    const { name, values } = this.program;
    let best = this.#at(0, start, component);
    for (let run = start + 1; run < end; run++) {
      const next = this.#at(0, run, component);
      best =
        typeof next === 'number'
          ? Math[name as 'min'](best as number, next)
          : next < best === (name === 'min')
            ? next
            : best;
    }
    return values === 'uint64' ? BigInt.asUintN(64, BigInt(best) ^ TOP_BIT) : values === 'int64' ? BigInt(best) : best;
  }

  #position(start: number, end: number, component: number, firstEntry: () => number): number | undefined {
    let best = start;
    for (let run = start + 1; run < end; run++)
      if (this.#at(0, run, component) > this.#at(0, best, component)) best = run;
    // No float has the least rank. An integer may, and then all entries do.
    const rank = this.#at(0, best, component);
    if (rank === (typeof rank === 'number' ? -(2 ** 31) : LEAST_INT64))
      return this.program.isOfFloats ? undefined : firstEntry();
    return Math.floor(((best - start) * this.runs.items + Number(this.#at(1, best, component))) / this.runs.components);
  }

  /** Those of the `selected` that are not skipped as NaN. A sum and a position do not count them. */
  entries(start: number, end: number, component: number, selected: number): number {
    return this.program.isCounted ? sumOf((run) => this.#at(1, run, component) as number, start, end) : selected;
  }

  /**
   * A component's result over the runs from `start` to `end`, or undefined for an extreme of nothing.
   * `selected` is how many entries the mask lets through, and `firstEntry` finds the first of them.
   */
  result(
    start: number,
    end: number,
    component: number,
    selected: number,
    firstEntry: () => number,
  ): Scalar | undefined {
    const { name } = this.program;
    if (name === 'sum') return this.#sum(start, end, component);
    const entries = this.entries(start, end, component, selected);
    if (name === 'mean') return Number(this.#sum(start, end, component)) / entries;
    if (entries === 0) return undefined;
    return this.program.isPositional
      ? this.#position(start, end, component, firstEntry)
      : this.#extreme(start, end, component);
  }
}
