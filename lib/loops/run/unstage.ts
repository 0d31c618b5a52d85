// Takes the columns of scratch that a program has written to the places of their items.

import { BYTE_MASK } from '../../checks/masks';
import { addon } from '../../host/addon';
import { copyView } from '../../strided/copy';
import { rowMajor } from '../../strided/view';
import type { TypedArray } from '../../types';
import type { Chunk } from './chunk';
import type { State } from './tally';

/** What does not fit is dropped. */
function pack(to: Uint8Array, column: Uint8Array, mask: Uint8Array, count: number, itemBytes: number): void {
  const packed = count * itemBytes <= to.length ? to.subarray(0, count * itemBytes) : new Uint8Array(count * itemBytes);
  addon.filter(mask.length, itemBytes, packed, column, mask, BYTE_MASK);
  if (packed.buffer !== to.buffer) to.set(packed.subarray(0, to.length));
}

const bytesOf = ({ buffer, byteOffset, byteLength }: TypedArray): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** For the items that do not pack. `columns` has one for each item of the layout. */
export function copyOut({ passes, places, shape, starts }: Chunk, columns: readonly Uint8Array[]): void {
  const { items, order, flips } = passes.layout;
  for (let i = 0; i < items.length; i++) {
    const place = places[items[i].way];
    if (place.way.packing) continue;
    const { width } = place.way.table.type;
    const strides = [...order.map((axis) => (flips[axis] ? -width : width) * place.strides[axis]), 1];
    const inBytes = [...shape, items[i].length * width];
    copyView(
      { data: bytesOf(place.array), components: 1, shape: inBytes, strides, offset: starts[i] * width },
      rowMajor(columns[i] as TypedArray, inBytes),
    );
  }
}

/** For the others, whose columns may be those of a tile. After the items' columns comes a mask for each packing. */
export function packOut({ passes, places }: Chunk, columns: readonly Uint8Array[], state: State): void {
  const { items } = passes.layout;
  const { packings, expressions } = passes.plan;
  for (let number = 0; number < packings.length; number++) {
    const { track, step } = packings[number];
    const mask = columns[items.length + number];
    const count = addon.countTrue(mask.length, mask, BYTE_MASK);
    const before = state.get(track) as number;
    const packed = before - (expressions.valueOf(track.first) as number);
    for (let i = 0; i < items.length && count > 0; i++) {
      const place = places[items[i].way];
      if (place.way.packing !== packings[number]) continue;
      const { width } = place.way.table.type;
      const to = bytesOf(place.array).subarray((place.base + items[i].first + packed) * width);
      pack(to, columns[i], mask, count, items[i].length * width);
    }
    state.set(track, before + step * count);
  }
}
