import type { Bool, Data, Vector } from 'apache-arrow';
import { A, B, logicalNot, logicalOr } from '../kernels/logic';
import type { Bitmask } from '../types';
import { bothValid, combine } from './layout/bits';
import { buildBools } from './layout/build';
import { bitsOf, presenceOf, validityOf } from './layout/chunks';
import { boolBeside, mapChunks, readBools, readVector, vectorOrEmpty } from './vectors';

/** True where `vector` is null. As in pyarrow, NaN is a value, and so is a null inside a dictionary or a union. */
export function isNull(vector: Vector): Vector<Bool> {
  const type = boolBeside(readVector('isNull', 'vector', vector));
  const chunks = vector.data.filter((chunk) => chunk.length > 0);
  return vectorOrEmpty(
    type,
    chunks.map((chunk) => buildBools(type, logicalNot(presenceOf(chunk)), undefined)),
  );
}

function kleene(fn: 'and' | 'or', given: unknown[]): Vector<Bool> {
  // `conditions.reduce(and)` also passes an index and the array.
  const count =
    given.length === 4 && typeof given[2] === 'number' && Array.isArray(given[3]) ? 2 : Math.max(2, given.length);
  const names = Array.from({ length: count }, (_, i) => 'ab'[i] ?? `condition ${i + 1}`);
  const operands = Object.fromEntries(names.map((name, i) => [name, readBools(fn, name, given[i])]));
  const { type } = operands.a;
  // One value settles the answer whatever the other side is, even null: false for `and`, true for `or`.
  const settles = (data: Data): Bitmask => combine(fn === 'and' ? A & ~B : A & B, presenceOf(data), bitsOf(data));
  return mapChunks<Bool>(fn, type, operands, (...chunks) =>
    (chunks as Data<Bool>[]).reduce((left, right) => {
      const values = combine(fn === 'and' ? A & B : A | B, bitsOf(left), bitsOf(right));
      const known = bothValid(validityOf(left), validityOf(right));
      return buildBools(type, values, known && logicalOr(known, logicalOr(settles(left), settles(right))));
    }),
  );
}

/** `a AND b AND …` as in SQL, and as pyarrow's `and_kleene`: false and null is false. */
export function and(a: Vector<Bool>, b: Vector<Bool>, ...more: Vector<Bool>[]): Vector<Bool>;
export function and(a: Vector<Bool>, b: Vector<Bool>): Vector<Bool>;
export function and(...conditions: unknown[]): Vector<Bool> {
  return kleene('and', conditions);
}

/** `a OR b OR …` as in SQL, and as pyarrow's `or_kleene`: true or null is true. */
export function or(a: Vector<Bool>, b: Vector<Bool>, ...more: Vector<Bool>[]): Vector<Bool>;
export function or(a: Vector<Bool>, b: Vector<Bool>): Vector<Bool>;
export function or(...conditions: unknown[]): Vector<Bool> {
  return kleene('or', conditions);
}

/** `NOT a`, null where `a` is null. */
export function not(a: Vector<Bool>): Vector<Bool> {
  const { type } = readBools('not', 'a', a);
  return mapChunks('not', type, { a }, (data) => buildBools(type, logicalNot(bitsOf(data)), validityOf(data)));
}
