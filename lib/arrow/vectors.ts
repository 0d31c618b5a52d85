// Vectors as operands.

import type { Bool, Data, DataType, RecordBatch, Table, Vector } from 'apache-arrow';
import { requireSameLength } from '../checks/arrays';
import { readMask } from '../checks/masks';
import { typeError, wrongKind } from '../errors';
import { newBitmask } from '../kernels/internal/results';
import { A, applyTable } from '../kernels/logic';
import { kindOf } from '../kinds';
import type { Bitmask, IntegerArray } from '../types';
import { Arena } from './layout/arena';
import type { Validity } from './layout/bits';
import { build, buildBools, nulls, vectorOf } from './layout/build';
import { isPadded, validityOf, valuesOf } from './layout/chunks';
import { startsOf } from './layout/deltas';
import { gather, unpadded } from './layout/gather';
import { admit, arrow, libraryOf } from './layout/library';
import { asUint32, byIndices, checkIndices } from './layout/selection';
import { isSameType } from './layout/types';

const { Type } = arrow;

/** By Arrow's name for the class, which unlike `instanceof` holds for every copy of the library. */
export function isVector(value: unknown): value is Vector {
  return /Vector<.*>$/s.test(kindOf(value));
}

/** A `Table` or a `RecordBatch`. */
export function isTable(value: unknown): value is Table | RecordBatch {
  return Boolean((value as Table | undefined)?.schema?.fields) && typeof (value as Table).getChildAt === 'function';
}

export function readVector(fn: string, name: string, value: unknown): Vector {
  if (!isVector(value)) throw wrongKind(fn, name, 'an Arrow Vector', value);
  admit(fn, name, value);
  return value;
}

export function columnIndex(fn: string, owner: string, fields: readonly { name: string }[], key: string): number {
  const names = fields.map(({ name }) => name);
  const index = names.indexOf(key);
  if (index < 0) throw typeError(fn, `${owner} has no column ${key}; its columns are ${names.join(', ')}`);
  if (names.lastIndexOf(key) !== index) throw typeError(fn, `${owner} has several columns ${key}; select one of them`);
  return index;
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

export function requireSameLengths(fn: string, operands: readonly (readonly [string, { length: number }])[]): void {
  const [first, ...others] = operands.map(([name, { length }]) => ({ name, length }));
  for (const other of others) requireSameLength(fn, other, first);
}

/** Those that have rows, with buffers as long as they are. */
export function filledChunks(chunks: readonly Data[]): readonly Data[] {
  const isSound = (chunk: Data): boolean => chunk.length > 0 && !isPadded(chunk);
  return chunks.every(isSound) ? chunks : chunks.filter((chunk) => chunk.length > 0).map(unpadded);
}

/** A chunk of each vector, for each batch of rows in which none changes chunk. They are of one length. */
export function batchesOf(vectors: readonly Pick<Vector, 'data'>[]): Data[][] {
  const batches: Data[][] = [];
  const [indices, used] = [vectors.map(() => 0), vectors.map(() => 0)];
  const lists = vectors.map(({ data }) => filledChunks(data));
  while (indices[0] < lists[0].length) {
    let rows = Infinity;
    for (let i = 0; i < lists.length; i++) rows = Math.min(rows, lists[i][indices[i]].length - used[i]);
    const batch: Data[] = new Array(lists.length);
    for (let i = 0; i < lists.length; i++) {
      const chunk = lists[i][indices[i]];
      batch[i] = rows === chunk.length ? chunk : chunk.slice(used[i], rows);
      used[i] = (used[i] + rows) % chunk.length;
      if (used[i] === 0) indices[i]++;
    }
    batches.push(batch);
  }
  return batches;
}

export function alignChunks(fn: string, operands: Record<string, Vector>): Data[][] {
  requireSameLengths(fn, Object.entries(operands));
  return batchesOf(Object.values(operands));
}

export function vectorOrEmpty<T extends DataType>(type: T, chunks: Data<T>[]): Vector<T> {
  return vectorOf(chunks.length > 0 ? chunks : [nulls(type, 0)]);
}

/** A condition that is chunked as the aligned batches are. `test` fills `out`, and returns where that is known. */
export function mapToBools(
  fn: string,
  type: Bool,
  operands: Record<string, Vector>,
  test: (chunks: Data[], out: Bitmask) => Validity,
): Vector<Bool> {
  const batches = alignChunks(fn, operands);
  const arena = new Arena(batches.length);
  const chunks = batches.map((batch) => {
    const out = arena.mask(batch[0].length);
    return buildBools(type, out, test(batch, out), arena);
  });
  return vectorOrEmpty(type, chunks);
}

/** A `Vector<Bool>` as it is, and any other mask as one chunk. */
export function readCondition(fn: string, name: string, condition: unknown): Pick<Vector, 'data' | 'length'> {
  if (isVector(condition)) return readBools(fn, name, condition);
  const mask = readMask(fn, name, condition);
  const { bits, length } = applyTable<Bitmask>(A, mask, mask, newBitmask(mask.length));
  return { data: [build(new arrow.Bool(), length, undefined, { values: bits })], length };
}

/** Those of a dictionary-encoded chunk, once checked. */
export function indicesOf(fn: string, data: Data): IntegerArray {
  return checkIndices(fn, valuesOf(data) as IntegerArray, validityOf(data), (data.dictionary as Vector).length);
}

export function decoded(fn: string, data: Data): Data {
  if (data.typeId !== Type.Dictionary) return data;
  const dictionary = data.dictionary as Vector;
  const starts = new Uint32Array(startsOf(dictionary)).subarray(0, -1);
  return decoded(
    fn,
    gather(dictionary.type, ...byIndices(dictionary.data, asUint32(indicesOf(fn, data)), validityOf(data), starts)),
  );
}
