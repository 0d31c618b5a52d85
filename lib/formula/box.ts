// The interior of a call: the box within its shape in which all that a program assumes holds. The compiler grows its
// assumptions on a box, and each later call repeats those steps with its own numbers.

import { MAX_AXES } from '../host/enums';
import { BASE, evaluateInto, type Linear, VARIABLES } from './linear';

/** On fewer items, a second program for the edges costs more than the first gains. */
const LEAST_ITEMS_FOR_EDGES = 2048;
const MAX_EDGE_ITEMS = 2 ** 22;
/** A row that is at least this long is fast even with its checks, so less of it may be left to the edges. */
export const LONG_ROW = 64;

/** Each of these must be at least 0. */
export type Condition = readonly Linear[];

const strides = new Float64Array(BASE + 1);

export class Box {
  /** By variable: its first value, and the one after its last. */
  readonly first: number[] = Array(VARIABLES).fill(0);
  readonly end: number[] = Array(VARIABLES).fill(1);
  /** The values of the uniforms. */
  readonly values: number[] = [];
  readonly count: number;
  readonly #leastItems: number;

  constructor(
    readonly sizes: readonly number[],
    mayHaveEdges: boolean,
  ) {
    let count = 1;
    for (let axis = 0; axis < sizes.length; axis++) count *= this.end[axis] = sizes[axis];
    const hasEdges = mayHaveEdges && count >= LEAST_ITEMS_FOR_EDGES && count < 2 ** 31;
    const share = sizes[sizes.length - 1] >= LONG_ROW ? 1 / 8 : 1 / 3;
    this.count = count;
    this.#leastItems = count - (hasEdges ? Math.min(share * count, MAX_EDGE_ITEMS) : 0);
  }

  get items(): number {
    let items = 1;
    for (let axis = 0; axis < this.sizes.length; axis++) items *= this.end[axis] - this.first[axis];
    return items;
  }

  /** The result is good until the next call. */
  stridesOf(linear: Linear): Float64Array {
    return evaluateInto(strides, linear, this.values);
  }

  valueAtCentre(linear: Linear): number {
    const { first, end } = this;
    return this.stridesOf(linear).reduce(
      (sum, stride, i) => sum + stride * (i === BASE ? 1 : Math.floor((first[i] + end[i]) / 2)),
      0,
    );
  }

  /** The least value within the box of what has these strides, or with a `sign` of -1 the greatest. It may take the edges too. */
  extremeOf(of: Float64Array, sign = 1, withEdges = false): number {
    let extreme = of[BASE];
    for (let i = 0; i < VARIABLES; i++) {
      if (of[i] === 0) continue;
      const isWhole = withEdges && i < this.sizes.length;
      extreme += of[i] * (sign * of[i] > 0 ? (isWhole ? 0 : this.first[i]) : (isWhole ? this.sizes : this.end)[i] - 1);
    }
    return extreme;
  }

  /** Shrinks until `condition` holds throughout. If that would leave too many edges, it stays as it is and gives false. */
  assume(condition: Condition): boolean {
    let before: number[][] | undefined;
    for (const linear of condition) {
      const lack = -this.extremeOf(this.stridesOf(linear));
      if (lack <= 0) continue;
      before ??= [this.first.slice(0, MAX_AXES), this.end.slice(0, MAX_AXES)];
      if (this.#cut(lack) && this.items >= this.#leastItems) continue;
      Object.assign(this.first, before[0]);
      Object.assign(this.end, before[1]);
      return false;
    }
    return true;
  }

  /** Raises the least value by `lack`, along the axis that loses the smallest share. */
  #cut(lack: number): boolean {
    let [best, leastShare] = [-1, 1];
    const stepsAlong = (axis: number): number => Math.ceil(lack / Math.abs(strides[axis]));
    for (let axis = 0; axis < this.sizes.length; axis++) {
      const share = stepsAlong(axis) / (this.end[axis] - this.first[axis]);
      if (share < leastShare) [best, leastShare] = [axis, share];
    }
    if (best < 0) return false;
    if (strides[best] > 0) this.first[best] += stepsAlong(best);
    else this.end[best] -= stepsAlong(best);
    return true;
  }
}
