// What a call gives each of a formula's sources.

import type { Vector } from 'apache-arrow';
import { classNameOf } from '../../elements/types';
import { typeError, wrongKind } from '../../errors';
import { LITERAL, OUTSIDE } from '../../formula/formula';
import { kindOfScalar, valueFor } from '../../kernels/vectorize/arguments';
import { readBound } from '../../kernels/vectorize/bound';
import type { Parameter } from '../../kernels/vectorize/parameters';
import { isDate } from '../../kinds';
import { BoundArgument } from '../../launch/bound';
import type { Scalar, TypedArray } from '../../types';
import { familyOf } from '../families';
import { admit, arrow } from '../layout/library';
import { valueTypeOf } from '../layout/types';
import { columnIndex, filledChunks, isTable, isVector, readVector, requireOneType, vectorOrEmpty } from '../vectors';
import { hasNulls, itemsHaveNulls } from './columns';

export interface CheckedArgument {
  readonly name: string;
  readonly value: Vector | Scalar | boolean | string | null | BoundArgument | TypedArray;
  /** Tells those that need different programs apart. */
  readonly kind: string;
  readonly isText: boolean;
  /** Those that have nulls, of the vector and of the structs that it is a field of. */
  readonly nullables: readonly Nested[];
  readonly hasNullItems?: boolean;
}

/** A vector, and the number of keys that lead to it. */
interface Nested {
  readonly vector: Vector;
  readonly depth: number;
}

const kindOfBound = ({ input }: BoundArgument): string =>
  input.is === 'table' ? `table ${input.type.name} ${input.isFar}` : `${input.is} ${input.words}`;

/** `parents` are the structs that it is a field of, and `depth` counts its own keys. */
export function operandOf(
  fn: string,
  name: string,
  given: unknown,
  parents: readonly Nested[] = [],
  depth = 0,
): CheckedArgument {
  if (isVector(given)) {
    requireOneType(fn, name, readVector(fn, name, given).type, given.data);
    const type = valueTypeOf(given.type);
    const nullables = [...parents, { vector: given, depth }].filter(({ vector }) => hasNulls(vector));
    const hasNullItems = arrow.DataType.isFixedSizeList(type) && itemsHaveNulls(given);
    const kind = `${type} ${(type as { bitWidth?: number }).bitWidth} ${nullables.map((each) => each.depth).join('/')} ${hasNullItems}`;
    return { name, value: given, kind, isText: familyOf(type) === 'text', nullables, hasNullItems };
  }
  if (given instanceof BoundArgument)
    return { name, value: given, kind: kindOfBound(given), isText: false, nullables: [] };
  if (classNameOf(given)) return { name, value: given as TypedArray, kind: 'row', isText: false, nullables: [] };
  if (isDate(given)) return { name, value: given.getTime(), kind: 'date', isText: false, nullables: [] };
  const value = given as CheckedArgument['value'];
  const kind = value === null ? 'null' : typeof value === 'string' ? 'string' : kindOfScalar(fn, name, value);
  if (kind) return { name, value, kind, isText: kind === 'string', nullables: [] };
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
  admit(fn, owner, value as Vector);
  const index = columnIndex(fn, owner, fields, key);
  if (!isStruct) return (value as Vector).getChildAt(index);
  // Arrow gives no children to a struct that it makes up, as for a table without batches.
  const chunks = filledChunks(value.data).map(({ children }) => children[index]);
  return vectorOrEmpty(value.type.children[index].type, chunks);
}

export function readOperand(
  fn: string,
  source: Parameter,
  args: readonly unknown[],
  outside?: unknown,
): CheckedArgument {
  const { name, parameter, keys, role } = source;
  if (parameter === LITERAL) return operandOf(fn, name, keys[0]);
  if (parameter === OUTSIDE) {
    const given = valueFor(fn, source, args, outside);
    const isArrowScalar = role === 'scalar' && (given === null || typeof given === 'string' || isDate(given));
    return operandOf(fn, name, isArrowScalar ? given : readBound(fn, source, given));
  }
  const parents: Nested[] = [];
  let value = args[parameter];
  for (const [i, key] of keys.entries()) {
    if (isVector(value)) parents.push({ vector: value, depth: i });
    value = fieldOf(fn, keys[i - 1] ?? `argument ${parameter + 1}`, value, key);
  }
  if (role !== 'presence') return operandOf(fn, name, readBound(fn, source, value), parents, keys.length);
  const operand = operandOf(fn, name, isVector(value) || value === null ? value : true, parents, keys.length);
  return { ...operand, isText: false };
}
