// Vectors as operands.

import type { Bool, Data, DataType, Vector } from 'apache-arrow';
import { requireSameLength } from '../checks/arrays';
import { typeError, wrongKind } from '../errors';
import type { IntegerArray } from '../types';
import { concat } from './concat';
import { nulls, validityOf, valuesOf } from './data';
import { gather } from './gather';
import { arrow } from './library';
import { byCheckedIndices } from './selection';

export function isVector(value: unknown): value is Vector {
  return value instanceof arrow.Vector;
}

export function readVector(fn: string, name: string, value: unknown): Vector {
  if (isVector(value)) return value;
  throw wrongKind(fn, name, 'an Arrow Vector', value);
}

export function readBools(fn: string, name: string, value: unknown): Vector<Bool> {
  const vector = readVector(fn, name, value);
  if (arrow.DataType.isBool(vector.type)) return vector;
  throw typeError(fn, `${name} must be of type Bool, but it is of type ${vector.type}`);
}

/** Calls `compute` on each stretch of rows in which no operand changes chunk. The result is chunked that way. */
export function mapChunks<T extends DataType>(
  fn: string,
  type: T,
  operands: Record<string, Vector>,
  compute: (...chunks: Data[]) => Data<T>,
): Vector<T> {
  const [first, ...others] = Object.entries(operands).map(([name, { length }]) => ({ name, length }));
  for (const other of others) requireSameLength(fn, other, first);
  const cursors = Object.values(operands).map(({ data }) => ({
    chunks: data.filter((chunk) => chunk.length > 0),
    index: 0,
    used: 0,
  }));

  const results: Data<T>[] = [];
  while (cursors[0].index < cursors[0].chunks.length) {
    const rows = Math.min(...cursors.map(({ chunks, index, used }) => chunks[index].length - used));
    const pieces = cursors.map((cursor) => {
      const chunk = cursor.chunks[cursor.index];
      const piece = rows === chunk.length ? chunk : chunk.slice(cursor.used, rows);
      cursor.used = (cursor.used + rows) % chunk.length;
      if (cursor.used === 0) cursor.index++;
      return piece;
    });
    results.push(compute(...pieces));
  }
  return new arrow.Vector(results.length > 0 ? results : [nulls(type, 0)]);
}

/** The type of a column's values, behind any dictionary. */
export function valueTypeOf(type: DataType): DataType {
  return arrow.DataType.isDictionary(type) ? valueTypeOf(type.dictionary) : type;
}

export function dictionaryOf(data: Data): Data {
  const dictionary = data.dictionary as Vector;
  return concat(dictionary.type, dictionary.data);
}

/** For each row of a dictionary-encoded chunk, its row of `table`, which runs alongside the dictionary. */
export function lookUp<T extends DataType>(fn: string, data: Data, table: Data<T>): Data<T> {
  return gather(table, byCheckedIndices(fn, valuesOf(data) as IntegerArray, validityOf(data), table.length));
}

export function decoded(fn: string, data: Data): Data {
  return arrow.DataType.isDictionary(data.type) ? decoded(fn, lookUp(fn, data, dictionaryOf(data))) : data;
}
