// Which rows of which chunks make a result. One selection serves every column of a table, and every child of a column.

import type { Data } from 'apache-arrow';
import { readIntegers } from '../../checks/arrays';
import { type ClassName, classNamed, classNameOf, viewAs } from '../../elements/types';
import { any, countTrue } from '../../kernels/count';
import { nonzero } from '../../kernels/filter';
import { filterBits, filterItems, locate, type Picks, takeBits, takeItems } from '../../kernels/internal/columnar';
import { swizzle } from '../../kernels/swizzle';
import { areWithin, requireWithin, take } from '../../kernels/take';
import { where } from '../../kernels/where';
import type { Bitmask, IntegerArray, TypedArray } from '../../types';
import { type Arena, NO_ARENA } from './arena';
import { constantBits, type Validity } from './bits';

/** The row of a pick that is null. It lies past every chunk, so it has zeros and an empty span. */
export const NO_ROW = 0xffffffff;

export interface Selection {
  readonly length: number;
  /** Clear for the picks of NO_ROW. */
  readonly validity: Validity;
  picks(): Picks;
  /** The selected rows of a buffer per chunk, with `components` elements for each. */
  take(buffers: readonly TypedArray[], components: number): TypedArray;
  /** The same for a mask per chunk. One that is absent is true throughout. */
  takeBits(masks: readonly Validity[]): Bitmask;
  readonly arena: Arena;
}

/** Of one chunk. The mask is counted once, whatever the number of columns. */
export function byMask(mask: Bitmask, arena: Arena): Selection {
  const length = countTrue(mask);
  let picks: Picks | undefined;
  return {
    length,
    validity: undefined,
    arena,
    picks: () => (picks ??= { chunks: 0, rows: nonzero(mask) }),
    take([values], components) {
      const out = arena.array(classNameOf(values) as ClassName, length * components);
      filterItems(values, components, mask, out);
      return out;
    },
    takeBits([bits]) {
      const out = arena.mask(length);
      filterBits(bits ?? constantBits(mask.length, true), mask, out);
      return out;
    },
  };
}

/** Rows under a clear bit of `validity` can be anything. */
export function byPicks({ chunks, rows }: Picks, validity?: Validity): Selection {
  const picks = { chunks, rows: validity ? where(validity, rows, NO_ROW) : rows };
  return {
    length: rows.length,
    validity,
    arena: NO_ARENA,
    picks: () => picks,
    takeBits: (masks) => takeBits(masks, picks),
    take(buffers, components) {
      const [values] = buffers;
      const isVectorWork = buffers.length === 1 && !validity && values.length > 0 && values.length % components === 0;
      return isVectorWork ? take(values, rows, { components, mode: 'clip' }) : takeItems(buffers, picks, components);
    },
  };
}

function startsAmong(chunks: readonly Data[]): Uint32Array {
  const starts = new Uint32Array(chunks.length);
  for (let i = 1; i < chunks.length; i++) starts[i] = starts[i - 1] + chunks[i - 1].length;
  return starts;
}

/** For about as many indices as rows, joining buffers costs less than finding each index's chunk. */
function byManyIndices(starts: Uint32Array, rows: number, indices: Uint32Array): Selection {
  let located: Picks | undefined;
  const picks = (): Picks => (located ??= locate(starts, indices));
  return {
    length: indices.length,
    validity: undefined,
    arena: NO_ARENA,
    picks,
    takeBits: (masks) => takeBits(masks, picks()),
    take(buffers, components) {
      const joined = new (classNamed(classNameOf(buffers[0]) as ClassName))(rows * components);
      for (const [i, buffer] of buffers.entries()) {
        const length = ((starts[i + 1] ?? rows) - starts[i]) * components;
        joined.set(buffer.subarray(0, length) as never, starts[i] * components);
      }
      return take(joined, indices, { components });
    },
  };
}

/** `indices` count through all of `chunks`. Returns those that are needed, and the selection from them. */
export function byIndices(
  chunks: readonly Data[],
  indices: Uint32Array,
  validity?: Validity,
  starts = startsAmong(chunks),
): [readonly Data[], Selection] {
  if (chunks.length <= 1 || indices.length === 0)
    return [chunks.slice(0, 1), byPicks({ chunks: 0, rows: indices }, validity)];
  const rows = (starts.at(-1) as number) + (chunks.at(-1) as Data).length;
  // With so many rows to each chunk, leaving out the unused would save less than it costs.
  const usesAll = indices.length >= 64 * chunks.length;
  if (usesAll && !validity && 2 * indices.length >= rows) return [chunks, byManyIndices(starts, rows, indices)];
  const picks = locate(starts, indices);
  if (usesAll) return [chunks, byPicks(picks, validity)];

  const newNumbers = new Uint32Array(chunks.length);
  for (const chunk of picks.chunks) newNumbers[chunk] = 1;
  const used: Data[] = [];
  for (let i = 0; i < chunks.length; i++) if (newNumbers[i] === 1) newNumbers[i] = used.push(chunks[i]) - 1;
  return [used, byPicks({ chunks: take(newNumbers, picks.chunks), rows: picks.rows }, validity)];
}

/** Their low 32 bits. */
export function asUint32(indices: IntegerArray): Uint32Array {
  if (indices.BYTES_PER_ELEMENT < 4) return new Uint32Array(indices as Uint16Array);
  const words = viewAs<Uint32Array>('Uint32Array', indices);
  return indices.BYTES_PER_ELEMENT === 4 ? words : swizzle(words, [0], { lanes: 2 });
}

/** Checks indices of any width against `rows`. Those under nulls can be anything, and are brought into range. */
export function checkIndices(fn: string, indices: IntegerArray, validity: Validity, rows: number): IntegerArray {
  if (areWithin(readIntegers(fn, 'indices', indices), rows)) return indices;
  const meant = validity ? (where(validity, indices, 0) as IntegerArray) : indices;
  if (!validity || any(validity)) requireWithin(fn, readIntegers(fn, 'indices', meant), rows);
  return meant;
}
