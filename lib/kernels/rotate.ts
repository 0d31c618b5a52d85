import type { Flag } from '../../binding';
import { readCount, readIntegers } from '../checks/arrays';
import { OUT, readOptions } from '../checks/options';
import { isScalar, readWhole } from '../checks/scalars';
import { lowByte } from '../elements/encoding';
import { wrongLength, wrongValue } from '../errors';
import { addon } from '../host/addon';
import type { Indices, IntegerArray, Out, OutOptions, Result, Scalar } from '../types';
import { resultFor } from './internal/results';

function rotate<R>(fn: string, leftwards: Flag, x: unknown, count: unknown, options?: OutOptions<unknown>): R {
  const { out } = readOptions(fn, options, OUT);
  const data = readIntegers(fn, 'x', x);
  const given = readCount(fn, count, data);
  const counts = isScalar(given) ? lowByte(given) : given;
  const result = resultFor(fn, out, data);
  addon.rotate(data.length, data.type.width, leftwards, result, data.array, counts);
  return result as R;
}

/**
 * `out[i] = x[i] << n | x[i] >>> (bits - n)`, where `n` is `count` modulo the element's bits: OpenCL's `rotate`.
 *
 * `count` is an integer, or an integer array as wide as `x`. A negative count turns the other way.
 */
export function rotateLeft<T extends IntegerArray, O extends Out<T> = undefined>(
  x: T,
  count: IntegerArray | Scalar,
  options?: OutOptions<O>,
): Result<T, O> {
  return rotate('rotateLeft', 1, x, count, options);
}

/** `out[i] = x[i] >>> n | x[i] << (bits - n)`: the inverse of {@link rotateLeft}. */
export function rotateRight<T extends IntegerArray, O extends Out<T> = undefined>(
  x: T,
  count: IntegerArray | Scalar,
  options?: OutOptions<O>,
): Result<T, O> {
  return rotate('rotateRight', 0, x, count, options);
}

function readShift(fn: string, shift: unknown): Scalar {
  if (isScalar(shift)) return readWhole(fn, 'shift', shift);
  const holder = Array.isArray(shift) ? shift : readIntegers(fn, 'shift', shift).array;
  if (holder.length !== 1) throw wrongLength(fn, 'shift', holder.length, 'it needs 1');
  return readWhole(fn, 'shift[0]', holder[0]);
}

/**
 * `out[i] = x[i] << shift | x[i] >>> (bits - shift)`: ND4J's `cyclic_shift_bits`.
 *
 * `shift` is an integer, or an integer array with one element.
 *
 * @throws RangeError for a shift outside `1 .. bits - 1`.
 */
export function cyclicShiftBits<T extends IntegerArray, O extends Out<T> = undefined>(
  x: T,
  shift: Indices | Scalar,
  options?: OutOptions<O>,
): Result<T, O> {
  const fn = 'cyclicShiftBits';
  const { out } = readOptions(fn, options, OUT);
  const count = readShift(fn, shift);
  const bits = 8 * readIntegers(fn, 'x', x).type.width;
  if (count < 1 || count >= bits)
    throw wrongValue(fn, 'shift', `from 1 to ${bits - 1} for ${bits}-bit elements`, count);
  return rotate(fn, 1, x, count, { out });
}
