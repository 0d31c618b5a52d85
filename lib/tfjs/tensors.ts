// Between TensorFlow.js's tensors and views.

import type { MathBackendCPU } from '@tensorflow/tfjs-backend-cpu';
import type { DataType, NamedAttrMap, TensorInfo } from '@tensorflow/tfjs-core';
import { readArray } from '../checks/arrays';
import { allocate } from '../elements/allocate';
import { type ClassName, classNameOf } from '../elements/types';
import { areWithin } from '../kernels/take';
import { rowMajor, sizeOf, type View } from '../strided/view';

/** Returns undefined, with nothing done, for whatever it leaves to the CPU backend's kernel. */
export type Kernel = (
  backend: MathBackendCPU,
  inputs: Record<string, TensorInfo>,
  attrs: NamedAttrMap,
) => TensorInfo | undefined;

const CLASSES: Partial<Record<DataType, ClassName>> = {
  float32: 'Float32Array',
  int32: 'Int32Array',
  bool: 'Uint8Array',
};

/** Undefined for strings, complex numbers, empty tensors, and values that are not stored as their dtype says. */
export function viewOf(backend: MathBackendCPU, { dataId, dtype, shape }: TensorInfo): View | undefined {
  const values = backend.data.get(dataId).values as Uint8Array;
  const isUsable = dtype in CLASSES && classNameOf(values) === CLASSES[dtype] && values.length === sizeOf(shape);
  return isUsable && values.length > 0 ? rowMajor(values, shape) : undefined;
}

/** The same for booleans. A tensor can hold other bytes than 0 and 1, which the CPU kernels each treat their own way. */
export function truthOf(backend: MathBackendCPU, tensor: TensorInfo): View | undefined {
  const view = tensor.dtype === 'bool' ? viewOf(backend, tensor) : undefined;
  return view && areWithin(readArray('tfjs', 'values', view.data), 2) ? view : undefined;
}

/** A new tensor, once `fill` has written all of it. */
export function produce(
  backend: MathBackendCPU,
  shape: number[],
  dtype: DataType,
  fill: (out: View) => unknown,
): TensorInfo {
  const values = allocate<Uint8Array>(CLASSES[dtype] as ClassName, sizeOf(shape));
  fill(rowMajor(values, shape));
  return backend.makeTensorInfo(shape, dtype, values);
}
