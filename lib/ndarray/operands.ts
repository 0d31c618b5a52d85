// Other libraries' ndarrays as checked views, and results in a form that all of them accept.

import { type CheckedArray, readArray, readSameType } from '../checks/arrays';
import { readMask } from '../checks/masks';
import { readInteger } from '../checks/options';
import { allocateLike } from '../elements/allocate';
import { type ClassName, viewAs } from '../elements/types';
import { rangeError, wrongKind } from '../errors';
import { overlapsItself } from '../strided/overlap';
import { broadcastShapes, extentOf, isSameList, rowMajor, sizeOf, type View } from '../strided/view';
import type { TypedArray } from '../types';

/** A view in the form of scijs's `ndarray` or of stdlib's. Strides count elements, and may be zero or negative. */
export interface NdArray<D = unknown> {
  readonly data: D;
  readonly shape: readonly number[];
  /** scijs's name. With neither this nor `strides`, the view is row-major. */
  readonly stride?: readonly number[];
  /** stdlib's name. */
  readonly strides?: readonly number[];
  readonly offset?: number;
}

/** A new row-major array. */
export interface Dense<D> {
  readonly data: D;
  readonly shape: number[];
  readonly stride: number[];
  /** As stdlib wants them: `[0]` without any axis. */
  readonly strides: number[];
  readonly offset: number;
}

type Wrapper = ArrayBufferView & { constructor: new (buffer: ArrayBufferLike) => unknown };

export interface Operand extends View {
  readonly checked: CheckedArray;
  /** What the caller gave as `data`, if that is one of stdlib's classes around a typed array. */
  readonly wrapper: Wrapper | undefined;
}

const WRAPPERS = new Map<unknown, { className: ClassName; components: number }>([
  ['BooleanArray', { className: 'Uint8Array', components: 1 }],
  ['Complex64Array', { className: 'Float32Array', components: 2 }],
  ['Complex128Array', { className: 'Float64Array', components: 2 }],
]);

const showShape = (shape: readonly number[]): string => `[${shape.join(', ')}]`;

function readIntegerList(fn: string, owner: string, key: string, list: unknown, min: number): number[] {
  if (!Array.isArray(list) && !ArrayBuffer.isView(list))
    throw wrongKind(fn, `${owner}.${key}`, 'an array of integers', list);
  const integers = [...(list as number[])];
  for (let axis = 0; axis < integers.length; axis++) {
    const value = integers[axis];
    if (!Number.isSafeInteger(value) || value < min) readInteger(fn, `${owner}.${key}[${axis}]`, value, min);
  }
  return integers;
}

function readData(fn: string, name: string, data: unknown, asMask: boolean): CheckedArray {
  const checked = readArray(fn, name, asMask && Array.isArray(data) ? readMask(fn, name, data).bytes : data);
  if (asMask && checked.type.width !== 1) throw wrongKind(fn, name, 'an array of bytes or a plain array', data);
  return checked;
}

export function readOperand(fn: string, name: string, value: unknown, asMask = false): Operand {
  if (typeof value !== 'object' || value === null || !('shape' in value))
    throw wrongKind(fn, name, 'an ndarray, as in { data, shape, stride, offset }', value);
  const given = value as NdArray<object | undefined>;
  const { data, stride: givenStrides = given.strides, offset = 0 } = given;
  const shape = readIntegerList(fn, name, 'shape', given.shape, 0);
  // Reversing an empty axis leaves an offset of -1.
  if (offset !== 0) readInteger(fn, `${name}.offset`, offset, sizeOf(shape) === 0 ? Number.MIN_SAFE_INTEGER : 0);

  const inside = ArrayBuffer.isView(data) ? undefined : WRAPPERS.get(data?.constructor?.name);
  const wrapper = inside && (data as Wrapper);
  const components = inside?.components ?? 1;
  const checked = readData(fn, `${name}.data`, inside ? viewAs(inside.className, data as Wrapper) : data, asMask);

  // stdlib gives an array without axes one stride all the same.
  const strides =
    givenStrides === undefined || shape.length === 0
      ? rowMajor(checked.array, shape).strides
      : readIntegerList(fn, name, 'stride', givenStrides, Number.MIN_SAFE_INTEGER);
  const operand = { data: checked.array, components, shape, strides, offset, checked, wrapper };
  const extent = extentOf(operand);
  const length = checked.length / components;
  if (strides.length !== shape.length || (sizeOf(shape) > 0 && (extent[0] < 0 || extent[1] >= length))) {
    const view = `shape ${showShape(shape)}, strides ${showShape(strides)} and offset ${offset}`;
    throw rangeError(fn, `${name} has ${view}, which do not fit the ${length} elements of its data`);
  }
  return operand;
}

export function requireSameType(fn: string, operand: Operand, model: Operand): void {
  const { name, type } = operand.checked;
  if (type !== model.checked.type) readSameType(fn, name, operand.data, model.checked);
  if (operand.components !== model.components)
    throw wrongKind(
      fn,
      name,
      `${model.components === 2 ? 'complex' : 'real'}, as ${model.checked.name} is`,
      operand.wrapper ?? operand.data,
    );
}

/** The shape that the operands broadcast to, which must be that of `out` if there is one. */
function resultShape(fn: string, inputs: Operand[], out?: Operand): number[] {
  const operands = out ? [...inputs, out] : inputs;
  if (operands.every(({ shape }) => isSameList(shape, operands[0].shape))) return [...operands[0].shape];
  const shape = broadcastShapes(operands.map((operand) => operand.shape));
  if (shape && (!out || isSameList(shape, out.shape))) return shape;
  const shapes = operands.map(({ checked, shape }) => `${checked.name.replace('.data', '')} ${showShape(shape)}`);
  throw rangeError(fn, `the shapes must broadcast${out ? ' to that of out' : ''}, but they are ${shapes.join(', ')}`);
}

/** `out` once checked, or else a new array like `model`: the view to fill, and what the caller gets. */
export function targetFor(
  fn: string,
  inputs: Operand[],
  out: Operand | undefined,
  model: Operand,
): { view: View; fresh?: Dense<unknown> } {
  const shape = resultShape(fn, inputs, out);
  if (out) {
    requireSameType(fn, out, model);
    if (sizeOf(shape) > 0 && overlapsItself(out)) {
      const problem = shape.some((size, axis) => size > 1 && out.strides[axis] === 0)
        ? 'be broadcast'
        : 'overlap itself';
      throw rangeError(
        fn,
        `out must not ${problem}, but it has shape ${showShape(shape)} and strides ${showShape(out.strides)}`,
      );
    }
    return { view: out };
  }
  const array: TypedArray = allocateLike(model.data, model.checked.className, sizeOf(shape) * model.components);
  const view = rowMajor(array, shape, model.components);
  const data = model.wrapper ? new model.wrapper.constructor(array.buffer) : array;
  const strides = shape.length === 0 ? [0] : [...view.strides];
  return { view, fresh: { data, shape, stride: [...view.strides], strides, offset: 0 } };
}
