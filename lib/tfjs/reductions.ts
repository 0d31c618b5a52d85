// The kernels that reduce along axes, and softmax.

import { backend_util, type DataType, type NamedAttrMap, type TensorInfo, util } from '@tensorflow/tfjs-core';
import { allocate } from '../elements/allocate';
import { classNameOf, viewAs } from '../elements/types';
import { compare } from '../kernels/compare';
import { any } from '../kernels/count';
import { reduceRows } from '../kernels/internal/strided';
import { max, min } from '../kernels/reduce/index';
import type { ReductionName } from '../reduce/kinds';
import { copyView } from '../strided/copy';
import { AS_IT_IS } from '../strided/formula';
import { alongAxes, rowMajor, type View } from '../strided/view';
import { storerOf } from './formulas';
import { isTruth, type Kernel, type Plan, type TensorView } from './kernel';

type Reduce = (out: View, x: TensorView, axes: number[]) => unknown;

const keptAxes = ({ shape }: View, axes: number[]): number[] =>
  [...shape.keys()].filter((axis) => !axes.includes(axis));

function planOf(
  model: TensorView,
  axis: unknown,
  keepDims: unknown,
  dtype: DataType,
  reduce: Reduce,
): Plan | undefined {
  const axes = util.parseAxisParam(axis as number[], model.shape);
  if (axes.length === 0 || new Set(axes).size !== axes.length) return undefined;
  const kept = keptAxes(model, axes).map((each) => model.shape[each]);
  const shape = keepDims ? backend_util.expandShapeToKeepDim(kept, axes) : kept;
  return {
    shape,
    dtype,
    fill: (out, { x }) =>
      reduce(
        out,
        x,
        axes.toSorted((a, b) => a - b),
      ),
  };
}

function logical(test: 'any' | 'all'): Kernel {
  const reduce: Reduce = (out, x, axes) => {
    const kept = keptAxes(x, axes);
    let rows: View = x;
    if (kept.some((axis, i) => axis !== i)) {
      const source = alongAxes(x, [...kept, ...axes]);
      rows = rowMajor(allocate('Uint8Array', x.data.length), source.shape);
      copyView(rows, source);
    }
    reduceRows(test, rows.data, out.data);
  };
  return ({ x }, { axis, keepDims }) => (isTruth(x) ? planOf(x, axis, keepDims, 'bool', reduce) : undefined);
}

const along = (name: ReductionName, x: View, axes: number[]): View =>
  AS_IT_IS.reduceAlong(name, x.shape, [x], axes, false);

function reducer(name: ReductionName): Reduce {
  return (out, x, axes) => out.data.set(along(name, x, axes).data as never);
}

const isOfNumbers = ({ dtype }: TensorView): boolean => dtype !== 'bool';
const isOfFloats = ({ data }: View): boolean => classNameOf(data) === 'Float32Array';
const hasMinusZero = (x: View): boolean =>
  isOfFloats(x) && min(viewAs<Int32Array>('Int32Array', x.data)) === -(2 ** 31);

/** Max has a name of its own for it. */
const axisIn = (attrs: NamedAttrMap): unknown => attrs.axis ?? attrs.reductionIndices;

function rowLengthIn({ x: { shape } }: Record<string, TensorInfo>, attrs: NamedAttrMap): number | undefined {
  const axes = util.parseAxisParam(axisIn(attrs) as number[], shape);
  return axes.includes(shape.length - 1) ? axes.reduce((length, axis) => length * shape[axis], 1) : undefined;
}

function arithmetic(
  reduce: Reduce,
  dtype?: DataType,
  suits: (x: TensorView, attrs: NamedAttrMap) => boolean = isOfNumbers,
): Kernel {
  const kernel: Kernel = ({ x }, attrs) =>
    suits(x, attrs) ? planOf(x, axisIn(attrs), attrs.keepDims, dtype ?? x.dtype, reduce) : undefined;
  return Object.assign(kernel, { rowLengthIn });
}

/** Of 0 and -0, the CPU backend keeps whichever comes first. */
function extreme(name: 'min' | 'max'): Kernel {
  return arithmetic((out, x, axes) => {
    reducer(name)(out, x, axes);
    return !(any(compare(out.data, '==', 0)) && hasMinusZero(x));
  });
}

/** The CPU backend passes over a NaN unless it comes first. */
function position(name: 'argmin' | 'argmax'): Kernel {
  const hasNaN = (x: View): boolean => isOfFloats(x) && Number.isNaN(max(x.data));
  return arithmetic(reducer(name), 'int32', (x, { axis }) => isOfNumbers(x) && typeof axis === 'number' && !hasNaN(x));
}

const shiftedExponential = storerOf((x, greatest) => Math.exp(x - greatest), 'float32');
const quotient = storerOf((x, total) => x / total, 'float32');

const softmax: Kernel = ({ logits: model }, { dim }) => {
  const last = model.shape.length - 1;
  if (!isOfFloats(model) || model.dtype !== 'float32' || last < 0 || (dim !== last && dim !== -1)) return undefined;
  const perRow = (name: ReductionName, x: View): View => rowMajor(along(name, x, [last]).data, x.shape.with(last, 1));
  return {
    shape: model.shape,
    dtype: 'float32',
    fill(out, { logits }) {
      shiftedExponential(out, logits, perRow('max', logits));
      const totals = perRow('sum', out);
      quotient(out, out, { ...totals, data: new Float32Array(totals.data as Float64Array) });
    },
  };
};

export const reductionKernels: Record<string, Kernel> = {
  Any: logical('any'),
  All: logical('all'),
  Sum: arithmetic(reducer('sum')),
  Mean: arithmetic(reducer('mean'), 'float32', () => true),
  Min: extreme('min'),
  Max: extreme('max'),
  ArgMin: position('argmin'),
  ArgMax: position('argmax'),
  Softmax: softmax,
};
