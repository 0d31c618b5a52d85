// The kernels that make booleans, combine them, or choose by them.

import type { DataType } from '@tensorflow/tfjs-core';
import { bitwiseAnd } from '../kernels/bitwise';
import { isFinite as areFinite, isNaN as areNaN, compare, isInf } from '../kernels/compare';
import { logicalAnd, logicalOr } from '../kernels/logic';
import { where } from '../kernels/where';
import { type FlatKernel, mapTiles } from '../strided/tiles';
import { broadcastShapes } from '../strided/view';
import type { Operator } from '../types';
import { isAsLabelled, isTruth, type Kernel, type TensorView } from './kernel';

type Test = (operand: TensorView) => boolean;
/** The flat functions take any class of array that their test lets through. */
type Flat = (out: Uint8Array, ...inputs: Uint8Array[]) => unknown;

const always: Test = () => true;

function unary(suits: Test, flat: Flat): Kernel {
  return ({ x: model }) =>
    suits(model)
      ? { shape: model.shape, dtype: 'bool', fill: (out, { x }) => (flat as FlatKernel)(out.data, x.data) }
      : undefined;
}

function binary(suits: Test, dtype: DataType, flat: Flat): Kernel {
  return ({ a: left, b: right }) => {
    const shape = broadcastShapes([left.shape, right.shape]);
    if (!shape || left.dtype !== right.dtype || !suits(left) || !suits(right)) return undefined;
    return { shape, dtype, fill: (out, { a, b }) => mapTiles(out, [a, b], flat as FlatKernel) };
  };
}

function comparison(op: Operator): Kernel {
  const ofTensors = binary(isAsLabelled, 'bool', (out, a, b) => compare(a, op, b, { out }));
  return (inputs, attrs, host) =>
    inputs.b.shape.length > 0
      ? ofTensors(inputs, attrs, host)
      : {
          shape: inputs.a.shape,
          dtype: 'bool',
          fill: (out, { a, b }) => compare(a.data, op, b.data[0], { out: out.data as Uint8Array }),
        };
}

const select: Kernel = ({ condition: mask, t: ifSet, e: ifClear }) => {
  const { length } = mask.data;
  if (ifSet.dtype !== ifClear.dtype || ![ifSet, ifClear].every((x) => isAsLabelled(x) && x.data.length === length))
    return undefined;
  if ((mask.shape.length === 1 && ifSet.shape[0] !== length) || !isTruth(mask)) return undefined;
  return {
    shape: ifSet.shape,
    dtype: ifSet.dtype,
    fill: (out, { condition, t, e }) => where(condition.data as Uint8Array, t.data, e.data, { out: out.data }),
  };
};

const isInt32: Test = (x) => x.dtype === 'int32' && isAsLabelled(x);

export const logicKernels: Record<string, Kernel> = {
  Select: select,
  Less: comparison('<'),
  LessEqual: comparison('<='),
  Greater: comparison('>'),
  GreaterEqual: comparison('>='),
  Equal: comparison('=='),
  NotEqual: comparison('!='),
  LogicalAnd: binary(isTruth, 'bool', (out, a, b) => logicalAnd(a, b, { out })),
  LogicalOr: binary(isTruth, 'bool', (out, a, b) => logicalOr(a, b, { out })),
  LogicalNot: unary(isTruth, (out, x) => compare(x, '==', 0, { out })),
  IsNan: unary(always, (out, x) => areNaN(x, { out })),
  IsInf: unary(always, (out, x) => isInf(x, { out })),
  IsFinite: unary(always, (out, x) => areFinite(x, { out })),
  BitwiseAnd: binary(isInt32, 'int32', (out, a, b) => bitwiseAnd(a, b, { out })),
};
