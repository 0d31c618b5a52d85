// The arguments of one call of a kernel.

import type { Columns } from '../../../binding';
import { countGroups, readArray } from '../../checks/arrays';
import { type CheckedMask, isBitmask, readMask } from '../../checks/masks';
import { type Stored, storedIn } from '../../elements/stored';
import { classNameOf } from '../../elements/types';
import { rangeError, typeError, wrongKind, wrongValue } from '../../errors';
import type { Input } from '../../formula/lower/loads';
import type { Scalar } from '../../types';
import type { Parameter } from './parameters';

export type Kind = Stored | Exclude<Input, object>;

export interface Arguments {
  readonly items: number;
  readonly kinds: readonly Kind[];
  readonly columns: Columns;
  readonly scalars: readonly (Scalar | boolean)[];
}

/** A checked `Bitmask`, which no argument can pass for. */
class Bits {
  constructor(readonly mask: CheckedMask) {}
}

/** What each parameter is given, with a `Bitmask` already checked. This runs all of the caller's getters. */
export function unwrap(fn: string, parameters: readonly Parameter[], args: readonly unknown[]): unknown[] {
  return parameters.map(({ name, parameter, keys }) => {
    let value = args[parameter];
    for (const key of keys) {
      if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value))
        throw wrongKind(fn, `argument ${parameter + 1}`, `an object with the key ${key}`, value);
      value = (value as Record<string, unknown>)[key];
    }
    return classNameOf(value) === undefined && isBitmask(value) ? new Bits(readMask(fn, name, value)) : value;
  });
}

export function readArguments(fn: string, parameters: readonly Parameter[], values: readonly unknown[]): Arguments {
  const [kinds, columns, scalars]: [Kind[], Columns, (Scalar | boolean)[]] = [[], [], []];
  let [items, first] = [-1, ''];
  for (let i = 0; i < values.length; i++) {
    const [{ name, size, components }, value] = [parameters[i], values[i]];
    const kind = typeof value;
    if (components === undefined && (kind === 'number' || kind === 'boolean' || kind === 'bigint')) {
      if (typeof value === 'bigint' && (value < -(2n ** 63n) || value >= 2n ** 64n))
        throw wrongValue(fn, name, 'within 64 bits', value);
      kinds.push(kind);
      scalars.push(value as Scalar | boolean);
      continue;
    }

    let count: number;
    if (value instanceof Bits && components === undefined) {
      count = value.mask.length;
      kinds.push('bits');
      columns.push(value.mask.bytes, -value.mask.offset);
    } else {
      const data = readArray(fn, name, value);
      count = countGroups(fn, data, size, 'components');
      kinds.push(storedIn(data.className, data.type));
      columns.push(data.array, size * data.type.width);
    }
    if (items < 0) [items, first] = [count, name];
    if (count !== items)
      throw rangeError(fn, `${name} has ${count} ${count === 1 ? 'item' : 'items'}, but ${first} has ${items}`);
  }
  if (items < 0)
    throw typeError(fn, 'at least one argument that the formula names must be an array, but all are scalars');
  return { items, kinds, columns, scalars };
}

export function inputsOf(parameters: readonly Parameter[], kinds: readonly Kind[]): Input[] {
  return kinds.map((kind, i) => (typeof kind === 'string' ? kind : { type: kind, components: parameters[i].size }));
}
