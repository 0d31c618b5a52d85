// The six reductions, to a scalar or along axes.

import { readFlag, readInteger, readOptions } from '../checks/options';
import { rangeError, typeError } from '../errors';
import { KINDS, type ReductionName } from '../reduce/kinds';
import { copyView } from '../strided/copy';
import { AS_IT_IS, isView, type StridedArgument, type StridedFormula } from '../strided/formula';
import { isSameList, rowMajor, type View } from '../strided/view';
import type { OutOptions, Scalar, TypedArray, ValueOf } from '../types';
import {
  type CheckedNdArray,
  denseOf,
  modelOf,
  type NdArray,
  type NdResult,
  readOperand,
  readOut,
  requireDistinctItems,
  requireReal,
  requireSameType,
  resultShape,
  showShape,
} from './operands';

/** The options of a reduction to a scalar. */
export interface NdReduceOptions {
  /** Bytes or a plain array, which broadcasts. Only the entries for which it is true count. */
  readonly mask?: NdArray | undefined;
  /** Skips NaN. Otherwise one NaN makes the result NaN, or its position. */
  readonly skipNaN?: boolean | undefined;
  readonly axis?: undefined;
}

/** The options of a reduction along an axis. */
export interface NdAxisOptions<O> extends OutOptions<O> {
  /** A negative one counts from the last. Several may be listed, but not for a position. */
  readonly axis: number | readonly number[];
  /** Leaves those axes in the result, with a size of 1, so that it broadcasts to the input. */
  readonly keepDims?: boolean | undefined;
  readonly skipNaN?: boolean | undefined;
}

type Options = Partial<Omit<NdReduceOptions, 'axis'> & NdAxisOptions<unknown>>;

/** For a reduction's last signature, so that TypeScript points at the option that is at fault. */
export type EitherOptions =
  | (NdReduceOptions & Partial<Record<'keepDims' | 'out', undefined>>)
  | (NdAxisOptions<NdArray> & { readonly mask?: undefined });

export type NdOperand = CheckedNdArray | Exclude<StridedArgument, View>;

export const OPTIONS = ['axis', 'keepDims', 'mask', 'skipNaN', 'out'];

function readAxes(name: ReductionName, axis: unknown, rank: number): number[] {
  if (rank === 0) throw rangeError(name, 'axis is given, but the array has none');
  const isList = Array.isArray(axis) && KINDS[name].gives !== 'position';
  const axes = (isList ? [...axis] : [axis]).map(
    (each) => (readInteger(name, 'axis', each, -rank, rank - 1) + rank) % rank,
  );
  if (new Set(axes).size < axes.length)
    throw rangeError(name, `axis must list each once, but it is ${showShape(axis as number[])}`);
  return axes.sort((a, b) => a - b);
}

/** `readOperands` runs after the options' getters. */
export function reduceFormula(
  name: ReductionName,
  formula: StridedFormula,
  options: Options,
  readOperands: () => NdOperand[],
): unknown {
  const { axis, keepDims, mask, skipNaN } = options;
  const [skipsNaN, keepsDims] = [readFlag(name, 'skipNaN', skipNaN), readFlag(name, 'keepDims', keepDims)];
  const { out, given } = readOut(name, options, OPTIONS);
  const truth = mask === undefined ? undefined : readOperand(name, 'mask', mask, true);
  const operands = readOperands();
  const arrays = operands.filter(isView);
  const shape = resultShape(name, arrays);
  if (axis === undefined) {
    if (given || keepsDims)
      throw typeError(name, `${given ? 'out' : 'keepDims'} needs the option axis; without it the result is a scalar`);
    if (truth && !isSameList(resultShape(name, [...arrays, truth]), shape))
      throw rangeError(name, `mask must broadcast to ${showShape(shape)}, but it has shape ${showShape(truth.shape)}`);
    return formula.reduce(name, shape, operands, truth, skipsNaN);
  }

  if (truth)
    throw typeError(name, 'mask does not go with axis; choose in a formula, as in (x, keep) => (keep ? x : 0)');
  const axes = readAxes(name, axis, shape.length);
  const reduced = formula.reduceAlong(name, shape, operands, axes, skipsNaN);
  const result = keepsDims
    ? rowMajor(reduced.data, [
        ...shape.map((size, i) => (axes.includes(i) ? 1 : size)),
        ...reduced.shape.slice(shape.length - axes.length),
      ])
    : reduced;
  if (!given) return denseOf(result);
  requireSameType(name, given, modelOf(result.data));
  if (!isSameList(given.shape, result.shape))
    throw rangeError(name, `out has shape ${showShape(given.shape)}, but the result has ${showShape(result.shape)}`);
  requireDistinctItems(name, given);
  copyView(given, result);
  return out;
}

function reducer(name: ReductionName): unknown {
  return (x: unknown, options?: Options) =>
    reduceFormula(name, AS_IT_IS, readOptions(name, options, OPTIONS), () => [
      requireReal(name, readOperand(name, 'x', x)),
    ]);
}

type Element<D> = D extends TypedArray ? ValueOf<D> : Scalar;
type Along<D> = <O extends NdArray | undefined = undefined>(x: NdArray, options: NdAxisOptions<O>) => NdResult<D, O>;
type Either = (x: NdArray, options: EitherOptions) => Scalar | NdArray | undefined;

interface Extreme {
  <D>(x: NdArray<D>, options?: NdReduceOptions): Element<D> | undefined;
  <D, O extends NdArray | undefined = undefined>(x: NdArray<D>, options: NdAxisOptions<O>): NdResult<D, O>;
}

type ToNumber<D> = ((x: NdArray, options?: NdReduceOptions) => number) & Along<D> & Either;

/** The sum, as the flat one gives it. Along an axis, the sums are float64. */
export const sum = reducer('sum') as (<D>(x: NdArray<D>, options?: NdReduceOptions) => Element<D>) &
  Along<Float64Array> &
  Either;

/** The mean, or NaN if there are no entries. */
export const mean = reducer('mean') as ToNumber<Float64Array>;

/** The least entry, as by `Math.min`. With none it is undefined, or along an axis a `RangeError`. */
export const min = reducer('min') as Extreme & Either;

/** The greatest entry, as by `Math.max`. With none it is undefined, or along an axis a `RangeError`. */
export const max = reducer('max') as Extreme & Either;

/** The first position of the least entry: along the axis, or else in row-major order, and -1 if there is none. */
export const argmin = reducer('argmin') as ToNumber<Uint32Array>;

/** The first position of the greatest entry: along the axis, or else in row-major order, and -1 if there is none. */
export const argmax = reducer('argmax') as ToNumber<Uint32Array>;
