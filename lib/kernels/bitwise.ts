import { readIntegers, readLike } from '../checks/arrays';
import { OUT, readOptions } from '../checks/options';
import { isScalar, readBitPattern } from '../checks/scalars';
import { addon } from '../host/addon';
import { Bitwise } from '../host/enums';
import type { IntegerArray, Like, Out, OutOptions, Result, Scalar } from '../types';
import { resultFor } from './internal/results';

function bitwise<R>(
  fn: string,
  operation: Bitwise,
  name: string,
  a: unknown,
  b: unknown,
  options?: OutOptions<unknown>,
): R {
  const { out } = readOptions(fn, options, OUT);
  const left = readIntegers(fn, name, a);
  const right = isScalar(b) ? readBitPattern(fn, 'b', b, left.type) : readLike(fn, 'b', b, left);
  const result = resultFor(fn, out, left);
  addon.bitwise(left.length, left.type.width, operation, result, left.array, right);
  return result as R;
}

/** `out[i] = a[i] & b[i]`. `b` may be one bit pattern, written signed or unsigned. */
export function bitwiseAnd<T extends IntegerArray, O extends Out<T> = undefined>(
  a: T,
  b: Like<T> | Scalar,
  options?: OutOptions<O>,
): Result<T, O> {
  return bitwise('bitwiseAnd', Bitwise.and, 'a', a, b, options);
}

/** `out[i] = a[i] | b[i]`. `b` may be one bit pattern, written signed or unsigned. */
export function bitwiseOr<T extends IntegerArray, O extends Out<T> = undefined>(
  a: T,
  b: Like<T> | Scalar,
  options?: OutOptions<O>,
): Result<T, O> {
  return bitwise('bitwiseOr', Bitwise.or, 'a', a, b, options);
}

/** `out[i] = a[i] ^ b[i]`. `b` may be one bit pattern, written signed or unsigned. */
export function bitwiseXor<T extends IntegerArray, O extends Out<T> = undefined>(
  a: T,
  b: Like<T> | Scalar,
  options?: OutOptions<O>,
): Result<T, O> {
  return bitwise('bitwiseXor', Bitwise.xor, 'a', a, b, options);
}

/** `out[i] = ~x[i]`. */
export function bitwiseNot<T extends IntegerArray, O extends Out<T> = undefined>(
  x: T,
  options?: OutOptions<O>,
): Result<T, O> {
  return bitwise('bitwiseNot', Bitwise.xor, 'x', x, -1, options);
}

/** `out[i]` = the number of set bits in `x[i]`. A negative element counts in two's complement, so -1 has them all. */
export function popcount<T extends IntegerArray, O extends Out<T> = undefined>(
  x: T,
  options?: OutOptions<O>,
): Result<T, O> {
  const { out } = readOptions('popcount', options, OUT);
  const data = readIntegers('popcount', 'x', x);
  const result = resultFor('popcount', out, data);
  addon.popcount(data.length, data.type.width, result, x);
  return result as Result<T, O>;
}
