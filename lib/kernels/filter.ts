import { readArray, readSameType } from '../checks/arrays';
import { readMask, requireItemPerEntry } from '../checks/masks';
import { ITEM_OPTIONS, OUT, readComponents, readOptions } from '../checks/options';
import { readElement } from '../checks/scalars';
import { wrongLength } from '../errors';
import { addon } from '../host/addon';
import { countOf } from '../reduce/masks';
import type { ItemOptions, Mask, Out, OutOptions, Result, Scalar, TypedArray } from '../types';
import { frontFor, frontOfOut, resultFor } from './internal/results';

const EXPAND_OPTIONS = ['components', 'fill', 'out'];

/** The options of {@link expand}. */
export interface ExpandOptions<O> extends ItemOptions<O> {
  /** What false entries get. The default is 0. */
  readonly fill?: Scalar | undefined;
}

/** Up to here no thread would help, and a second native call would show. */
const SHORT_BYTES = 2 ** 16;
const POSITIONS = readArray('nonzero', 'the result', new Uint32Array(0));

/**
 * `x.filter((_, i) => mask[i])`: the items where `mask` is true, in order.
 *
 * `out` may be longer than the result. The call then returns a view of its front and leaves the rest untouched.
 *
 * @example
 * filter(distance, compare(delay, '>', 60));
 */
export function filter<T extends TypedArray, O extends Out<T> = undefined>(
  x: T,
  mask: Mask,
  options?: ItemOptions<O>,
): Result<T, O> {
  const { components, out } = readOptions('filter', options, ITEM_OPTIONS);
  const size = readComponents('filter', components);
  const condition = readMask('filter', 'mask', mask);
  const data = readArray('filter', 'x', x);
  requireItemPerEntry('filter', data, condition, size);
  const { length, bytes, offset } = condition;
  const itemBytes = size * data.type.width;
  if (out !== undefined && length * itemBytes <= SHORT_BYTES) {
    const room = readSameType('filter', 'out', out, data);
    const count = addon.countAndFilter(length, itemBytes, room.array, x, bytes, offset);
    return frontOfOut('filter', room, count * size) as Result<T, O>;
  }
  const result = frontFor('filter', out, data, countOf(condition) * size);
  addon.filter(length, itemBytes, result, x, bytes, offset);
  return result as Result<T, O>;
}

/**
 * The positions `i` where `mask[i]` is true, in order. `out` may be longer than the result, as in {@link filter}.
 *
 * @throws RangeError for a mask of more than 2 ** 32 entries.
 */
export function nonzero<O extends Uint32Array | undefined = undefined>(
  mask: Mask,
  options?: OutOptions<O>,
): Result<Uint32Array, O> {
  const { out } = readOptions('nonzero', options, OUT);
  const condition = readMask('nonzero', 'mask', mask);
  if (condition.length > 2 ** 32)
    throw wrongLength('nonzero', 'mask', condition.length, 'a Uint32Array holds positions among 2 ** 32 only');
  const result = frontFor('nonzero', out, POSITIONS, countOf(condition));
  addon.nonzero(condition.length, result, condition.bytes, condition.offset);
  return result as Result<Uint32Array, O>;
}

/**
 * `out[i] = mask[i] ? x[next++] : fill`: the inverse of {@link filter}. `x` has one item for each true entry.
 *
 * @example
 * expand(Int8Array.of(7, 8), [true, false, true], { fill: -1 }); // Int8Array [7, -1, 8]
 */
export function expand<T extends TypedArray, O extends Out<T> = undefined>(
  x: T,
  mask: Mask,
  options?: ExpandOptions<O>,
): Result<T, O> {
  const { components, fill = 0, out } = readOptions('expand', options, EXPAND_OPTIONS);
  const size = readComponents('expand', components);
  const condition = readMask('expand', 'mask', mask);
  const data = readArray('expand', 'x', x);
  const gap = readElement('expand', 'fill', fill, data.type);
  const count = countOf(condition);
  if (data.length !== count * size)
    throw wrongLength('expand', 'x', data.length, `it needs ${count * size}, for the ${count} true entries of mask`);
  const result = resultFor('expand', out, data, condition.length * size);
  addon.expand(condition.length, size * data.type.width, result, x, condition.bytes, condition.offset, gap);
  return result as Result<T, O>;
}
