import { countGroups, readArray } from '../../checks/arrays';
import { isBitmask } from '../../checks/masks';
import { readOptions } from '../../checks/options';
import { KINDS, type ReductionName } from '../../reduce/kinds';
import { MAX_SHORT_ROW } from '../../reduce/layout';
import { readRequest } from '../../reduce/request';
import type { Bitmask, FloatArray, Out, Result, TypedArray, ValueOf, WideArray } from '../../types';
import { matrixOf, reduceAxis } from './axes';
import { programFor } from './identity';
import {
  type AnyOptions,
  type AxisOptions,
  BINCOUNT_OPTIONS,
  type BincountOptions,
  type EitherOptions,
  type FlatOptions,
  type GroupOptions,
  OPTIONS,
  readArrangement,
} from './options';
import { reducersOfItems } from './reducers';
import { reduceColumns } from './results';
import { reduceShort } from './short';

type Extremes<T> = T extends WideArray ? T : Float64Array;

function reduce(name: ReductionName, x: unknown, given: AnyOptions | undefined): unknown {
  const options = readOptions(name, given, OPTIONS);
  const { mask, skipNaN, by, out } = options;
  const arrangement = readArrangement(name, options, 1);
  const { components, axis, groups } = arrangement;
  const request = readRequest(name, { mask, skipNaN });
  const data = readArray(name, 'x', x);
  const size = components ?? 1;
  const items = countGroups(name, data, size, 'components');
  if (groups !== undefined) {
    // A short row is one item, whose components the scatter adds as one vector.
    const isShort = size <= MAX_SHORT_ROW;
    const rows = { ...arrangement, components: isShort ? undefined : size };
    return reducersOfItems(isShort ? size : 1).reduceGroups(request, [x], rows, by, out, size > 1);
  }
  if (components !== undefined) return reduceAxis(request, matrixOf(data), components, axis, out);
  return reduceColumns(request, programFor(request, data), items, 1, [data.array, data.type.width]);
}

/**
 * The sum. Integers add exactly, and a sum of 64-bit ones is a bigint that never wraps.
 *
 * Floats add in float64, in one order that no tier, thread count or alignment changes.
 */
export function sum<T extends TypedArray>(x: T, options?: FlatOptions): ValueOf<T>;
/** The same along an axis of `x`, as a matrix of items by components. */
export function sum<O extends FloatArray | WideArray | undefined = undefined>(
  x: TypedArray,
  options: AxisOptions<O>,
): Result<Float64Array, O>;
/** The same for each group. An empty one has 0. */
export function sum<O extends FloatArray | WideArray | undefined = undefined>(
  x: TypedArray,
  options: GroupOptions<O>,
): Result<Float64Array, O>;
export function sum<T extends TypedArray>(
  x: T,
  options: EitherOptions<FloatArray | WideArray>,
): ValueOf<T> | TypedArray;
export function sum(x: TypedArray, options?: AnyOptions): unknown {
  return reduceShort(KINDS.sum, x, options) ?? reduce('sum', x, options);
}

/** The mean, or NaN if there are no entries. */
export function mean(x: TypedArray, options?: FlatOptions): number;
/** The same along an axis of `x`, as a matrix of items by components. */
export function mean<O extends FloatArray | undefined = undefined>(
  x: TypedArray,
  options: AxisOptions<O>,
): Result<Float64Array, O>;
/** The same for each group. An empty one has NaN. */
export function mean<O extends FloatArray | undefined = undefined>(
  x: TypedArray,
  options: GroupOptions<O>,
): Result<Float64Array, O>;
export function mean(x: TypedArray, options: EitherOptions<FloatArray>): number | FloatArray;
export function mean(x: TypedArray, options?: AnyOptions): unknown {
  return reduceShort(KINDS.mean, x, options) ?? reduce('mean', x, options);
}

