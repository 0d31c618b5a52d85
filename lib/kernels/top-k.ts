import { type CheckedArray, readArray } from '../checks/arrays';
import { asMask, BYTE_MASK, type CheckedMask, readMask, requireItemPerEntry } from '../checks/masks';
import { readFlag, readInteger, readOptions } from '../checks/options';
import { allocate } from '../elements/allocate';
import { wrongLength } from '../errors';
import { addon } from '../host/addon';
import type { Mask, Result, TypedArray } from '../types';
import { nonzero } from './filter';
import { sortPositions } from './order/positions';
import { take } from './take';

/** The options of {@link topK}. */
export interface TopKOptions {
  /** Only the entries where it is true take part. */
  readonly mask?: Mask | undefined;
  /** Takes the smallest entries instead. */
  readonly smallest?: boolean | undefined;
}

/** From so many of the best on, and such a share of all, a sort beats the heap. */
const [MIN_SORTED, ELEMENTS_PER_SORTED] = [64, 128];

function bySelecting(
  { array, type, length }: CheckedArray,
  k: number,
  isSmallest: boolean,
  mask?: CheckedMask,
): Uint32Array<ArrayBuffer> {
  const [positions, room] = [new Uint32Array(k), allocate('Float64Array', 2 * k)];
  // Without a mask, the array stands in for one that is never read.
  const { bytes, offset } = mask ?? { bytes: array, offset: BYTE_MASK };
  const found = addon.topK(length, type.id, isSmallest ? 1 : 0, mask ? 1 : 0, positions, room, array, bytes, offset);
  return found === k ? positions : positions.slice(0, found);
}

function bySorting(x: CheckedArray, k: number, isSmallest: boolean, mask?: CheckedMask): Uint32Array<ArrayBuffer> {
  const rows = mask && nonzero(asMask(mask));
  const entries = rows ? readArray('topK', 'x', take(x.array, rows)) : x;
  const positions = new Uint32Array(Math.min(k, entries.length));
  sortPositions(entries, { descends: !isSmallest, tiesZeros: true }, positions);
  return rows ? take(rows, positions) : positions;
}

/**
 * The `k` largest entries, or all if there are fewer, and their positions: best first, equal ones by position, NaN last.
 *
 * @example
 * const { values, indices } = topK(logits, 40);
 */
export function topK<T extends TypedArray>(
  x: T,
  k: number,
  options?: TopKOptions,
): { values: Result<T>; indices: Uint32Array<ArrayBuffer> } {
  const { mask, smallest } = readOptions('topK', options, ['mask', 'smallest']);
  const isSmallest = readFlag('topK', 'smallest', smallest);
  const condition = mask === undefined ? undefined : readMask('topK', 'mask', mask);
  const data = readArray('topK', 'x', x);
  if (condition) requireItemPerEntry('topK', data, condition, 1);
  if (data.length > 2 ** 32)
    throw wrongLength('topK', 'x', data.length, 'a Uint32Array holds positions among 2 ** 32 only');
  const count = Math.min(readInteger('topK', 'k', k, 0), data.length);
  const isByOrder = count >= MIN_SORTED && count * ELEMENTS_PER_SORTED >= data.length && data.length < 2 ** 32;
  const indices = (isByOrder ? bySorting : bySelecting)(data, count, isSmallest, condition);
  return { values: take(x, indices) as Result<T>, indices };
}
