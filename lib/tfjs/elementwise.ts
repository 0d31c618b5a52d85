import type { MathBackendCPU } from '@tensorflow/tfjs-backend-cpu';
import type { DataType, TensorInfo } from '@tensorflow/tfjs-core';
import { bitwiseAnd } from '../kernels/bitwise';
import { isFinite as areFinite, isNaN as areNaN, compare, isInf } from '../kernels/compare';
import { logicalAnd, logicalOr } from '../kernels/logic';
import { where } from '../kernels/where';
import { type FlatKernel, mapTiles } from '../strided/tiles';
import { broadcastShapes, type View } from '../strided/view';
import type { Operator } from '../types';
import { type Kernel, produce, truthOf, viewOf } from './tensors';

type Reader = (backend: MathBackendCPU, tensor: TensorInfo) => View | undefined;
/** The flat functions take any class of array that their reader lets through. */
type Flat = (out: Uint8Array, ...inputs: Uint8Array[]) => unknown;

function unary(read: Reader, flat: Flat): Kernel {
  return (backend, { x }) => {
    const view = read(backend, x);
    return view && produce(backend, x.shape, 'bool', (out) => (flat as FlatKernel)(out.data, view.data));
  };
}

function binary(read: Reader, dtype: DataType, flat: Flat): Kernel {
  return (backend, { a, b }) => {
    const [left, right, shape] = [read(backend, a), read(backend, b), broadcastShapes([a.shape, b.shape])];
    if (!left || !right || !shape || a.dtype !== b.dtype) return undefined;
    return produce(backend, shape, dtype, (out) => mapTiles(out, [left, right], flat as FlatKernel));
  };
}

function comparison(op: Operator): Kernel {
  const ofTensors = binary(viewOf, 'bool', (out, a, b) => compare(a, op, b, { out }));
  return (backend, inputs, attrs) => {
    const bound = inputs.b.shape.length === 0 && viewOf(backend, inputs.b);
    if (!bound) return ofTensors(backend, inputs, attrs);
    return unary(viewOf, (out, a) => compare(a, op, bound.data[0], { out }))(backend, { x: inputs.a }, attrs);
  };
}

const select: Kernel = (backend, { condition, t, e }) => {
  const [mask, ifSet, ifClear] = [truthOf(backend, condition), viewOf(backend, t), viewOf(backend, e)];
  if (!mask || !ifSet || !ifClear || t.dtype !== e.dtype) return undefined;
  if (mask.data.length !== ifSet.data.length || mask.data.length !== ifClear.data.length) return undefined;
  if (condition.shape.length === 1 && t.shape[0] !== mask.data.length) return undefined;
  return produce(backend, t.shape, t.dtype, (out) =>
    where(mask.data as Uint8Array, ifSet.data, ifClear.data, { out: out.data }),
  );
};

const integersOf: Reader = (backend, tensor) => (tensor.dtype === 'int32' ? viewOf(backend, tensor) : undefined);

export const elementwiseKernels: Record<string, Kernel> = {
  Select: select,
  Less: comparison('<'),
  LessEqual: comparison('<='),
  Greater: comparison('>'),
  GreaterEqual: comparison('>='),
  Equal: comparison('=='),
  NotEqual: comparison('!='),
  LogicalAnd: binary(truthOf, 'bool', (out, a, b) => logicalAnd(a, b, { out })),
  LogicalOr: binary(truthOf, 'bool', (out, a, b) => logicalOr(a, b, { out })),
  LogicalNot: unary(truthOf, (out, x) => compare(x, '==', 0, { out })),
  IsNan: unary(viewOf, (out, x) => areNaN(x, { out })),
  IsInf: unary(viewOf, (out, x) => isInf(x, { out })),
  IsFinite: unary(viewOf, (out, x) => areFinite(x, { out })),
  BitwiseAnd: binary(integersOf, 'int32', (out, a, b) => bitwiseAnd(a, b, { out })),
};
