// A vector's rows, reduced to a scalar, or to a row for each group. Nulls are skipped, and a reduction of none is null.

import type { Bool, DataType, Decimal, Float64, Vector } from 'apache-arrow';
import { readOptions, refuseOptions } from '../checks/options';
import { typeError } from '../errors';
import { IDENTITY } from '../formula/formula';
import { countTrue as countBits } from '../kernels/count';
import { definitionOf } from '../kernels/vectorize/definition';
import { KINDS, type ReductionName } from '../reduce/kinds';
import type { Mask, Scalar } from '../types';
import { type Family, familyOf } from './families';
import { Planner } from './formula/batches';
import { operandOf } from './formula/operands';
import { OPTIONS, type Options, reduce as reduceFormula } from './formula/reduce';
import type { Grouping } from './group-by';
import { build, vectorOf } from './layout/build';
import { truthOf, validityOf, valuesOf } from './layout/chunks';
import { valueTypeOf } from './layout/types';
import { takeRows } from './rows';
import { filledChunks, readCondition, readVector } from './vectors';

/** The options of a reduction. */
export interface ArrowReduceOptions {
  /** Only the rows for which this is true count. */
  readonly mask?: Vector<Bool> | Mask | undefined;
  /** Skips NaN too. Otherwise one NaN makes the result NaN. */
  readonly skipNaN?: boolean | undefined;
}

/** The options of a reduction by groups, which gives null for a group in which no row counted. */
export interface ArrowGroupOptions extends ArrowReduceOptions {
  readonly by: Grouping;
}

/** Either of the two. */
export type OptionsBy<By extends Grouping | undefined> = ArrowReduceOptions & { readonly by?: By };

/** What a reduction gives: `Grouped` with the option `by`, and otherwise `One`, or null if no row is left. */
export type ResultBy<By, Grouped, One> = By extends Grouping ? Grouped : One | null;

/** A bigint for types of 64 bits. */
type Total<T extends DataType> = 0 extends 1 & T
  ? Scalar
  : [Extract<T['TValue'], bigint>] extends [never]
    ? number
    : T['TValue'] & Scalar;

type Extreme<T extends DataType> = 0 extends 1 & T ? T['TValue'] : T extends Decimal ? number : T['TValue'];

const ADDABLE: Family[] = ['null', 'bool', 'number', 'duration'];
const ORDERED: Family[] = [...ADDABLE, 'instant', 'time'];
const planner = new Planner(definitionOf(IDENTITY));

/** Each group's extreme in the vector's own type, which a double could not keep. */
function takeExtremes(name: ReductionName, vector: Vector, options: Options): Vector {
  const where = KINDS[name].ending === 'least' ? 'argmin' : 'argmax';
  return takeRows(name, vector, reduceFormula(where, planner, [operandOf(name, 'vector', vector)], options, name));
}

function reduce(name: ReductionName, vector: Vector, options: Options | undefined): unknown {
  const given = readOptions(name, options, OPTIONS);
  const type = valueTypeOf(readVector(name, 'vector', vector).type);
  const [family, isExtreme] = [familyOf(type), KINDS[name].gives === 'value'];
  if (!(isExtreme ? ORDERED : ADDABLE).includes(family))
    throw typeError(
      name,
      `vector must be of numbers, booleans or ${isExtreme ? 'times' : 'durations'}, but it is of type ${type}`,
    );
  if (given.by !== undefined && isExtreme && family !== 'number') return takeExtremes(name, vector, given);
  const result = reduceFormula(name, planner, [operandOf(name, 'vector', vector)], given);
  if (given.by !== undefined && family === 'duration' && !KINDS[name].divides) {
    const [sums] = (result as Vector).data;
    return vectorOf([build(type, sums.length, validityOf(sums), { values: valuesOf(sums) })]);
  }
  return isExtreme && family === 'bool' && result !== null ? result === 1 : result;
}

/** As pyarrow's `sum`. Integers add exactly. A sum of 64-bit ones is a bigint that never wraps, or by groups has their type. */
export function sum<T extends DataType, By extends Grouping | undefined = undefined>(
  vector: Vector<T>,
  options?: OptionsBy<By>,
): ResultBy<By, Vector<Total<T> extends number ? Float64 : T>, Total<T>>;
export function sum(vector: Vector, options?: Options): unknown {
  return reduce('sum', vector, options);
}

/** As pyarrow's `mean`. */
export function mean<By extends Grouping | undefined = undefined>(
  vector: Vector,
  options?: OptionsBy<By>,
): ResultBy<By, Vector<Float64>, number>;
export function mean(vector: Vector, options?: Options): unknown {
  return reduce('mean', vector, options);
}

/**
 * The least value, in the form that `vector.get` gives, or for a decimal its nearest double. -0 is below 0. By groups, numbers come as `Float64`, but 64-bit
 * integers and all else in their own type.
 */
export function min<T extends DataType, By extends Grouping | undefined = undefined>(
  vector: Vector<T>,
  options?: OptionsBy<By>,
): ResultBy<By, Vector, Extreme<T>>;
export function min(vector: Vector, options?: Options): unknown {
  return reduce('min', vector, options);
}

/** The greatest value, in the forms of `min`. */
export function max<T extends DataType, By extends Grouping | undefined = undefined>(
  vector: Vector<T>,
  options?: OptionsBy<By>,
): ResultBy<By, Vector, Extreme<T>>;
export function max(vector: Vector, options?: Options): unknown {
  return reduce('max', vector, options);
}

/** How many rows are true. A null is not. */
export function countTrue(condition: Vector<Bool> | Mask): number;
export function countTrue(condition: unknown, options?: unknown): number {
  refuseOptions('countTrue', options);
  const chunks = filledChunks(readCondition('countTrue', 'condition', condition).data);
  return chunks.reduce((count, chunk) => count + countBits(truthOf(chunk)), 0);
}
