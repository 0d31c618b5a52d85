// The items of a call that lie outside its interior. They are listed, run as columns, and then put in their places.

import type { Columns } from '../../binding';
import { allocate } from '../elements/allocate';
import type { Box } from '../formula/box';
import type { TypedArray } from '../types';

/** From so many elements on, a copy is worth a view. */
const LONG_RUN = 64;

export class Edges {
  readonly count: number;
  /** A column of indices for each axis. */
  readonly columns: Columns;
  /** The position of the first item of each run of consecutive ones, and then its length. */
  readonly #runs: number[] = [];
  #results: Uint8Array[] = [];

  constructor(readonly box: Box) {
    const { sizes, first, end } = box;
    const last = sizes.length - 1;
    this.count = box.count - box.items;
    const indices = sizes.map(() => allocate<Int32Array>('Int32Array', this.count));
    this.columns = indices.flatMap((column) => [column, 4]);

    const at = sizes.map(() => 0);
    let listed = 0;
    const list = (row: number, from: number, to: number): void => {
      if (from < to) this.#runs.push(row + from, to - from);
      for (let x = from; x < to; x++, listed++)
        for (let axis = 0; axis <= last; axis++) indices[axis][listed] = axis === last ? x : at[axis];
    };
    // Whole rows come first, so that their laps read consecutive elements.
    for (const wantsWhole of [true, false]) {
      for (let row = 0; row < box.count; row += sizes[last]) {
        let isWhole = false;
        for (let axis = 0; axis < last; axis++) isWhole ||= at[axis] < first[axis] || at[axis] >= end[axis];
        if (isWhole === wantsWhole) list(row, 0, isWhole ? sizes[last] : first[last]);
        if (!isWhole && !wantsWhole) list(row, end[last], sizes[last]);
        for (let axis = last - 1; axis >= 0 && ++at[axis] === sizes[axis]; axis--) at[axis] = 0;
      }
    }
  }

  /** Columns like `outputs`, with an item for each edge. */
  resultsLike(outputs: Columns): Columns {
    return outputs.map((entry, i) => {
      if (i % 2 === 1) return Math.max(0, entry as number);
      const length = Math.ceil(this.count * (Math.max(0, outputs[i + 1] as number) || 1 / 8));
      if (this.#results[i / 2]?.length !== length) this.#results[i / 2] = allocate('Uint8Array', length);
      return this.#results[i / 2];
    });
  }

  /** Copies the results to their places in `outputs`. */
  scatter(outputs: Columns): void {
    for (let i = 0; i < outputs.length; i += 2) {
      const [{ buffer, byteOffset, byteLength }, layout] = [outputs[i] as TypedArray, outputs[i + 1] as number];
      const results = this.#results[i / 2];
      if (layout <= 0) this.#scatterBits(new Uint8Array(buffer, byteOffset, byteLength), results, -layout);
      else if (layout % 4 !== 0 || byteOffset % 4 !== 0)
        this.#scatter(new Uint8Array(buffer, byteOffset, byteLength), results, layout);
      else
        this.#scatter(new Int32Array(buffer, byteOffset, byteLength / 4), new Int32Array(results.buffer), layout / 4);
    }
  }

  #scatter<T extends Uint8Array | Int32Array>(to: T, from: T, size: number): void {
    const runs = this.#runs;
    for (let run = 0, next = 0; run < runs.length; run += 2) {
      const start = runs[run] * size;
      const length = runs[run + 1] * size;
      if (length >= LONG_RUN) to.set(from.subarray(next, next + length), start);
      else for (let i = 0; i < length; i++) to[start + i] = from[next + i];
      next += length;
    }
  }

  #scatterBits(to: Uint8Array, from: Uint8Array, firstBit: number): void {
    const runs = this.#runs;
    for (let run = 0, next = 0; run < runs.length; run += 2) {
      for (let bit = firstBit + runs[run], end = bit + runs[run + 1]; bit < end; bit++, next++) {
        const byte = Math.floor(bit / 8);
        to[byte] = (to[byte] & ~(1 << (bit % 8))) | (((from[next >> 3] >> (next & 7)) & 1) << (bit % 8));
      }
    }
  }
}
