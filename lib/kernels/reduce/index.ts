import { readArray } from '../../checks/arrays';
import { readInteger, readKnownOptions } from '../../checks/options';
import { typeError } from '../../errors';
import type { ReductionName } from '../../formula/lower/reductions';
import type { Out, OutOptions, ReduceOptions, Result, TypedArray, ValueOf } from '../../types';
import { readRequest, reduceToOne } from '../internal/reduction';
import { MAX_COMPONENTS } from '../vectorize/parameters';
import { reduceAxis } from './axes';
import { programFor } from './programs';

/** The options of a reduction along an axis. */
export interface AxisOptions<O> extends ReduceOptions, OutOptions<O> {
  /** Adjacent elements that make one item. */
  readonly components: number;
  /** 0, the default, gives a result for each component. 1 gives one for each item, and takes no mask. */
  readonly axis?: 0 | 1 | undefined;
}

const OPTIONS = ['mask', 'skipNaN', 'components', 'axis', 'out'];

function reduce(name: ReductionName, x: unknown, options: Partial<AxisOptions<unknown>> | undefined): unknown {
  const { mask, skipNaN, components, axis, out } = readKnownOptions(name, options, OPTIONS);
  const request = readRequest(name, { mask, skipNaN });
  const data = readArray(name, 'x', x);
  if (components !== undefined)
    return reduceAxis(
      request,
      data,
      readInteger(name, 'components', components, 1, MAX_COMPONENTS),
      readInteger(name, 'axis', axis ?? 0, 0, 1),
      out,
    );
  if (axis !== undefined || out !== undefined)
    throw typeError(name, `${out ? 'out' : 'axis'} needs the option components, which says how long an item is`);
  return reduceToOne(programFor(request, data), request, data.length, [data.array, data.type.width]);
}

/**
 * The sum. Integers add exactly, and a sum of 64-bit ones is a bigint that never wraps.
 *
 * Floats add in float64, in one order that no tier, thread count or alignment changes.
 */
export function sum<T extends TypedArray>(
  x: T,
  options?: ReduceOptions & { readonly components?: undefined },
): ValueOf<T>;
/** The same along an axis of `x`, as a matrix of items by components. */
export function sum<O extends Out<Float64Array> = undefined>(
  x: TypedArray,
  options: AxisOptions<O>,
): Result<Float64Array, O>;
export function sum(x: TypedArray, options?: Partial<AxisOptions<unknown>>): unknown {
  return reduce('sum', x, options);
}

/** The mean, or NaN if there are no entries. */
export function mean(x: TypedArray, options?: ReduceOptions & { readonly components?: undefined }): number;
/** The same along an axis of `x`, as a matrix of items by components. */
export function mean<O extends Out<Float64Array> = undefined>(
  x: TypedArray,
  options: AxisOptions<O>,
): Result<Float64Array, O>;
export function mean(x: TypedArray, options?: Partial<AxisOptions<unknown>>): unknown {
  return reduce('mean', x, options);
}

/** The least entry, as by `Math.min`, or undefined if there is none. */
export function min<T extends TypedArray>(
  x: T,
  options?: ReduceOptions & { readonly components?: undefined },
): ValueOf<T> | undefined;
/** The same along an axis of `x`, as a matrix of items by components. */
export function min<T extends TypedArray, O extends Out<T> = undefined>(x: T, options: AxisOptions<O>): Result<T, O>;
export function min(x: TypedArray, options?: Partial<AxisOptions<unknown>>): unknown {
  return reduce('min', x, options);
}

/** The greatest entry, as by `Math.max`, or undefined if there is none. */
export function max<T extends TypedArray>(
  x: T,
  options?: ReduceOptions & { readonly components?: undefined },
): ValueOf<T> | undefined;
/** The same along an axis of `x`, as a matrix of items by components. */
export function max<T extends TypedArray, O extends Out<T> = undefined>(x: T, options: AxisOptions<O>): Result<T, O>;
export function max(x: TypedArray, options?: Partial<AxisOptions<unknown>>): unknown {
  return reduce('max', x, options);
}

/** The first position of the least entry, or -1 if there is none. */
export function argmin(x: TypedArray, options?: ReduceOptions & { readonly components?: undefined }): number;
/** The same along an axis of `x`, as a matrix of items by components. */
export function argmin<O extends Out<Uint32Array> = undefined>(
  x: TypedArray,
  options: AxisOptions<O>,
): Result<Uint32Array, O>;
export function argmin(x: TypedArray, options?: Partial<AxisOptions<unknown>>): unknown {
  return reduce('argmin', x, options);
}

/** The first position of the greatest entry, or -1 if there is none. */
export function argmax(x: TypedArray, options?: ReduceOptions & { readonly components?: undefined }): number;
/** The same along an axis of `x`, as a matrix of items by components. */
export function argmax<O extends Out<Uint32Array> = undefined>(
  x: TypedArray,
  options: AxisOptions<O>,
): Result<Uint32Array, O>;
export function argmax(x: TypedArray, options?: Partial<AxisOptions<unknown>>): unknown {
  return reduce('argmax', x, options);
}
