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
  if (count === 0) return;
  const packed = count * itemBytes <= to.length ? to.subarray(0, count * itemBytes) : new Uint8Array(count * itemBytes);
  addon.filter(mask.length, itemBytes, packed, column, mask, BYTE_MASK);
  if (packed.buffer !== to.buffer) to.set(packed.subarray(0, to.length));
}

/** `columns` has one for each item of the layout, and then a mask for each packing. Only those that pack may be a tile's. */
export function unstage({ passes, places, shape, starts }: Chunk, columns: readonly Uint8Array[], state: State): void {
  const { items, order, flips } = passes.layout;
  const { packings, expressions } = passes.plan;
  const masks = columns.slice(items.length, items.length + packings.length);
  const counts = masks.map((mask) => addon.countTrue(mask.length, mask, BYTE_MASK));
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    const { way, array, strides, base } = places[item.way];
    const { width } = way.table.type;
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    if (way.packing) {
      const number = packings.indexOf(way.packing);
      const { track } = way.packing;
      const start = base + item.first + (state.get(track) as number) - (expressions.valueOf(track.first) as number);
      pack(bytes.subarray(start * width), columns[i], masks[number], counts[number], item.length * width);
      continue;
    }
    const steps = order.map((axis) => (flips[axis] ? -width : width) * strides[axis]);
    const inBytes = [...shape, item.length * width];
    copyView(
      { data: bytes, components: 1, shape: inBytes, strides: [...steps, 1], offset: starts[i] * width },
      rowMajor(columns[i] as TypedArray, inBytes),
    );
  }
  for (let i = 0; i < packings.length; i++)
    state.set(packings[i].track, (state.get(packings[i].track) as number) + packings[i].step * counts[i]);
}
