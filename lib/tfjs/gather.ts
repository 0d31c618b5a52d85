// GatherV2. `x` is `batches × outer × choices × slice`, and each batch picks `count` of the choices.

import { backend_util, util } from '@tensorflow/tfjs-core';
import { readIntegers } from '../checks/arrays';
import { areWithin, take } from '../kernels/take';
import { copyView } from '../strided/copy';
import { sizeOf, type View } from '../strided/view';
import { isAsLabelled, type Kernel } from './kernel';

/** From so many on, a call of their own costs less than an index for each. */
const ITEMS_PER_CALL = 1024;

interface Job {
  readonly x: View;
  readonly picks: Int32Array;
  readonly batches: number;
  readonly outer: number;
  readonly choices: number;
  readonly slice: number;
  readonly count: number;
}

function takePerRow({ x, picks, batches, outer, choices, slice, count }: Job, out: View): void {
  const [inRow, outRow] = [choices * slice, count * slice];
  for (let row = 0; row < batches * outer; row++) {
    const first = Math.floor(row / outer) * count;
    take(x.data.subarray(row * inRow, (row + 1) * inRow), picks.subarray(first, first + count), {
      components: slice,
      out: out.data.subarray(row * outRow, (row + 1) * outRow),
    });
  }
}

function copyPerPick({ x, picks, outer, choices, slice, count }: Job, out: View): void {
  const shape = [outer, slice];
  for (const [i, pick] of picks.entries()) {
    const firstRow = Math.floor(i / count) * outer;
    copyView(
      { ...out, shape, strides: [count * slice, 1], offset: (firstRow * count + (i % count)) * slice },
      { ...x, shape, strides: [choices * slice, 1], offset: (firstRow * choices + pick) * slice },
    );
  }
}

function takeAtOnce({ x, picks, batches, outer, choices, slice, count }: Job, out: View): void {
  const indices = new Uint32Array(batches * outer * count);
  for (let batch = 0, row = 0, next = 0; batch < batches; batch++) {
    for (const end = row + outer; row < end; row++)
      for (let i = 0; i < count; i++) indices[next++] = row * choices + picks[batch * count + i];
  }
  take(x.data, indices, { components: slice, out: out.data });
}

export const gather: Kernel = ({ x: model, indices: given }, attrs) => {
  const [axis] = util.parseAxisParam(attrs.axis as number, model.shape);
  if (!isAsLabelled(model) || given.dtype !== 'int32' || !isAsLabelled(given)) return undefined;
  if (!areWithin(readIntegers('gather', 'indices', given.data), model.shape[axis])) return undefined;
  const info = backend_util.segment_util.collectGatherOpShapeInfo(
    model as never,
    given as never,
    axis,
    (attrs.batchDims as number) ?? 0,
  );
  const { batchSize: batches, outerSize: outer, dimSize: choices, sliceSize: slice } = info;
  const count = given.data.length / batches;
  const run = Math.max(outer, count) < ITEMS_PER_CALL ? takeAtOnce : outer <= count ? takePerRow : copyPerPick;
  return {
    shape: info.outputShape,
    dtype: model.dtype,
    fill: (out, { x, indices }) =>
      run({ x, picks: indices.data as Int32Array, batches, outer, choices, slice, count }, out),
  };
};
gather.itemsIn = ({ x, indices }, { axis, batchDims = 0 }) =>
  (sizeOf(x.shape) / (x.shape.at(axis as number) ?? 1)) * sizeOf(indices.shape.slice(batchDims as number));
