// Puts results that were computed side by side in their places.

import type { Columns } from '../../binding';
import { allocate } from '../elements/allocate';
import type { TypedArray } from '../types';

/** Where each of some results belongs. The first ones may lie in long runs, each of which is a position and a length. */
export interface Places {
  readonly runs: readonly number[];
  readonly positions: Uint32Array;
}

/** Columns like `outputs`, of so many items. */
export function columnsLike(outputs: Columns, items: number): Columns {
  return outputs.map((_, i) => {
    const itemBytes = Math.max(0, outputs[i | 1] as number);
    return i % 2 === 1 ? itemBytes : allocate('Uint8Array', Math.ceil(items * (itemBytes || 1 / 8)));
  });
}

/** The columns from the item `first` on. */
export function columnsFrom(columns: Columns, first: number): Columns {
  const rest: Columns = [];
  for (let i = 0; i < columns.length; i += 2) {
    const [array, layout] = [columns[i] as TypedArray, columns[i + 1] as number];
    if (layout > 0) rest.push(array.subarray((first * layout) / array.BYTES_PER_ELEMENT), layout);
    else rest.push(array, layout - first);
  }
  return rest;
}

/** An item has `size` elements. */
function scatterItems<T extends Uint8Array | Int32Array>(
  to: T,
  from: T,
  size: number,
  { runs, positions }: Places,
): void {
  let next = 0;
  for (let run = 0; run < runs.length; next += runs[run + 1] * size, run += 2)
    to.set(from.subarray(next, next + runs[run + 1] * size), runs[run] * size);
  if (size === 1) for (let i = 0; i < positions.length; i++) to[positions[i]] = from[next + i];
  else
    for (let i = 0; i < positions.length; i++)
      for (let k = 0; k < size; k++) to[positions[i] * size + k] = from[next++];
}

function scatterBits(to: Uint8Array, from: Uint8Array, firstBit: number, { runs, positions }: Places): void {
  let next = 0;
  const put = (position: number): void => {
    const byte = Math.floor((firstBit + position) / 8);
    const shift = (firstBit + position) % 8;
    to[byte] = (to[byte] & ~(1 << shift)) | (((from[next >> 3] >> (next & 7)) & 1) << shift);
    next++;
  };
  for (let run = 0; run < runs.length; run += 2) for (let i = 0; i < runs[run + 1]; i++) put(runs[run] + i);
  for (let i = 0; i < positions.length; i++) put(positions[i]);
}

/** `results` are from `columnsLike`. */
export function scatter(outputs: Columns, results: Columns, places: Places): void {
  for (let i = 0; i < outputs.length; i += 2) {
    const [{ buffer, byteOffset, byteLength }, layout] = [outputs[i] as TypedArray, outputs[i + 1] as number];
    const from = results[i] as Uint8Array;
    if (layout <= 0) scatterBits(new Uint8Array(buffer, byteOffset, byteLength), from, -layout, places);
    else if (layout % 4 !== 0 || byteOffset % 4 !== 0)
      scatterItems(new Uint8Array(buffer, byteOffset, byteLength), from, layout, places);
    else
      scatterItems(
        new Int32Array(buffer, byteOffset, Math.floor(byteLength / 4)),
        new Int32Array(from.buffer),
        layout / 4,
        places,
      );
  }
}
