// What a call gives each of a formula's sources.

import type { Vector } from 'apache-arrow';
import { typeError, wrongKind } from '../../errors';
import { LITERAL, type Source } from '../../formula/formula';
import { kindOfScalar } from '../../kernels/vectorize/arguments';
import { isDate } from '../../kinds';
import type { Scalar } from '../../types';
import { familyOf } from '../families';
import { arrow } from '../layout/library';
import { valueTypeOf } from '../layout/types';
import { isTable, isVector, readVector, requireOneType } from '../vectors';

export interface Operand {
  readonly name: string;
  readonly value: Vector | Scalar | boolean | string | null;
  /** Tells those that need different programs apart. */
  readonly kind: string;
  readonly isText: boolean;
  /** The structs that it is a field of, whose nulls are its own. */
  readonly parents: readonly Vector[];
}

export function operandOf(fn: string, name: string, given: unknown, parents: readonly Vector[] = []): Operand {
  if (isVector(given)) {
    requireOneType(fn, name, readVector(fn, name, given).type, given.data);
    const type = valueTypeOf(given.type);
    const kind = `${type} ${(type as { bitWidth?: number }).bitWidth}`;
    return { name, value: given, kind, isText: familyOf(type) === 'text', parents };
  }
  const value = (isDate(given) ? given.getTime() : given) as Operand['value'];
  const kind = value === null ? 'null' : typeof value === 'string' ? 'string' : kindOfScalar(fn, name, value);
  if (kind) return { name, value, kind, isText: kind === 'string', parents };
  if (isTable(given)) throw typeError(fn, `${name} is a table; name its columns, as in ({ price }) => 2 * price`);
  throw wrongKind(fn, name, 'an Arrow Vector or a scalar', given);
}

function fieldOf(fn: string, owner: string, value: unknown, key: string): unknown {
  const isStruct = isVector(value) && arrow.DataType.isStruct(value.type);
  const fields = isTable(value) ? value.schema.fields : isStruct ? value.type.children : undefined;
  if (!fields) {
    if (typeof value === 'object' && value !== null && !isVector(value)) return Reflect.get(value, key);
    throw wrongKind(fn, owner, `a table, a vector of structs or an object, with the key ${key}`, value);
  }
  const names = (fields as { name: string }[]).map(({ name }) => name);
  const index = names.indexOf(key);
  if (index < 0) throw typeError(fn, `${owner} has no column ${key}; its columns are ${names.join(', ')}`);
  if (names.lastIndexOf(key) !== index) throw typeError(fn, `${owner} has several columns ${key}; select one of them`);
  return (value as Vector).getChildAt(index);
}

export function readOperand(fn: string, { name, parameter, keys }: Source, args: readonly unknown[]): Operand {
  if (parameter === LITERAL) return operandOf(fn, name, keys[0]);
  const parents: Vector[] = [];
  let value = args[parameter];
  for (const [i, key] of keys.entries()) {
    if (isVector(value)) parents.push(value);
    value = fieldOf(fn, keys[i - 1] ?? `argument ${parameter + 1}`, value, key);
  }
  return operandOf(fn, name, value, parents);
}
