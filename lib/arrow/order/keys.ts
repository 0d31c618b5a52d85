// The columns that a table is grouped or sorted by.

import type { RecordBatch, Table, Vector } from 'apache-arrow';
import { requirePositions } from '../../checks/arrays';
import { rangeError, typeError, wrongKind } from '../../errors';
import { admit } from '../layout/library';
import { layoutOf, valueTypeOf } from '../layout/types';
import { columnIndex, requireOneType } from '../vectors';

export function requireKey(fn: string, name: string, vector: Vector): Vector {
  const type = valueTypeOf(vector.type);
  if (!['null', 'bits', 'fixed', 'bytes', 'views'].includes(layoutOf(type)))
    throw typeError(fn, `${name} cannot be a key, since it is of the nested type ${type}`);
  requireOneType(fn, name, vector.type, vector.data);
  requirePositions(fn, { name, length: vector.length });
  return vector;
}

export function readKeyList(fn: string, name: string, list: unknown, example: string): unknown[] {
  if (!Array.isArray(list)) throw wrongKind(fn, name, `a list, as in ${example}`, list);
  if (list.length === 0) throw rangeError(fn, `${name} must name at least one column, but it is empty`);
  return [...list];
}

/** The column's place in the table, and its rows. */
export function readKey(fn: string, table: Table | RecordBatch, argument: string, name: unknown): [number, Vector] {
  if (typeof name !== 'string') throw wrongKind(fn, argument, 'the name of a column', name);
  admit(fn, 'the table', table);
  const index = columnIndex(fn, 'the table', table.schema.fields, name);
  return [index, requireKey(fn, `the column ${name}`, table.getChildAt(index) as Vector)];
}
