import { readArray } from '../checks/arrays';
import { BYTE_MASK, readMask, requireItemPerEntry } from '../checks/masks';
import { readFlag, readInteger, readKnownOptions } from '../checks/options';
import { allocate } from '../elements/allocate';
import { wrongLength } from '../errors';
import { addon } from '../host/addon';
import type { Mask, Result, TypedArray } from '../types';
import { take } from './take';

/** The options of {@link topK}. */
export interface TopKOptions {
  /** Only the entries where it is true take part. */
  readonly mask?: Mask | undefined;
  /** Takes the smallest entries instead. */
  readonly smallest?: boolean | undefined;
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
  const { mask, smallest } = readKnownOptions('topK', options, ['mask', 'smallest']);
  const direction = readFlag('topK', 'smallest', smallest) ? 1 : 0;
  const condition = mask === undefined ? undefined : readMask('topK', 'mask', mask);
  const data = readArray('topK', 'x', x);
  if (condition) requireItemPerEntry('topK', data, condition, 1);
  if (data.length > 2 ** 32)
    throw wrongLength('topK', 'x', data.length, 'a Uint32Array holds positions among 2 ** 32 only');
  const positions = new Uint32Array(Math.min(readInteger('topK', 'k', k, 0), data.length));
  const room = allocate('Float64Array', 2 * positions.length);
  // Without a mask, `x` stands in for one that is never read.
  const { bytes, offset } = condition ?? { bytes: x, offset: BYTE_MASK };
  const found = addon.topK(data.length, data.type.id, direction, condition ? 1 : 0, positions, room, x, bytes, offset);
  const indices = found === positions.length ? positions : positions.slice(0, found);
  return { values: take(x, indices) as Result<T>, indices };
}
