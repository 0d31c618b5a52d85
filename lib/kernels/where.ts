import { type CheckedArray, readArray, readLikeOrScalar } from '../checks/arrays';
import { readMask, requireItemPerEntry } from '../checks/masks';
import { ITEM_OPTIONS, readComponents, readOptions } from '../checks/options';
import { isScalar } from '../checks/scalars';
import { addon } from '../host/addon';
import type { Beside, ItemOptions, Leading, Like, Mask, Out, Result, Scalar, TypedArray } from '../types';
import { resultFor } from './internal/results';

const NO_DOUBLES = new Float64Array(0);
const NO_BIGINTS = new BigInt64Array(0);

/** The array that decides the result's type. */
function readModel(x: unknown, y: unknown, out: unknown): CheckedArray {
  if (!isScalar(x)) return readArray('where', 'x', x);
  if (!isScalar(y)) return readArray('where', 'y', y);
  if (out !== undefined) return readArray('where', 'out', out);
  return readArray('where', 'out', typeof x === 'bigint' || typeof y === 'bigint' ? NO_BIGINTS : NO_DOUBLES);
}

/**
 * `out[i] = mask[i] ? x[i] : y[i]`, as NumPy's `where`.
 *
 * `x` and `y` may be scalars. If both are, the result has the type of `out`, or else is a `Float64Array`
 * (a `BigInt64Array` if either is a bigint).
 *
 * @example
 * where([true, false], Float32Array.of(1, 2), 0); // Float32Array [1, 0]
 */
export function where<T extends TypedArray, O extends Out<T> = undefined>(
  mask: Mask,
  x: T,
  y: Like<T> | Scalar,
  options?: ItemOptions<O>,
): Result<T, O>;
export function where<T extends TypedArray, O extends Out<T> = undefined>(
  mask: Mask,
  x: Scalar,
  y: T,
  options?: ItemOptions<O>,
): Result<T, O>;
export function where<O extends TypedArray | undefined = undefined>(
  mask: Mask,
  x: number,
  y: number,
  options?: ItemOptions<O>,
): Result<Float64Array, O>;
export function where<
  X extends TypedArray | Scalar,
  Y extends Beside<X, TypedArray | Scalar>,
  O extends Out<Leading<X, Y, TypedArray>> = undefined,
>(mask: Mask, x: X, y: Y, options?: ItemOptions<O>): Result<Leading<X, Y, BigInt64Array>, O>;
export function where(mask: Mask, x: unknown, y: unknown, options?: ItemOptions<unknown>): TypedArray {
  const { components, out } = readOptions('where', options, ITEM_OPTIONS);
  const size = readComponents('where', components);
  const condition = readMask('where', 'mask', mask);
  const model = readModel(x, y, out);
  if (!isScalar(x) || !isScalar(y)) requireItemPerEntry('where', model, condition, size);
  const ifSet = readLikeOrScalar('where', 'x', x, model);
  const ifClear = readLikeOrScalar('where', 'y', y, model);
  const result = resultFor('where', out, model, condition.length * size);
  addon.where(condition.length, size * model.type.width, result, condition.bytes, condition.offset, ifSet, ifClear);
  return result;
}
