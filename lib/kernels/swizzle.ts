import { countGroups, readArray, readIntegers } from '../checks/arrays';
import { readPlainIntegers } from '../checks/indices';
import { OUT, readInteger, readOptions } from '../checks/options';
import { readElement } from '../checks/scalars';
import { rangeError, wrongValue } from '../errors';
import { addon } from '../host/addon';
import type { Indices, Out, OutOptions, Result, Scalar, TypedArray } from '../types';
import { resultFor } from './internal/results';

const SWIZZLE_OPTIONS = ['lanes', 'fill', 'out'];

/** The options of {@link swizzle}. */
export interface SwizzleOptions<O> extends OutOptions<O> {
  /** Elements per group of `x`, from 1 to 64. The default is `pattern.length`. */
  readonly lanes?: number | undefined;
  /** What a pattern entry of -1 stands for. */
  readonly fill?: Scalar | undefined;
}

/** Reused, since the first native use of a small array costs more than a small swizzle. */
export const sharedPattern = new Uint8Array(64);

const REVERSED_BYTES = {
  1: Uint8Array.of(0),
  2: Uint8Array.of(1, 0),
  4: Uint8Array.of(3, 2, 1, 0),
  8: Uint8Array.of(7, 6, 5, 4, 3, 2, 1, 0),
};

/**
 * `out[j] = pattern[j] < 0 ? fill : x[pattern[j]]` within each group of `lanes` elements.
 *
 * @throws RangeError for an entry that is neither a lane nor, given `fill`, -1.
 * @example
 * swizzle(bgra, [2, 1, 0, 3]); // to RGBA
 * swizzle(rgb, [0, 1, 2, -1], { lanes: 3, fill: 255 }); // to opaque RGBA
 */
export function swizzle<T extends TypedArray, O extends Out<T> = undefined>(
  x: T,
  pattern: Indices,
  options?: SwizzleOptions<O>,
): Result<T, O> {
  const fn = 'swizzle';
  const { lanes, fill, out } = readOptions(fn, options, SWIZZLE_OPTIONS);
  const entries = Array.isArray(pattern)
    ? readPlainIntegers(fn, 'pattern', pattern)
    : readIntegers(fn, 'pattern', pattern).array;
  const outLanes = readInteger(fn, 'pattern.length', entries.length, 1, 64);
  const inLanes = lanes === undefined ? outLanes : readInteger(fn, 'lanes', lanes, 1, 64);
  const data = readArray(fn, 'x', x);
  const gap = fill === undefined ? 0 : readElement(fn, 'fill', fill, data.type);
  const groups = countGroups(fn, data, inLanes, lanes === undefined ? 'pattern.length' : 'lanes');
  const result = resultFor(fn, out, data, groups * outLanes);
  for (let j = 0; j < outLanes; j++) {
    const lane = Number(entries[j]);
    if (!(lane >= -1 && lane < inLanes))
      throw wrongValue(fn, `pattern[${j}]`, `a lane from 0 to ${inLanes - 1}, or -1 for fill`, entries[j]);
    if (lane === -1 && fill === undefined) throw rangeError(fn, `pattern[${j}] is -1, but no fill is given`);
    sharedPattern[j] = lane === -1 ? inLanes : lane;
  }
  addon.swizzle(groups, data.type.width, inLanes, outLanes, result, x, gap, sharedPattern);
  return result as Result<T, O>;
}

/** `out[i]` = `x[i]` with its bytes in reverse order: from big-endian to little-endian, and back. */
export function byteswap<T extends TypedArray, O extends Out<T> = undefined>(
  x: T,
  options?: OutOptions<O>,
): Result<T, O> {
  const { out } = readOptions('byteswap', options, OUT);
  const data = readArray('byteswap', 'x', x);
  const result = resultFor('byteswap', out, data);
  const { width } = data.type;
  addon.swizzle(data.length, 1, width, width, result, x, 0, REVERSED_BYTES[width]);
  return result as Result<T, O>;
}
