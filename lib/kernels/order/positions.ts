// Sorts positions, as 64-bit keys that have an element's key above its position.

import type { CheckedArray } from '../../checks/arrays';
import { borrow } from '../../elements/allocate';
import { STORED } from '../../elements/stored';
import { addon } from '../../host/addon';
import { convert } from '../convert';
import { sortKeys } from './keys';

export interface Ordering {
  readonly descends: boolean;
  /** Takes -0 for 0. */
  readonly tiesZeros: boolean;
}

/** `out` gets the first of the positions, as many as it has room for. Equal elements keep their order, and NaNs come last. */
export function sortPositions({ array, type, length }: CheckedArray, ordering: Ordering, out: Uint32Array): void {
  const widened = STORED[type.kind === 'float' ? 'float32' : 'int32'];
  const [x, { id }] = type.width < 4 ? [convert(array, widened.name), widened] : [array, type];
  const [descends, tiesZeros] = [
    ordering.descends ? 1 : 0,
    ordering.tiesZeros && type.kind === 'float' ? 1 : 0,
  ] as const;
  const bits = type.width < 8 ? 32 : 32 - Math.clz32(length | 1);
  const packed = borrow('BigInt64Array', length);
  addon.packPositions(length, id, descends, tiesZeros, bits, packed, x);
  sortKeys(packed);
  if (type.width === 8) addon.settleTies(length, id, descends, tiesZeros, bits, packed, x);
  addon.unpackPositions(out.length, bits, out, packed);
}
