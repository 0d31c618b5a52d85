// The kernels that move elements along axes, each as one strided copy.

import { type NamedAttrMap, util } from '@tensorflow/tfjs-core';
import { copyView } from '../strided/copy';
import { alongAxes, rowMajor, sizeOf, type View } from '../strided/view';
import { isAsLabelled, type Kernel, type TensorView } from './kernel';

/** `rearrange` gives the result's shape, and a view of `x` that has its elements in row-major order. */
function mover(
  rearrange: (x: TensorView, attrs: NamedAttrMap) => [shape: readonly number[], source: View] | undefined,
): Kernel {
  return ({ x: model }, attrs) => {
    const [shape, source] = (isAsLabelled(model) && rearrange(model, attrs)) || [];
    return (
      shape &&
      source && {
        shape: [...shape],
        dtype: model.dtype,
        fill: (out, { x }) => copyView(rowMajor(out.data, source.shape), { ...source, data: x.data }),
      }
    );
  };
}

const transpose = mover((x, attrs) => {
  const perm = attrs.perm as number[];
  if (perm.length !== x.shape.length || !x.shape.every((_, axis) => perm.includes(axis))) return undefined;
  const source = alongAxes(x, perm);
  return [source.shape, source];
});

const reverse = mover((x, attrs) => {
  const axes = util.parseAxisParam(attrs.dims as number[], x.shape);
  if (new Set(axes).size !== axes.length) return undefined;
  const strides = x.strides.map((stride, axis) => (axes.includes(axis) ? -stride : stride));
  const offset = axes.reduce((sum, axis) => sum + x.strides[axis] * (x.shape[axis] - 1), 0);
  return [x.shape, { ...x, strides, offset }];
});

/** Each axis becomes two, of which the outer is a broadcast. */
const tile = mover((x, attrs) => {
  const reps = attrs.reps as number[];
  if (reps.length !== x.shape.length || !reps.every((count) => Number.isInteger(count) && count > 0)) return undefined;
  const shape = x.shape.flatMap((size, axis) => [reps[axis], size]);
  return [
    x.shape.map((size, axis) => size * reps[axis]),
    { ...x, shape, strides: x.strides.flatMap((stride) => [0, stride]) },
  ];
});
tile.itemsIn = ({ x }, { reps }) => sizeOf(x.shape) * sizeOf(reps as number[]);

export const axisKernels: Record<string, Kernel> = { Transpose: transpose, Reverse: reverse, Tile: tile };
