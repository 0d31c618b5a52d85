import { OUT } from '../checks/options';
import { readHolder } from '../checks/stored';
import { allocate } from '../elements/allocate';
import { type ClassName, classNameOf } from '../elements/types';
import { rangeError, typeError } from '../errors';
import { kindOfScalar, optionsAmong, valueFor } from '../kernels/vectorize/arguments';
import { readBound } from '../kernels/vectorize/bound';
import type { Definition } from '../kernels/vectorize/definition';
import { kernelFor, type Methods, type Outside } from '../kernels/vectorize/readings';
import type {
  ByResults,
  Extremes,
  FormulaFunction,
  KernelResult,
  KernelValue,
  VectorizeOptions,
} from '../kernels/vectorize/types';
import { BoundArgument } from '../launch/bound';
import { copyView } from '../strided/copy';
import { isView, StridedFormula } from '../strided/formula';
import { rowMajor, sizeOf, type View } from '../strided/view';
import type { Bitmask, OutOptions, Scalar, TypedArray } from '../types';
import { type NdTypeName, refuseInt24 } from './convert';
import {
  type CheckedNdArray,
  denseOf,
  type NdArray,
  type NdResult,
  readOperand,
  readOut,
  requireDistinctItems,
  requireReal,
  resultShape,
  showShape,
} from './operands';
import {
  type EitherOptions,
  type NdAxisOptions,
  type NdOperand,
  type NdReduceOptions,
  OPTIONS,
  reduceFormula,
} from './reduce';

/** The options of {@link vectorize}. */
export type NdVectorizeOptions<Name extends NdTypeName | undefined> = Omit<VectorizeOptions<Name>, 'planar'>;

type Reduction<Args extends readonly unknown[], Value, D> = ((...args: [...Args, options?: NdReduceOptions]) => Value) &
  (<O extends NdArray | undefined = undefined>(...args: [...Args, options: NdAxisOptions<O>]) => NdResult<D, O>) &
  ((...args: [...Args, options: EitherOptions]) => Value | NdArray);

/** A formula, compiled. Its arguments broadcast, and a new result has data of class `D`. */
export interface NdKernel<Args extends readonly unknown[], D, Value = number> {
  <O extends NdArray | undefined = undefined>(...args: [...Args, options?: OutOptions<O>]): NdResult<D, O>;
  /** The program that these arguments would run, and how it would run. The text may change in any release. */
  explain(...args: [...Args, options?: OutOptions<NdArray | undefined>]): string;
  sum: Reduction<Args, ByResults<Value, Value, Float64Array>, Float64Array>;
  mean: Reduction<Args, ByResults<Value, number, Float64Array>, Float64Array>;
  min: Reduction<Args, ByResults<Value, Value | undefined, Extremes<Value>>, TypedArray>;
  max: Reduction<Args, ByResults<Value, Value | undefined, Extremes<Value>>, TypedArray>;
  argmin: Reduction<Args, ByResults<Value, number, Float64Array>, ByResults<Value, Uint32Array, Float64Array>>;
  argmax: Reduction<Args, ByResults<Value, number, Float64Array>, ByResults<Value, Uint32Array, Float64Array>>;
}

/** An ndarray or a scalar, or for an object pattern an object of those. */
type Argument = NdArray | Scalar | boolean | object;
type ArgumentsFor<P extends readonly unknown[]> = { [Index in keyof P]: Argument };
type DataFor<Result> = Result extends Bitmask ? Uint8Array : Result;

const fn = 'vectorize';

function newView(className: ClassName, shape: readonly number[]): View {
  return rowMajor(allocate(className, sizeOf(shape)), shape);
}

/** The view with its last axis as the components of its items, unless their elements lie apart. */
function asItems({ data, shape, strides, offset }: View): View | undefined {
  const [components, outer] = [shape.at(-1) as number, strides.slice(0, -1)];
  if ((components > 1 && strides.at(-1) !== 1) || outer.some((stride) => stride % components !== 0)) return undefined;
  const skipped = Math.max(0, offset) % components;
  const whole = data.subarray(skipped, data.length - ((data.length - skipped) % components));
  return {
    data: whole,
    components,
    shape: shape.slice(0, -1),
    strides: outer.map((stride) => stride / components),
    offset: (offset - skipped) / components,
  };
}

function requireLastAxis(caller: string, { shape, checked }: CheckedNdArray, size: number): void {
  if (shape.at(-1) !== size)
    throw rangeError(
      caller,
      `${checked.name.replace('.data', '')} must have a last axis of ${size} components, but it has shape ${showShape(shape)}`,
    );
}

