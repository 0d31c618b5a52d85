// `where`, `compare` and `copy` on strided views, with NumPy's broadcasting.

import { readOperator } from '../checks/options';
import { isScalar, readElement } from '../checks/scalars';
import { compare as compareFlat } from '../kernels/compare';
import { where as whereFlat } from '../kernels/where';
import { copyView } from '../strided/copy';
import { mapTiles } from '../strided/tiles';
import { rowMajor, type View } from '../strided/view';
import type { Operator, OutOptions, Scalar, TypedArray } from '../types';
import {
  type CheckedNdArray,
  modelOf,
  type NdArray,
  type NdResult,
  readOperand,
  readOut,
  requireReal,
  requireSameType,
  targetFor,
} from './operands';

const [BYTES, DOUBLES, BIGINTS] = [Uint8Array, Float64Array, BigInt64Array].map((Class) => modelOf(new Class(0)));

function readOperandOrScalar(name: string, value: unknown): CheckedNdArray | Scalar {
  return isScalar(value) ? value : readOperand('where', name, value);
}

/** The flat kernel would give a scalar to the imaginary part as well. */
function asComplex(real: Scalar, model: CheckedNdArray): View {
  return rowMajor((model.checked.type.width === 4 ? Float32Array : Float64Array).of(Number(real), 0), [], 2);
}

/**
 * `out = mask ? x : y`, as NumPy's `where`. The data of `mask` is bytes or a plain array, and `x` and `y` may be scalars.
 *
 * @throws RangeError for shapes that do not broadcast, and for a view that leaves its data.
 */
export function where<D, O extends NdArray | undefined = undefined>(
  mask: NdArray,
  x: NdArray<D>,
  y: NdArray | Scalar,
  options?: OutOptions<O>,
): NdResult<D, O>;
export function where<D, O extends NdArray | undefined = undefined>(
  mask: NdArray,
  x: Scalar,
  y: NdArray<D>,
  options?: OutOptions<O>,
): NdResult<D, O>;
export function where<O extends NdArray | undefined = undefined>(
  mask: NdArray,
  x: number,
  y: number,
  options?: OutOptions<O>,
): NdResult<Float64Array, O>;
export function where<
  X extends NdArray | Scalar,
  Y extends NdArray | Scalar,
  O extends NdArray | undefined = undefined,
>(
  mask: NdArray,
  x: X,
  y: Y,
  options?: OutOptions<O>,
): NdResult<X extends NdArray<infer D> ? D : Y extends NdArray<infer D> ? D : BigInt64Array, O>;
export function where(mask: NdArray, x: unknown, y: unknown, options?: OutOptions<unknown>): unknown {
  const { out, given } = readOut('where', options);
  const condition = readOperand('where', 'mask', mask, true);
  const choices = [readOperandOrScalar('x', x), readOperandOrScalar('y', y)];
  const arrays = choices.filter((choice) => typeof choice === 'object');
  const model = arrays[0] ?? given ?? (typeof x === 'bigint' || typeof y === 'bigint' ? BIGINTS : DOUBLES);
  const { components } = model;
  const operands = choices.map((choice, i): View | Scalar => {
    if (isScalar(choice)) readElement('where', 'xy'[i], choice, model.checked.type);
    else requireSameType('where', choice, model);
    return isScalar(choice) && components === 2 ? asComplex(choice, model) : choice;
  });

  const { view, fresh } = targetFor('where', [condition, ...arrays], given, model);
  const views = operands.filter((operand) => typeof operand === 'object');
  mapTiles(view, [condition, ...views], (flat, truth, ...tiles) => {
    const [ifSet, ifClear] = operands.map((operand) => (isScalar(operand) ? operand : tiles.shift()));
    whereFlat(truth as Uint8Array, ifSet as TypedArray, ifClear as TypedArray, { components, out: flat });
  });
  return fresh ?? out;
}

/**
 * `out = a op b`, as bytes of 0 and 1, with the exactness of the flat `compare`. `b` may be a scalar.
 *
 * @throws RangeError for shapes that do not broadcast, and for a view that leaves its data.
 */
export function compare<O extends NdArray | undefined = undefined>(
  a: NdArray,
  op: Operator,
  b: NdArray | Scalar,
  options?: OutOptions<O>,
): NdResult<Uint8Array, O> {
  const { out, given } = readOut('compare', options);
  readOperator('compare', op);
  const left = requireReal('compare', readOperand('compare', 'a', a));
  const inputs = isScalar(b) ? [left] : [left, readOperand('compare', 'b', b)];
  if (inputs.length === 2) requireSameType('compare', inputs[1], left);
  const { view, fresh } = targetFor('compare', inputs, given, BYTES);
  mapTiles(view, inputs, (flat, first, second) => compareFlat(first, op, second ?? b, { out: flat as Uint8Array }));
  return (fresh ?? out) as NdResult<Uint8Array, O>;
}

/**
 * `out = x`: a row-major copy of any view, or with `out` an assignment, which broadcasts `x`.
 *
 * @example
 * copy(image.transpose(2, 0, 1)); // channels first
 */
export function copy<D, O extends NdArray | undefined = undefined>(
  x: NdArray<D>,
  options?: OutOptions<O>,
): NdResult<D, O> {
  const { out, given } = readOut('copy', options);
  const source = readOperand('copy', 'x', x);
  const { view, fresh } = targetFor('copy', [source], given, source);
  copyView(view, source);
  return (fresh ?? out) as NdResult<D, O>;
}
