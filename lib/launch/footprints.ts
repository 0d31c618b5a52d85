// The part of each table that a call's interior touches.

import type { Columns } from '../../binding';
import type { Box } from '../formula/box';
import type { Nest } from '../formula/nest';
import type { TypedArray } from '../types';

/** In bytes. */
export interface Footprint {
  readonly start: number;
  readonly end: number;
}

/** By table. One that is read at indices which only the lanes know has none. */
export function footprintsOf({ accesses, readsTable, axes }: Nest, box: Box): (Footprint | undefined)[] {
  const footprints: (Footprint | undefined)[] = [];
  for (const { table, start, itemBytes, isSteep, reach } of accesses) {
    if (readsTable[table]) continue;
    const strides = box.stridesOf(start);
    if (!isSteep) strides[axes - 1] = itemBytes;
    const known = footprints[table] ?? { start: Infinity, end: 0 };
    footprints[table] = {
      start: Math.min(known.start, box.extremeOf(strides)),
      end: Math.max(known.end, box.extremeOf(strides, -1) + reach),
    };
  }
  return footprints;
}

export function trimmed(tables: Columns, footprints: readonly (Footprint | undefined)[]): Columns {
  return tables.map((table, i) => {
    const [footprint, view] = [i % 2 === 0 && footprints[i / 2], table as TypedArray];
    return footprint
      ? new Uint8Array(view.buffer, view.byteOffset + footprint.start, footprint.end - footprint.start)
      : table;
  });
}
