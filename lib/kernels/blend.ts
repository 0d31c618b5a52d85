import { countGroups, readFirstArray, readLikeOrScalar } from '../checks/arrays';
import { readComponents, readInteger, readOptions } from '../checks/options';
import { readWhole } from '../checks/scalars';
import { rangeError, wrongValue } from '../errors';
import { addon } from '../host/addon';
import type { Beside, ItemOptions, Leading, Like, Out, Result, Scalar, TypedArray } from '../types';
import { resultFor } from './internal/results';

const OPTIONS = ['lanes', 'components', 'out'];

/** The options of {@link blend}. */
export interface BlendOptions<O> extends ItemOptions<O> {
  /** Items per repeat of the pattern, from 1 to 64. The default is the items in 512 bits. */
  readonly lanes?: number | undefined;
}

function lanesIn512Bits(itemBytes: number): number {
  if (64 % itemBytes === 0) return 64 / itemBytes;
  throw rangeError('blend', `lanes must be given, since items of ${itemBytes} bytes do not divide 512 bits`);
}

/**
 * `out[i] = (pattern >> (i % lanes)) & 1 ? b[i] : a[i]`: PyTorch's `Vectorized<T>::blend` along a whole array.
 *
 * One of `a` and `b` may be a scalar.
 *
 * @throws RangeError for a pattern outside `0 .. 2 ** lanes - 1`.
 * @example
 * blend(a, b, 0b0101, { components: 2 }); // complex128: numbers 0 and 2 of every 4 come from b
 */
export function blend<T extends TypedArray, O extends Out<T> = undefined>(
  a: T,
  b: Like<T> | Scalar,
  pattern: Scalar,
  options?: BlendOptions<O>,
): Result<T, O>;
export function blend<A extends TypedArray | Scalar, T extends TypedArray, O extends Out<Leading<A, T>> = undefined>(
  a: A,
  b: Beside<A, T>,
  pattern: Scalar,
  options?: BlendOptions<O>,
): Result<Leading<A, T>, O>;
export function blend(a: unknown, b: unknown, pattern: Scalar, options?: BlendOptions<unknown>): TypedArray {
  const { lanes, components, out } = readOptions('blend', options, OPTIONS);
  const size = readComponents('blend', components);
  const model = readFirstArray('blend', a, b);
  const ifClear = readLikeOrScalar('blend', 'a', a, model);
  const ifSet = readLikeOrScalar('blend', 'b', b, model);
  const items = countGroups('blend', model, size, 'components');
  const itemBytes = size * model.type.width;
  const period = lanes === undefined ? lanesIn512Bits(itemBytes) : readInteger('blend', 'lanes', lanes, 1, 64);
  const bits = BigInt(readWhole('blend', 'pattern', pattern));
  if (bits >> BigInt(period) !== 0n) {
    throw wrongValue(
      'blend',
      'pattern',
      `from 0 to ${(1n << BigInt(period)) - 1n}, a bit for each of ${period} lanes`,
      pattern,
    );
  }
  const result = resultFor('blend', out, model);
  addon.blend(items, itemBytes, period, result, ifClear, ifSet, bits);
  return result;
}
