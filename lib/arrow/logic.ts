import type { Bool, Vector } from 'apache-arrow';
import { refuseOptions } from '../checks/options';
import { A, B, logicalNot } from '../kernels/logic';
import { bothValid, combine } from './layout/bits';
import { buildBools } from './layout/build';
import { bitsOf, presenceOf, validityOf } from './layout/chunks';
import { boolBeside, mapToBools, readBools, readVector, vectorOrEmpty } from './vectors';

/** True where `vector` is null. As in pyarrow, NaN is a value, and so is a null inside a dictionary or a union. */
export function isNull(vector: Vector): Vector<Bool>;
export function isNull(vector: Vector, options?: unknown): Vector<Bool> {
  refuseOptions('isNull', options);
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
  const [table, settling] = fn === 'and' ? [A & B, A & ~B] : [A | B, A & B];
  return mapToBools(fn, type, operands, (chunks, out) => {
    for (let i = 1; i < chunks.length; i++) combine(table, i === 1 ? bitsOf(chunks[0]) : out, bitsOf(chunks[i]), out);
    const allKnown = chunks.map(validityOf).reduce(bothValid);
    if (!allKnown) return undefined;
    // One value settles the answer whatever the others are, even null: false for `and`, true for `or`.
    const settled = chunks.map((data) => combine(settling, presenceOf(data), bitsOf(data)));
    return settled.reduce((known, next) => combine(A | B, known, next, next), allKnown);
  });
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
export function not(a: Vector<Bool>): Vector<Bool>;
export function not(a: Vector<Bool>, options?: unknown): Vector<Bool> {
  refuseOptions('not', options);
  const { type } = readBools('not', 'a', a);
  return mapToBools('not', type, { a }, ([data], out) => {
    logicalNot(bitsOf(data), { out });
    return validityOf(data);
  });
}