/** The least entry, as by `Math.min`, or undefined if there is none. */
export function min<T extends TypedArray>(x: T, options?: FlatOptions): ValueOf<T> | undefined;
/** The same along an axis of `x`, as a matrix of items by components. */
export function min<T extends TypedArray, O extends Out<T> = undefined>(x: T, options: AxisOptions<O>): Result<T, O>;
/** The same for each group. An empty one has Infinity, or the greatest 64-bit integer. */
export function min<T extends TypedArray, O extends Out<Extremes<T>> = undefined>(
  x: T,
  options: GroupOptions<O>,
): Result<Extremes<T>, O>;
export function min<T extends TypedArray>(
  x: T,
  options: EitherOptions<Out<T>, Out<Extremes<T>>>,
): ValueOf<T> | TypedArray | undefined;
export function min(x: TypedArray, options?: AnyOptions): unknown {
  return reduceShort(KINDS.min, x, options) ?? reduce('min', x, options);
}

/** The greatest entry, as by `Math.max`, or undefined if there is none. */
export function max<T extends TypedArray>(x: T, options?: FlatOptions): ValueOf<T> | undefined;
/** The same along an axis of `x`, as a matrix of items by components. */
export function max<T extends TypedArray, O extends Out<T> = undefined>(x: T, options: AxisOptions<O>): Result<T, O>;
/** The same for each group. An empty one has -Infinity, or the least 64-bit integer. */
export function max<T extends TypedArray, O extends Out<Extremes<T>> = undefined>(
  x: T,
  options: GroupOptions<O>,
): Result<Extremes<T>, O>;
export function max<T extends TypedArray>(
  x: T,
  options: EitherOptions<Out<T>, Out<Extremes<T>>>,
): ValueOf<T> | TypedArray | undefined;
export function max(x: TypedArray, options?: AnyOptions): unknown {
  return reduceShort(KINDS.max, x, options) ?? reduce('max', x, options);
}

/** The first position of the least entry, or -1 if there is none. */
export function argmin(x: TypedArray, options?: FlatOptions): number;
/** The same along an axis of `x`, as a matrix of items by components. */
export function argmin<O extends Out<Uint32Array> = undefined>(
  x: TypedArray,
  options: AxisOptions<O>,
): Result<Uint32Array, O>;
/** The same for each group. An empty one has -1. */
export function argmin<O extends Float64Array | undefined = undefined>(
  x: TypedArray,
  options: GroupOptions<O>,
): Result<Float64Array, O>;
export function argmin(x: TypedArray, options: EitherOptions<Uint32Array, Float64Array>): number | TypedArray;
export function argmin(x: TypedArray, options?: AnyOptions): unknown {
  return reduce('argmin', x, options);
}

/** The first position of the greatest entry, or -1 if there is none. */
export function argmax(x: TypedArray, options?: FlatOptions): number;
/** The same along an axis of `x`, as a matrix of items by components. */
export function argmax<O extends Out<Uint32Array> = undefined>(
  x: TypedArray,
  options: AxisOptions<O>,
): Result<Uint32Array, O>;
/** The same for each group. An empty one has -1. */
export function argmax<O extends Float64Array | undefined = undefined>(
  x: TypedArray,
  options: GroupOptions<O>,
): Result<Float64Array, O>;
export function argmax(x: TypedArray, options: EitherOptions<Uint32Array, Float64Array>): number | TypedArray;
export function argmax(x: TypedArray, options?: AnyOptions): unknown {
  return reduce('argmax', x, options);
}

/**
 * How often each of `0 … groups - 1` occurs. True is 1.
 *
 * @throws RangeError for any other value, unless `mode` is `'skip'`. `out` is untouched then.
 * @example
 * const histogram = bincount(pixels, { groups: 256 });
 */
export function bincount<O extends Out<Uint32Array> = undefined>(
  x: TypedArray | Bitmask,
  options: BincountOptions<O>,
): Result<Uint32Array, O> {
  const checked = readOptions('bincount', options, BINCOUNT_OPTIONS);
  if (!isBitmask(x)) readArray('bincount', 'x', x);
  return reducersOfItems(1).bincount([x], undefined, checked, 'x') as never;
}
