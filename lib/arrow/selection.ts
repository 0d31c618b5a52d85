// Which rows of a chunk to keep. One selection serves every column of a table, and every child of a column.

import { readIntegers } from '../checks/arrays';
import { viewAs } from '../element-types';
import { any, countTrue } from '../kernels/count';
import { filter, nonzero } from '../kernels/filter';
import { swizzle } from '../kernels/swizzle';
import { requireWithin, take } from '../kernels/take';
import { where } from '../kernels/where';
import type { Bitmask, IntegerArray, TypedArray } from '../types';
import type { Validity } from './bits';

/** The index of a row that is null. It lies past every chunk, so it has no bits and an empty range. */
const NO_ROW = 0xffffffff;

export interface Selection {
  readonly length: number;
  /** Clear for the rows that become null. */
  readonly validity: Validity;
  indices(): Uint32Array;
  /** The selected rows of a buffer with `components` elements for each. */
  pick<T extends TypedArray>(values: T, components: number): T;
}

export function byMask(mask: Bitmask): Selection {
  let indices: Uint32Array | undefined;
  return {
    length: countTrue(mask),
    validity: undefined,
    indices: () => (indices ??= nonzero(mask)),
    pick: <T extends TypedArray>(values: T, components: number) => filter(values, mask, { components }) as T,
  };
}

/** The indices of valid rows must be in range. */
export function byIndices(indices: Uint32Array, validity?: Validity): Selection {
  const mode = validity ? 'clip' : 'raise';
  return {
    length: indices.length,
    validity,
    indices: () => indices,
    pick: <T extends TypedArray>(values: T, components: number) => take(values, indices, { components, mode }) as T,
  };
}

function asUint32(indices: IntegerArray): Uint32Array {
  if (indices.BYTES_PER_ELEMENT < 4) return new Uint32Array(indices as Uint16Array);
  const words = viewAs<Uint32Array>('Uint32Array', indices);
  return indices.BYTES_PER_ELEMENT === 4 ? words : swizzle(words, [0], { lanes: 2 });
}

/** Checks indices of any width against `rows`. Those under nulls can be anything. */
export function byCheckedIndices(fn: string, indices: IntegerArray, validity: Validity, rows: number): Selection {
  const meant = validity ? (where(validity, indices, 0) as IntegerArray) : indices;
  if (!validity || any(validity)) requireWithin(fn, readIntegers(fn, 'indices', meant), rows);
  return byIndices(validity ? where(validity, asUint32(meant), NO_ROW) : asUint32(meant), validity);
}