/** A complex number is two components as it is. */
function withComponents(caller: string, operand: CheckedNdArray, size: number): CheckedNdArray {
  if (operand.components === 2 && size === 2) return operand;
  requireLastAxis(caller, requireReal(caller, operand), size);
  const items = asItems(operand);
  if (items) return { ...operand, ...items };
  const copy = newView(operand.checked.className, operand.shape);
  copyView(copy, operand);
  return { ...operand, ...asItems(copy) };
}

function readOperands(
  caller: string,
  { parameters }: Definition,
  args: readonly unknown[],
  outside?: Outside,
): NdOperand[] {
  const operands = parameters.map((parameter): NdOperand => {
    const { name, components, size, from } = parameter;
    const value = readBound(caller, parameter, valueFor(caller, parameter, args, outside));
    if (value instanceof BoundArgument) return value;
    if (components === undefined && kindOfScalar(caller, name, value)) return value as Scalar | boolean;
    const operand = readOperand(caller, name, value);
    // Strides count elements, so each must be one value.
    if (from) readHolder(caller, `${name}.data`, operand.data, from);
    return components === undefined ? requireReal(caller, operand) : withComponents(caller, operand, size);
  });
  if (operands.some(isView)) return operands;
  throw typeError(caller, 'at least one argument that the formula names must be an ndarray, but all are scalars');
}

function store(
  formula: StridedFormula,
  components: number,
  operands: NdOperand[],
  out: CheckedNdArray | undefined,
): View {
  const arrays = operands.filter(isView);
  const hasLastAxis = components > 1 && !(components === 2 && out?.components === 2);
  if (out && components !== out.components) requireLastAxis(fn, requireReal(fn, out), components);
  if (out) requireDistinctItems(fn, out);
  const shape = resultShape(fn, arrays, out && hasLastAxis ? { ...out, shape: out.shape.slice(0, -1) } : out);
  const whole = hasLastAxis ? [...shape, components] : shape;
  const target = out ?? newView(formula.classFor(operands), whole);
  const items = hasLastAxis ? asItems(target) : target;
  const detour = items ? undefined : newView(classNameOf(target.data) as ClassName, whole);
  formula.store(items ?? (asItems(detour as View) as View), operands);
  if (detour) copyView(target, detour);
  return target;
}

function methodsFor(definition: Definition): Methods {
  for (const type of [definition.named, ...definition.parameters.map(({ from }) => from)]) refuseInt24(fn, type?.name);
  const [formula, { parameters: count, results }] = [new StridedFormula(definition), definition.formula];
  return {
    store(args, outside) {
      const { out, given } = readOut(fn, optionsAmong<OutOptions<unknown>>(fn, args, count, OUT));
      const result = store(formula, results.length, readOperands(fn, definition, args, outside), given);
      return out ?? denseOf(result);
    },
    explain(args, outside) {
      const { given } = readOut('explain', optionsAmong<OutOptions<unknown>>('explain', args, count, OUT));
      return formula.explain(given, readOperands('explain', definition, args, outside));
    },
    reduce: (name, args, outside) =>
      reduceFormula(name, formula, optionsAmong(name, args, count, OPTIONS), () =>
        readOperands(name, definition, args, outside),
      ),
  };
}

/**
 * Compiles a function of numbers into a kernel over ndarrays and scalars, which broadcast as in NumPy.
 *
 * An array pattern reads along the last axis, and an array that is returned adds one.
 *
 * @example
 * const standardize = vectorize((x, mean, deviation) => (x - mean) / deviation, { type: 'float32' });
 * standardize(samples, means, deviations); // shapes [n, 3], [3] and [3]
 */
export function vectorize<F extends FormulaFunction, Name extends NdTypeName | undefined = undefined>(
  formula: F,
  options?: NdVectorizeOptions<Name>,
): NdKernel<ArgumentsFor<Parameters<F>>, DataFor<KernelResult<ReturnType<F>, Name>>, KernelValue<ReturnType<F>>>;
/** The same, from the function's source text. */
export function vectorize(
  formula: string | FormulaFunction,
  options?: NdVectorizeOptions<NdTypeName | undefined>,
): NdKernel<Argument[], TypedArray, Scalar>;
export function vectorize(source: FormulaFunction | string, options?: VectorizeOptions): unknown {
  return kernelFor(source, options, { isOfBackend: true }, methodsFor);
}
