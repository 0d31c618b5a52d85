// Arithmetic, activations and casts. Each formula gives what the CPU backend does, its -0 and NaN included.

import { backend_util, type DataType, type NamedAttrMap, type TensorInfo, util } from '@tensorflow/tfjs-core';
import { classNameOf } from '../elements/types';
import { define } from '../kernels/vectorize/definition';
import { type StridedArgument, StridedFormula } from '../strided/formula';
import { broadcastShapes, sizeOf, type View } from '../strided/view';
import { CLASSES, type Kernel, type TensorView } from './kernel';

type Source = (...values: number[]) => number | boolean;

interface Traits {
  /** Float32 arithmetic gives the same bits, or for a function of `Math` is within its 4 ULP. */
  readonly isSingle?: boolean;
  /** Whether it takes int32 too. */
  readonly takesIntegers?: boolean;
  /** The result's, if that is not the input's. */
  readonly dtype?: DataType;
  /** The formula's arguments after the tensors. */
  readonly scalars?: (attrs: NamedAttrMap) => unknown[];
}

/** Fills `out` from an argument for each parameter. It is parsed on first use, so that an import costs nothing for it. */
export function storerOf(
  source: Source,
  precision: 'float32' | 'float64',
): (out: View, ...args: StridedArgument[]) => void {
  let formula: StridedFormula | undefined;
  return (out, ...args) => {
    formula ??= new StridedFormula(define(source, { precision }));
    formula.store(
      out,
      formula.sources.map(({ parameter }) => args[parameter]),
    );
  };
}

/** A scalar costs no loads, but a formula needs one array. */
function argumentsOf(out: View, operands: readonly TensorView[]): StridedArgument[] {
  return operands.map((operand) => (operand.data.length === 1 && out.data.length > 1 ? operand.data[0] : operand));
}

function rowLengthIn({ a, b }: Record<string, TensorInfo>): number | undefined {
  const [left, right] = [sizeOf(a.shape), sizeOf(b.shape)];
  return left === right || left === 1 || right === 1
    ? undefined
    : Math.max(a.shape.at(-1) as number, b.shape.at(-1) as number);
}

function kernelOf(
  source: Source,
  traits: Traits = {},
  names = source.length > 1 && !traits.scalars ? ['a', 'b'] : ['x'],
): Kernel {
  const [single, double] = [storerOf(source, 'float32'), storerOf(source, 'float64')];
  const kernel: Kernel = (given, attrs) => {
    const models = names.map((name) => given[name]);
    const [{ dtype }, shape] = [models[0], broadcastShapes(models.map((model) => model.shape))];
    const scalars = traits.scalars?.(attrs) ?? [];
    const isSuited = dtype === 'float32' || (dtype === 'int32' && traits.takesIntegers);
    if (
      !shape ||
      !isSuited ||
      models.some((model) => model.dtype !== dtype) ||
      scalars.some((scalar) => typeof scalar !== 'number')
    )
      return undefined;
    const isSingle = traits.isSingle && models.every(({ data }) => classNameOf(data) === 'Float32Array');
    return {
      shape,
      dtype: traits.dtype ?? dtype,
      fill: (out, inputs) =>
        (isSingle ? single : double)(
          out,
          ...argumentsOf(
            out,
            names.map((name) => inputs[name]),
          ),
          ...(scalars as number[]),
        ),
    };
  };
  return names[0] === 'a' ? Object.assign(kernel, { rowLengthIn }) : kernel;
}

const SINGLE: Traits = { isSingle: true };
const EXACT: Traits = { takesIntegers: true };
const EXACT_SINGLE: Traits = { ...EXACT, ...SINGLE };
const { ERF_P, ERF_A1, ERF_A2, ERF_A3, ERF_A4, ERF_A5, SELU_SCALE, SELU_SCALEALPHA } = backend_util;
/** Beyond this size, softplus is its asymptote to within float32's epsilon. */
const SOFTPLUS_LIMIT = -(Math.log(2 ** -23) + 2);

const [copy, isNotZero] = [(x: number) => x, (x: number) => x !== 0].map((source) => storerOf(source, 'float64'));

const cast: Kernel = ({ x: model }, attrs, { relabels }) => {
  const dtype = attrs.dtype as DataType;
  const isWidening = !util.hasEncodingLoss(model.dtype, dtype);
  if (!(dtype in CLASSES) || dtype === model.dtype || (isWidening && relabels)) return undefined;
  return { shape: model.shape, dtype, fill: (out, { x }) => (dtype === 'bool' ? isNotZero : copy)(out, x) };
};

