import { alongside, readArray, readFirstArray, readIntegers, readLikeOrScalar } from '../checks/arrays';
import { OUT, readChoice, readOptions } from '../checks/options';
import { isScalar, readBitPattern } from '../checks/scalars';
import { addon } from '../host/addon';
import type { Beside, Leading, Like, Out, OutOptions, Result, Scalar, TypedArray } from '../types';
import { resultFor } from './internal/results';

const SELECT_OPTIONS = ['rule', 'out'];

const RULES = ['nonzero', 'msb'] as const;

/** The options of {@link select}. */
export interface SelectOptions<O> extends OutOptions<O> {
  /** When `c[i]` picks `b`: if it is `'nonzero'` (the default), or if its top bit is set (`'msb'`). */
  readonly rule?: (typeof RULES)[number] | undefined;
}

/**
 * `out[i] = c[i] ? b[i] : a[i]`: OpenCL's `select`, whose scalar overloads are the rule `'nonzero'` and
 * whose vector overloads are the rule `'msb'`.
 *
 * `c` is an integer array as wide as the data, or under `'msb'` a float array too. One of `a` and `b` may be a scalar.
 *
 * @example
 * select(delay, 0, delay, { rule: 'msb' }); // negative delays become 0
 */
export function select<T extends TypedArray, O extends Out<T> = undefined>(
  a: T,
  b: Like<T> | Scalar,
  c: TypedArray,
  options?: SelectOptions<O>,
): Result<T, O>;
export function select<A extends TypedArray | Scalar, T extends TypedArray, O extends Out<Leading<A, T>> = undefined>(
  a: A,
  b: Beside<A, T>,
  c: TypedArray,
  options?: SelectOptions<O>,
): Result<Leading<A, T>, O>;
export function select(a: unknown, b: unknown, c: TypedArray, options?: SelectOptions<unknown>): TypedArray {
  const { rule = 'nonzero', out } = readOptions('select', options, SELECT_OPTIONS);
  const byTopBit = RULES[readChoice('select', 'rule', rule, RULES)] === 'msb';
  const model = readFirstArray('select', a, b);
  const ifClear = readLikeOrScalar('select', 'a', a, model);
  const ifSet = readLikeOrScalar('select', 'b', b, model);
  const condition = alongside('select', (byTopBit ? readArray : readIntegers)('select', 'c', c), model);
  const result = resultFor('select', out, model);
  addon.select(model.length, model.type.width, byTopBit ? 1 : 0, result, ifClear, ifSet, condition);
  return result;
}

/**
 * `out[i] = (a[i] & ~c[i]) | (b[i] & c[i])`: OpenCL's `bitselect`. Floats are treated as their bits.
 *
 * `c` is any array as wide as the data, or one bit pattern. One of `a` and `b` may be a scalar.
 *
 * @example
 * bitselect(magnitude, sign, 0x80000000); // copysign on Float32Array
 */
export function bitselect<T extends TypedArray, O extends Out<T> = undefined>(
  a: T,
  b: Like<T> | Scalar,
  c: TypedArray | Scalar,
  options?: OutOptions<O>,
): Result<T, O>;
export function bitselect<
  A extends TypedArray | Scalar,
  T extends TypedArray,
  O extends Out<Leading<A, T>> = undefined,
>(a: A, b: Beside<A, T>, c: TypedArray | Scalar, options?: OutOptions<O>): Result<Leading<A, T>, O>;
export function bitselect(a: unknown, b: unknown, c: unknown, options?: OutOptions<unknown>): TypedArray {
  const { out } = readOptions('bitselect', options, OUT);
  const model = readFirstArray('bitselect', a, b);
  const ifClear = readLikeOrScalar('bitselect', 'a', a, model);
  const ifSet = readLikeOrScalar('bitselect', 'b', b, model);
  const mask = isScalar(c)
    ? readBitPattern('bitselect', 'c', c, model.type)
    : alongside('bitselect', readArray('bitselect', 'c', c), model);
  const result = resultFor('bitselect', out, model);
  addon.bitselect(model.length, model.type.width, result, ifClear, ifSet, mask);
  return result;
}
