// The kernels that work along axes, most of them as one strided copy.

import { backend_util, util } from '@tensorflow/tfjs-core';
import { allocate } from '../elements/allocate';
import { reduceRows } from '../kernels/internal/strided';
import { copyView } from '../strided/copy';
import { rowMajor, type View } from '../strided/view';
import { type Kernel, produce, truthOf, viewOf } from './tensors';

function permuted(view: View, axes: number[]): View {
  return { ...view, shape: axes.map((axis) => view.shape[axis]), strides: axes.map((axis) => view.strides[axis]) };
}

const transpose: Kernel = (backend, { x }, attrs) => {
  const [view, perm] = [viewOf(backend, x), attrs.perm as number[]];
  if (!view || perm.length !== x.shape.length || !x.shape.every((_, axis) => perm.includes(axis))) return undefined;
  const source = permuted(view, perm);
  return produce(backend, [...source.shape], x.dtype, (out) => copyView(out, source));
};

const reverse: Kernel = (backend, { x }, attrs) => {
  const view = viewOf(backend, x);
  const axes = util.parseAxisParam(attrs.dims as number[], x.shape);
  if (!view || new Set(axes).size !== axes.length) return undefined;
  const strides = view.strides.map((stride, axis) => (axes.includes(axis) ? -stride : stride));
  const offset = axes.reduce((sum, axis) => sum + view.strides[axis] * (x.shape[axis] - 1), 0);
  return produce(backend, x.shape, x.dtype, (out) => copyView(out, { ...view, strides, offset }));
};

/** Each axis becomes two, of which the outer is a broadcast. */
const tile: Kernel = (backend, { x }, attrs) => {
  const [view, reps] = [viewOf(backend, x), attrs.reps as number[]];
  if (!view || reps.length !== x.shape.length || !reps.every((count) => Number.isInteger(count) && count > 0))
    return undefined;
  const shape = x.shape.flatMap((size, axis) => [reps[axis], size]);
  const source = { ...view, shape, strides: view.strides.flatMap((stride) => [0, stride]) };
  const tiled = x.shape.map((size, axis) => size * reps[axis]);
  return produce(backend, tiled, x.dtype, (out) => copyView(rowMajor(out.data, shape), source));
};

function reduction(test: 'any' | 'all'): Kernel {
  return (backend, { x }, attrs) => {
    const view = truthOf(backend, x);
    const axes = util.parseAxisParam(attrs.axis as number[], x.shape);
    if (!view || new Set(axes).size !== axes.length) return undefined;
    const kept = [...x.shape.keys()].filter((axis) => !axes.includes(axis));
    let rows = view;
    if (kept.some((axis, i) => axis !== i)) {
      const source = permuted(view, [...kept, ...axes]);
      rows = rowMajor(allocate('Uint8Array', view.data.length), source.shape);
      copyView(rows, source);
    }
    const keptShape = kept.map((axis) => x.shape[axis]);
    const shape = attrs.keepDims ? backend_util.expandShapeToKeepDim(keptShape, axes) : keptShape;
    return produce(backend, shape, 'bool', (out) => reduceRows(test, rows.data, out.data));
  };
}

export const axisKernels: Record<string, Kernel> = {
  Transpose: transpose,
  Reverse: reverse,
  Tile: tile,
  Any: reduction('any'),
  All: reduction('all'),
};