export const formulaKernels: Record<string, Kernel> = {
  Add: kernelOf((a, b) => a + b, EXACT_SINGLE),
  Sub: kernelOf((a, b) => a - b, EXACT_SINGLE),
  Multiply: kernelOf((a, b) => a * b, EXACT_SINGLE),
  RealDiv: kernelOf((a, b) => a / b, SINGLE),
  FloorDiv: kernelOf((a, b) => Math.floor(a / b), { ...EXACT, dtype: 'int32' }),
  Mod: kernelOf((a, b) => ((a < 0 && b < 0) || (a >= 0 && b >= 0) ? a % b : ((a % b) + b) % b), EXACT),
  // biome-ignore lint/style/useExponentiationOperator: a minifier for ES2015 would make that a call of an outside name.
  Pow: kernelOf((a, b) => Math.pow(a, b)),
  Maximum: kernelOf((a, b) => Math.max(a, b), EXACT_SINGLE),
  Minimum: kernelOf((a, b) => Math.min(a, b), EXACT_SINGLE),
  SquaredDifference: kernelOf((a, b) => (a - b) * (a - b), EXACT),
  Atan2: kernelOf((a, b) => Math.atan2(a, b), SINGLE),
  Cast: cast,

  Neg: kernelOf((x) => -x, EXACT),
  Abs: kernelOf((x) => Math.abs(x)),
  Sign: kernelOf((x) => (x > 0 ? 1 : x < 0 ? -1 : 0), EXACT),
  Floor: kernelOf((x) => Math.floor(x)),
  Ceil: kernelOf((x) => Math.ceil(x)),
  Round: kernelOf((x) => {
    const below = Math.floor(x);
    const isTie = x - below === 0.5;
    return isTie ? below + (below / 2 === Math.floor(below / 2) ? 0 : 1) : x - below > 0.5 ? Math.ceil(x) : below;
  }),
  Square: kernelOf((x) => x * x, SINGLE),
  Sqrt: kernelOf((x) => Math.sqrt(x), SINGLE),
  Rsqrt: kernelOf((x) => 1 / Math.sqrt(x)),
  Reciprocal: kernelOf((x) => 1 / x, SINGLE),
  Exp: kernelOf((x) => Math.exp(x), SINGLE),
  Expm1: kernelOf((x) => Math.expm1(x), SINGLE),
  Log: kernelOf((x) => Math.log(x), SINGLE),
  Log1p: kernelOf((x) => Math.log1p(x), SINGLE),
  Sin: kernelOf((x) => Math.sin(x), SINGLE),
  Cos: kernelOf((x) => Math.cos(x), SINGLE),
  Tan: kernelOf((x) => Math.tan(x)), // Its values grow so large that one ULP fails TensorFlow.js's own test.
  Asin: kernelOf((x) => Math.asin(x), SINGLE),
  Acos: kernelOf((x) => Math.acos(x), SINGLE),
  Atan: kernelOf((x) => Math.atan(x), SINGLE),
  // Abramowitz and Stegun's 7.1.26, since the CPU backend's answers are those of that approximation.
  Erf: kernelOf(
    (x, p, a1, a2, a3, a4, a5) => {
      const t = 1 / (1 + p * Math.abs(x));
      return Math.sign(x) * (1 - t * (a1 + t * (a2 + t * (a3 + t * (a4 + t * a5)))) * Math.exp(-(x * x)));
    },
    { scalars: () => [ERF_P, ERF_A1, ERF_A2, ERF_A3, ERF_A4, ERF_A5] },
  ),

  // biome-ignore lint/complexity/useMathMinMax: Math.max would turn -0 into 0.
  ClipByValue: kernelOf((x, low, high) => (x > high ? high : x < low ? low : x), {
    ...EXACT,
    scalars: (attrs) => [attrs.clipValueMin, attrs.clipValueMax],
  }),
  Relu: kernelOf((x) => Math.max(0, x), EXACT),
  Relu6: kernelOf((x) => Math.min(Math.max(0, x), 6), EXACT),
  LeakyRelu: kernelOf((x, alpha) => (x < 0 ? alpha * x : x), { scalars: ({ alpha }) => [alpha] }),
  Prelu: kernelOf((x, alpha) => (x < 0 ? alpha * x : x), SINGLE, ['x', 'alpha']),
  Step: kernelOf((x, alpha) => (Number.isNaN(x) ? x : x > 0 ? 1 : alpha), { scalars: ({ alpha }) => [alpha] }),
  Elu: kernelOf((x) => (x >= 0 ? x : Math.exp(x) - 1)),
  Selu: kernelOf((x, above, below) => (x >= 0 ? above * x : below * (Math.exp(x) - 1)), {
    scalars: () => [SELU_SCALE, SELU_SCALEALPHA],
  }),
  // Only the exponential of a negative number is sure not to overflow.
  Sigmoid: kernelOf((x) => {
    const small = Math.exp(-Math.abs(x));
    return (x < 0 ? small : 1) / (1 + small);
  }, SINGLE),
  Softplus: kernelOf((x, limit) => (x > limit ? x : x < -limit ? Math.exp(x) : Math.log(1 + Math.exp(x))), {
    scalars: () => [SOFTPLUS_LIMIT],
  }),
  Tanh: kernelOf((x) => Math.tanh(x), SINGLE),
};
