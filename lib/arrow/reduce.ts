// A vector's rows, reduced to a scalar. Nulls are skipped, and a reduction of none is null.

import type { Bool, DataType, Vector } from 'apache-arrow';
import { readKnownOptions } from '../checks/options';
import { typeError } from '../errors';
import { IDENTITY } from '../formula/formula';
import { countTrue as countBits } from '../kernels/count';
import { REDUCE_OPTIONS } from '../kernels/internal/reduction';
import { definitionOf } from '../kernels/vectorize/definition';
import type { Mask, Scalar } from '../types';
import { type Family, familyOf } from './families';
import { operandOf } from './formula/operands';
import { Runner } from './formula/runner';
import { truthOf } from './layout/chunks';
import { arrow } from './layout/library';
import { valueTypeOf } from './layout/types';
import { filledChunks, readCondition, readVector } from './vectors';

/** The options of a reduction. */
export interface ArrowReduceOptions {
  /** Only the rows for which this is true count. */
  readonly mask?: Vector<Bool> | Mask | undefined;
  /** Skips NaN too. Otherwise one NaN makes the result NaN. */
  readonly skipNaN?: boolean | undefined;
}

/** A bigint for types of 64 bits. */
type Total<T extends DataType> = 0 extends 1 & T
  ? Scalar
  : [Extract<T['TValue'], bigint>] extends [never]
    ? number
    : T['TValue'] & Scalar;

const ADDABLE: Family[] = ['null', 'bool', 'number', 'duration'];
const ORDERED: Family[] = [...ADDABLE, 'instant', 'time'];
const runner = new Runner(definitionOf(IDENTITY));

function reduce(
  name: 'sum' | 'mean' | 'min' | 'max',
  vector: Vector,
  options: ArrowReduceOptions | undefined,
): Scalar | boolean | null {
  const given = readKnownOptions(name, options, REDUCE_OPTIONS);
  const type = valueTypeOf(readVector(name, 'vector', vector).type);
  const [family, isExtreme] = [familyOf(type), name === 'min' || name === 'max'];
  if (!(isExtreme ? ORDERED : ADDABLE).includes(family)) {
    const remedy = arrow.DataType.isDecimal(type) ? "; convert it to 'float64' first" : '';
    throw typeError(
      name,
      `vector must be of numbers, booleans or ${isExtreme ? 'times' : 'durations'}, but it is of type ${type}${remedy}`,
    );
  }
  const result = runner.reduce(name, [operandOf(name, 'vector', vector)], given);
  return isExtreme && family === 'bool' && result !== null ? result === 1 : result;
}

/** As pyarrow's `sum`. Integers add exactly, and a sum of 64-bit ones is a bigint that never wraps. */
export function sum<T extends DataType>(vector: Vector<T>, options?: ArrowReduceOptions): Total<T> | null {
  return reduce('sum', vector, options) as never;
}

/** As pyarrow's `mean`. */
export function mean(vector: Vector, options?: ArrowReduceOptions): number | null {
  return reduce('mean', vector, options) as never;
}

/** The least value, in the form that `vector.get` gives. -0 is below 0. */
export function min<T extends DataType>(vector: Vector<T>, options?: ArrowReduceOptions): T['TValue'] | null {
  return reduce('min', vector, options);
}

/** The greatest value, in the form that `vector.get` gives. */
export function max<T extends DataType>(vector: Vector<T>, options?: ArrowReduceOptions): T['TValue'] | null {
  return reduce('max', vector, options);
}

/** How many rows are true. A null is not. */
export function countTrue(condition: Vector<Bool> | Mask): number {
  const chunks = filledChunks(readCondition('countTrue', 'condition', condition).data);
  return chunks.reduce((count, chunk) => count + countBits(truthOf(chunk)), 0);
}
