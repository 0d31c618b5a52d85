// The items of a call that lie outside its interior. They are listed, run as columns, and then put in their places.

import type { Columns } from '../../binding';
import { allocate } from '../elements/allocate';
import type { Box } from '../formula/box';
import { columnsLike, type Places } from './scatter';

/** From so many items on, a copy is worth a view. */
const LONG_RUN = 64;

/** The position of the first item of each run of consecutive edges, and then its length. */
function runsOutside({ sizes, first, end, count }: Box): number[] {
  const [last, at, runs] = [sizes.length - 1, sizes.map(() => 0), [] as number[]];
  const add = (start: number, length: number): void => {
    if (runs.length > 0 && runs[runs.length - 2] + runs[runs.length - 1] === start) runs[runs.length - 1] += length;
    else if (length > 0) runs.push(start, length);
  };
  for (let row = 0; row < count; row += sizes[last]) {
    let isWhole = false;
    for (let axis = 0; axis < last; axis++) isWhole ||= at[axis] < first[axis] || at[axis] >= end[axis];
    add(row, isWhole ? sizes[last] : first[last]);
    if (!isWhole) add(row + end[last], sizes[last] - end[last]);
    for (let axis = last - 1; axis >= 0 && ++at[axis] === sizes[axis]; axis--) at[axis] = 0;
  }
  return runs;
}

/** A column for each axis, with the indices of the items at these positions. */
export function indicesOf(positions: Uint32Array, sizes: readonly number[]): Columns {
  const columns: Columns = [];
  let rest = positions;
  for (let axis = sizes.length - 1; axis > 0; axis--) {
    const size = sizes[axis];
    const [own, outer] = [0, 1].map(() => allocate<Uint32Array>('Uint32Array', rest.length));
    for (let i = 0; i < rest.length; i++) {
      outer[i] = rest[i] / size;
      own[i] = rest[i] - outer[i] * size;
    }
    columns.unshift(own, 4);
    rest = outer;
  }
  return [rest, 4, ...columns];
}

export class Edges implements Places {
  readonly count: number;
  readonly indices: Columns;
  readonly runs: number[] = [];
  readonly positions: Uint32Array;
  #results: Columns = [];

  constructor(box: Box) {
    this.count = box.count - box.items;
    const [all, runs] = [allocate<Uint32Array>('Uint32Array', this.count), runsOutside(box)];
    let listed = 0;
    const list = (wantsLong: boolean): void => {
      for (let run = 0; run < runs.length; run += 2) {
        if (runs[run + 1] >= LONG_RUN !== wantsLong) continue;
        if (wantsLong) this.runs.push(runs[run], runs[run + 1]);
        for (let i = 0; i < runs[run + 1]; i++) all[listed++] = runs[run] + i;
      }
    };
    // The laps of long runs read consecutive elements.
    list(true);
    this.positions = all.subarray(listed);
    list(false);
    this.indices = indicesOf(all, box.sizes);
  }

  /** Columns like `outputs`, with an item for each edge. */
  resultsLike(outputs: Columns): Columns {
    const isAlike = outputs.every((entry, i) => i % 2 === 0 || Math.max(0, entry as number) === this.#results[i]);
    if (!isAlike) this.#results = columnsLike(outputs, this.count);
    return this.#results;
  }
}
