// Reads the arguments that are the same for all items: outside values, tables, lists of components, and shapes.

import { readInteger } from '../../checks/options';
import { readValues, type Values } from '../../checks/stored';
import { STORED } from '../../elements/stored';
import { classNameOf } from '../../elements/types';
import { rangeError, show, typeError, wrongKind, wrongLength, wrongValue } from '../../errors';
import type { Along } from '../../formula/inputs';
import { MAX_AXES } from '../../host/enums';
import { BoundArgument } from '../../launch/bound';
import { convert } from '../convert';
import type { Parameter } from './parameters';

export const MAX_ITEMS = 2 ** 40;
/** Of the components that a formula reads from a plain array. */
const MAX_LIST = 1024;

const SIZE_NAMES = Array.from({ length: MAX_AXES }, (_, axis) => `shape[${axis}]`);

const noNumber = (fn: string, name: string, value: unknown): TypeError =>
  Array.isArray(value) || ArrayBuffer.isView(value)
    ? typeError(fn, `${name} must be a number, but it is a row; flatten the rows into one typed array`)
    : wrongKind(fn, name, 'a number', value);

function numbersIn(fn: string, name: string, values: readonly unknown[]): Float64Array {
  const numbers = new Float64Array(values.length);
  for (let i = 0; i < numbers.length; i++) {
    const value = values[i];
    if (typeof value !== 'number') throw noNumber(fn, `${name}[${i}]`, value);
    numbers[i] = value;
  }
  return numbers;
}

/** Lanes read no table of 24 bits, so that is copied too. */
export function tableOf(values: Values, along?: Along, isCopy = false): BoundArgument {
  if (values.type !== STORED.int24) return BoundArgument.table(values, along, isCopy);
  return BoundArgument.table(
    { ...values, array: convert(values.array, 'int32', { from: 'int24' }), type: STORED.int32 },
    along,
  );
}

function readTable(fn: string, { name, from }: Parameter, value: unknown): BoundArgument {
  if (!Array.isArray(value) && !classNameOf(value))
    throw wrongKind(fn, name, 'a table: a typed array, or an array of numbers', value);
  const isCopy = Array.isArray(value);
  return tableOf(
    isCopy ? readValues(fn, name, numbersIn(fn, name, value)) : readValues(fn, name, value, from),
    undefined,
    isCopy,
  );
}

function readShape(fn: string, { name, components }: Parameter, value: unknown): BoundArgument {
  const isList = Array.isArray(value) || classNameOf(value) !== undefined;
  if (!isList && typeof value !== 'number') throw wrongKind(fn, 'the first argument', 'a count or a shape', value);
  const given = (isList ? value : [value]) as ArrayLike<unknown>;
  if (given.length < 1 || given.length > MAX_AXES)
    throw wrongLength(fn, 'the shape', given.length, `it may have 1 to ${MAX_AXES}`);
  const sizes: number[] = [];
  for (let i = 0; i < given.length; i++) sizes.push(readInteger(fn, isList ? SIZE_NAMES[i] : 'count', given[i], 0));
  if (components === undefined && sizes.length > 1)
    throw typeError(
      fn,
      `${name} is one index, but the shape has ${sizes.length} axes; write a pattern, as in ([y, x]) => …`,
    );
  if (components !== undefined && components > sizes.length)
    throw rangeError(fn, `the formula reads ${components} indices, but the shape has ${sizes.length}`);
  const count = sizes.includes(0) ? 0 : sizes.reduce((product, size) => product * size);
  if (count > MAX_ITEMS) throw wrongValue(fn, 'the number of items', 'at most 2 ** 40', count);
  return BoundArgument.shape(sizes, count);
}

function readComponents(
  fn: string,
  { name, size, components = 0 }: Parameter,
  values: readonly unknown[],
): BoundArgument {
  if (values.length !== size)
    throw wrongLength(
      fn,
      name,
      values.length,
      `a plain array stands for one item, which has ${size} components; for several, pass a typed array`,
    );
  if (components > MAX_LIST)
    throw rangeError(fn, `a formula reads only the first ${MAX_LIST} components of a plain array`);
  return BoundArgument.list([...numbersIn(fn, name, values.slice(0, components))]);
}

/** `value` itself unless it is of these kinds. */
export function readBound(fn: string, parameter: Parameter, value: unknown): unknown {
  const { name, role, components } = parameter;
  if (value instanceof BoundArgument) return value;
  if (role === 'table') return readTable(fn, parameter, value);
  if (role === 'index') return readShape(fn, parameter, value);
  if (role === 'scalar' && !['number', 'bigint', 'boolean'].includes(typeof value))
    throw typeError(fn, `${name} must be a scalar, since the formula gives it no subscript, but it is ${show(value)}`);
  return components !== undefined && Array.isArray(value) ? readComponents(fn, parameter, value) : value;
}
