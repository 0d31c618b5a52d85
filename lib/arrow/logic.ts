import type { Bool, Data, Vector } from 'apache-arrow';
import { A, B, logicalNot, logicalOr } from '../kernels/logic';
import type { Bitmask } from '../types';
import { bothValid, combine } from './bits';
import { bitsOf, buildBools, presenceOf, validityOf } from './data';
import { arrow } from './library';
import { mapChunks, readBools, readVector } from './vectors';

/** True where `vector` is null. As in pyarrow, NaN is a value, and so is a null inside a dictionary or a union. */
export function isNull(vector: Vector): Vector<Bool> {
  readVector('isNull', 'vector', vector);
  return mapChunks('isNull', new arrow.Bool(), { vector }, (data) =>
    buildBools(logicalNot(presenceOf(data)), undefined),
  );
}

/** One value settles the answer whatever the other side is, even null: false for `and`, true for `or`. */
function kleene(fn: 'and' | 'or', a: Vector<Bool>, b: Vector<Bool>): Vector<Bool> {
  const operands = { a: readBools(fn, 'a', a), b: readBools(fn, 'b', b) };
  return mapChunks(fn, new arrow.Bool(), operands, (left, right) => {
    const values = combine(fn === 'and' ? A & B : A | B, bitsOf(left), bitsOf(right));
    const known = bothValid(validityOf(left), validityOf(right));
    const settles = (data: Data): Bitmask => combine(fn === 'and' ? A & ~B : A & B, presenceOf(data), bitsOf(data));
    return buildBools(values, known && logicalOr(known, logicalOr(settles(left), settles(right))));
  });
}

/** `a AND b` as in SQL, and as pyarrow's `and_kleene`: false and null is false. */
export function and(a: Vector<Bool>, b: Vector<Bool>): Vector<Bool> {
  return kleene('and', a, b);
}

/** `a OR b` as in SQL, and as pyarrow's `or_kleene`: true or null is true. */
export function or(a: Vector<Bool>, b: Vector<Bool>): Vector<Bool> {
  return kleene('or', a, b);
}

/** `NOT a`, null where `a` is null. */
export function not(a: Vector<Bool>): Vector<Bool> {
  return mapChunks('not', new arrow.Bool(), { a: readBools('not', 'a', a) }, (data) =>
    buildBools(logicalNot(bitsOf(data)), validityOf(data)),
  );
}
