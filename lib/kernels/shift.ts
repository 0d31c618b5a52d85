import { readCount, readIntegers } from '../checks/arrays';
import { OUT, readOptions } from '../checks/options';
import { isScalar } from '../checks/scalars';
import { encodeInteger } from '../elements/encoding';
import { addon } from '../host/addon';
import { Shift } from '../host/enums';
import type { IntegerArray, Out, OutOptions, Result, Scalar } from '../types';
import { resultFor } from './internal/results';

const SHIFTS_EVERYTHING_OUT = 64;

function capped(count: Scalar): Scalar {
  return count >= 0 && count < SHIFTS_EVERYTHING_OUT ? count : SHIFTS_EVERYTHING_OUT;
}

function shift<R>(fn: 'shiftLeft' | 'shiftRight', x: unknown, count: unknown, options?: OutOptions<unknown>): R {
  const { out } = readOptions(fn, options, OUT);
  const data = readIntegers(fn, 'x', x);
  const given = readCount(fn, count, data);
  const counts = isScalar(given) ? encodeInteger(data.type, capped(given)) : given;
  const result = resultFor(fn, out, data);
  const direction = fn === 'shiftLeft' ? Shift.left : data.type.kind === 'signed' ? Shift.rightSigned : Shift.right;
  addon.shift(data.length, data.type.width, direction, result, data.array, counts);
  return result as R;
}

/**
 * `out[i] = x[i] << count`, as NumPy's `left_shift`: a count that is negative or reaches the element's bits gives 0.
 *
 * `count` is an integer, or an integer array as wide as `x`.
 */
export function shiftLeft<T extends IntegerArray, O extends Out<T> = undefined>(
  x: T,
  count: IntegerArray | Scalar,
  options?: OutOptions<O>,
): Result<T, O> {
  return shift('shiftLeft', x, count, options);
}

/**
 * `out[i] = x[i] >> count`, as NumPy's `right_shift`: signed types keep their sign, and a count that is negative or
 * reaches the element's bits gives 0 or -1.
 */
export function shiftRight<T extends IntegerArray, O extends Out<T> = undefined>(
  x: T,
  count: IntegerArray | Scalar,
  options?: OutOptions<O>,
): Result<T, O> {
  return shift('shiftRight', x, count, options);
}
