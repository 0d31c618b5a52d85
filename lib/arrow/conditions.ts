// A test of values, applied to the rows of a vector. A dictionary is tested once, and its answers are looked up.

import type { Bool, Data, Vector } from 'apache-arrow';
import { lookUpIn } from '../kernels/internal/columnar';
import { A, B } from '../kernels/logic';
import type { Bitmask, TypedArray } from '../types';
import { Arena } from './layout/arena';
import { bothValid, combine, constantBits, joinBits, type Validity } from './layout/bits';
import { buildBools } from './layout/build';
import { validityOf } from './layout/chunks';
import { areShared, standInsFor } from './layout/deltas';
import { arrow } from './layout/library';
import { asUint32 } from './layout/selection';
import { boolBeside, filledChunks, indicesOf, vectorOrEmpty } from './vectors';

/** Answers for every row of a chunk that is no dictionary. Those for its nulls can be anything. */
export type Test = (data: Data, out: Bitmask) => void;

export const never: Test = (_, out) => combine(0, out, out, out);

/** `table` is a formula over A and B. */
export function joinTests(table: number, a: Test, b: Test): Test {
  return (data, out) => {
    const second = constantBits(data.length, false);
    a(data, out);
    b(data, second);
    combine(table, out, second, out);
  };
}

interface Answers {
  readonly values: Bitmask;
  readonly validity: Validity;
}

function lookUpOf(fn: string, dictionary: Vector, test: Test, arena: Arena): (indices: TypedArray) => Answers {
  const parts = answersFor(fn, dictionary, test, new Arena(dictionary.data.length));
  const lookUp = (masks: Bitmask[]): ((indices: TypedArray) => Bitmask) => {
    const fill = lookUpIn(joinBits(masks));
    return (indices) => {
      const out = arena.mask(indices.length);
      fill(indices, out);
      return out;
    };
  };
  const valuesAt = lookUp(parts.map(({ values }) => values));
  const validityAt = parts.some(({ validity }) => validity)
    ? lookUp(parts.map(({ values, validity }) => validity ?? constantBits(values.length, true)))
    : undefined;
  return (indices) => ({ values: valuesAt(indices), validity: validityAt?.(indices) });
}

/** For each chunk that has rows. */
function answersFor(fn: string, vector: Vector, test: Test, arena: Arena): Answers[] {
  const chunks = filledChunks(vector.data);
  if (!arrow.DataType.isDictionary(vector.type))
    return chunks.map((chunk) => {
      const values = arena.mask(chunk.length);
      test(chunk, values);
      return { values, validity: validityOf(chunk) };
    });

  const indices = chunks.map((chunk) => indicesOf(fn, chunk));
  const own = chunks.map((chunk) => chunk.dictionary as Vector);
  const standIns = areShared(own)
    ? own
    : standInsFor(
        own,
        indices.map((rows, i) => ({ chunks: i, rows: asUint32(rows) })),
      );
  const lookUps = new Map(Array.from(new Set(standIns), (standIn) => [standIn, lookUpOf(fn, standIn, test, arena)]));
  return chunks.map((chunk, i) => {
    const { values, validity } = (lookUps.get(standIns[i]) as ReturnType<typeof lookUpOf>)(indices[i]);
    return { values, validity: bothValid(validityOf(chunk), validity) };
  });
}

/** A null gets the answer `forNull`. */
export function testRows(fn: string, vector: Vector, test: Test, forNull: boolean | null = null): Vector<Bool> {
  const [bool, arena] = [boolBeside(vector), new Arena(vector.data.length)];
  const chunks = answersFor(fn, vector, test, arena).map(({ values, validity }) =>
    validity && forNull !== null
      ? buildBools(bool, combine(forNull ? A | ~B : A & B, values, validity, values), undefined)
      : buildBools(bool, values, validity, arena),
  );
  return vectorOrEmpty(bool, chunks);
}
