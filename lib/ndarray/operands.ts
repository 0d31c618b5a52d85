// Other libraries' ndarrays as checked views, and results in a form that all of them accept.

import { type CheckedArray, readArray, readSameType } from '../checks/arrays';
import { readMask } from '../checks/masks';
import { OUT, readInteger, readOptions } from '../checks/options';
import { allocateLike } from '../elements/allocate';
import { type ClassName, viewAs } from '../elements/types';
import { rangeError, typeError, wrongKind } from '../errors';
import { overlapsItself } from '../strided/overlap';
import { broadcastShapes, extentOf, isSameList, rowMajor, sizeOf, type View } from '../strided/view';
import type { OutOptions, TypedArray } from '../types';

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

/** The type of `out` if there is one, else a new array whose data is like `D`. */
export type NdResult<D, O> = O extends object ? O : Dense<D extends TypedArray ? ReturnType<D['slice']> : D>;

type Wrapper = ArrayBufferView & { constructor: new (buffer: ArrayBufferLike) => unknown };

export interface CheckedNdArray extends View {
  readonly checked: CheckedArray;
  /** What the caller gave as `data`, if that is one of stdlib's classes around a typed array. */
  readonly wrapper: Wrapper | undefined;
}

const WRAPPERS = new Map<unknown, { className: ClassName; components: number }>([
  ['BooleanArray', { className: 'Uint8Array', components: 1 }],
  ['Complex64Array', { className: 'Float32Array', components: 2 }],
  ['Complex128Array', { className: 'Float64Array', components: 2 }],
]);

export const showShape = (shape: readonly number[]): string => `[${shape.join(', ')}]`;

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

export function readOperand(fn: string, name: string, value: unknown, asMask = false): CheckedNdArray {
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

export const modelOf = (data: TypedArray): CheckedNdArray => readOperand('ndarray', 'the result', { data, shape: [0] });

export function readOut(
  fn: string,
  options: OutOptions<unknown> | undefined,
  known: readonly string[] = OUT,
): { out: unknown; given?: CheckedNdArray } {
  if ('shape' in Object(options))
    throw typeError(fn, 'options must be an object, but it is an ndarray; to write into it, pass { out }');
  const { out } = readOptions(fn, options, known);
  if ((out as { flags?: { READONLY?: boolean } } | undefined)?.flags?.READONLY)
    throw typeError(fn, 'out must be writable, but it is read-only');
  return out === undefined ? { out } : { out, given: readOperand(fn, 'out', out) };
}

export function requireReal(fn: string, operand: CheckedNdArray): CheckedNdArray {
  if (operand.components === 1) return operand;
  throw typeError(fn, `${operand.checked.name.replace('.data', '')} must be real, but it is complex`);
}

export function requireSameType(fn: string, operand: CheckedNdArray, model: CheckedNdArray): void {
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
export function resultShape(fn: string, inputs: readonly CheckedNdArray[], out?: CheckedNdArray): number[] {
  const operands = out ? [...inputs, out] : inputs;
  if (operands.every(({ shape }) => isSameList(shape, operands[0].shape))) return [...operands[0].shape];
  const shape = broadcastShapes(operands.map((operand) => operand.shape));
  if (shape && (!out || isSameList(shape, out.shape))) return shape;
  const shapes = operands.map(({ checked, shape }) => `${checked.name.replace('.data', '')} ${showShape(shape)}`);
  throw rangeError(fn, `the shapes must broadcast${out ? ' to that of out' : ''}, but they are ${shapes.join(', ')}`);
}

export function requireDistinctItems(fn: string, out: View): void {
  const { shape, strides } = out;
  if (sizeOf(shape) === 0 || !overlapsItself(out)) return;
  const problem = shape.some((size, axis) => size > 1 && strides[axis] === 0) ? 'be broadcast' : 'overlap itself';
  throw rangeError(
    fn,
    `out must not ${problem}, but it has shape ${showShape(shape)} and strides ${showShape(strides)}`,
  );
}

/** What the caller gets for a new row-major view. */
export function denseOf({ data, shape, strides }: View, wrapped: unknown = data): Dense<unknown> {
  return {
    data: wrapped,
    shape: [...shape],
    stride: [...strides],
    strides: shape.length === 0 ? [0] : [...strides],
    offset: 0,
  };
}

/** `out` once checked, or else a new array like `model`: the view to fill, and what the caller gets. */
export function targetFor(
  fn: string,
  inputs: CheckedNdArray[],
  out: CheckedNdArray | undefined,
  model: CheckedNdArray,
): { view: View; fresh?: Dense<unknown> } {
  const shape = resultShape(fn, inputs, out);
  if (out) {
    requireSameType(fn, out, model);
    requireDistinctItems(fn, out);
    return { view: out };
  }
  const array: TypedArray = allocateLike(model.data, model.checked.className, sizeOf(shape) * model.components);
  const view = rowMajor(array, shape, model.components);
  return { view, fresh: denseOf(view, model.wrapper && new model.wrapper.constructor(array.buffer)) };
}
