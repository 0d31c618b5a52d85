// Vectors as operands.

import type { Bool, Data, DataType, Vector } from 'apache-arrow';
import { requireSameLength } from '../checks/arrays';
import { typeError, wrongKind } from '../errors';
import type { IntegerArray } from '../types';
import { nulls, vectorOf } from './layout/build';
import { validityOf, valuesOf } from './layout/chunks';
import { startsOf } from './layout/deltas';
import { gather, unpadded } from './layout/gather';
import { admit, arrow, libraryOf } from './layout/library';
import { byIndices, checkIndices } from './layout/selection';
import { isSameType } from './layout/types';

/** Arrow's name for the class of an object, which unlike `instanceof` holds for every copy of the library. */
export function tagOf(value: unknown): string {
  return String((value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag]);
}

export function isVector(value: unknown): value is Vector {
  return /Vector<.*>$/s.test(tagOf(value));
}

export function readVector(fn: string, name: string, value: unknown): Vector {
  if (!isVector(value)) throw wrongKind(fn, name, 'an Arrow Vector', value);
  admit(fn, name, value.type, value.data[0]);
  return value;
}

export function readBools(fn: string, name: string, value: unknown): Vector<Bool> {
  const vector = readVector(fn, name, value);
  if (arrow.DataType.isBool(vector.type)) return vector;
  throw typeError(fn, `${name} must be of type Bool, but it is of type ${vector.type}`);
}

/** `Vector.concat` joins chunks of any types. Their buffers cannot be mixed. */
export function requireOneType(fn: string, name: string, type: DataType, chunks: readonly Data[]): void {
  const other = chunks.find((chunk) => !isSameType(chunk.type, type));
  if (other) throw typeError(fn, `${name} must have chunks of one type, but it has ${type} and ${other.type}`);
}

/** The type of a condition about `vector`. */
export function boolBeside(vector: Vector): Bool {
  return new (libraryOf(vector.type).Bool)();
}

/** A chunk of each operand, for each stretch of rows in which none changes chunk. */
export function alignChunks(fn: string, operands: Record<string, Vector>): Data[][] {
  const [first, ...others] = Object.entries(operands).map(([name, { length }]) => ({ name, length }));
  for (const other of others) requireSameLength(fn, other, first);
  const cursors = Object.values(operands).map(({ data }) => ({
    chunks: data.filter((chunk) => chunk.length > 0).map(unpadded),
    index: 0,
    used: 0,
  }));

  const stretches: Data[][] = [];
  while (cursors[0].index < cursors[0].chunks.length) {
    const rows = Math.min(...cursors.map(({ chunks, index, used }) => chunks[index].length - used));
    const pieces = cursors.map((cursor) => {
      const chunk = cursor.chunks[cursor.index];
      const piece = rows === chunk.length ? chunk : chunk.slice(cursor.used, rows);
      cursor.used = (cursor.used + rows) % chunk.length;
      if (cursor.used === 0) cursor.index++;
      return piece;
    });
    stretches.push(pieces);
  }
  return stretches;
}

export function vectorOrEmpty<T extends DataType>(type: T, chunks: Data<T>[]): Vector<T> {
  return vectorOf(chunks.length > 0 ? chunks : [nulls(type, 0)]);
}

/** Calls `compute` on each aligned stretch. The result is chunked that way. */
export function mapChunks<T extends DataType>(
  fn: string,
  type: T,
  operands: Record<string, Vector>,
  compute: (...chunks: Data[]) => Data<T>,
): Vector<T> {
  return vectorOrEmpty(
    type,
    alignChunks(fn, operands).map((chunks) => compute(...chunks)),
  );
}

/** Those of a dictionary-encoded chunk, once checked. */
export function indicesOf(fn: string, data: Data): Uint32Array {
  return checkIndices(fn, valuesOf(data) as IntegerArray, validityOf(data), (data.dictionary as Vector).length);
}

export function decoded(fn: string, data: Data): Data {
  if (!arrow.DataType.isDictionary(data.type)) return data;
  const dictionary = data.dictionary as Vector;
  const starts = new Uint32Array(startsOf(dictionary)).subarray(0, -1);
  return decoded(
    fn,
    gather(dictionary.type, ...byIndices(dictionary.data, indicesOf(fn, data), validityOf(data), starts)),
  );
}
