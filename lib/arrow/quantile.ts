import type { Data, Decimal, Vector } from 'apache-arrow';
import { readArray } from '../checks/arrays';
import { readFlag, readOptions } from '../checks/options';
import { typeError } from '../errors';
import { filter } from '../kernels/filter';
import { type Quantiles, quantilesOf, readShares, type Shares } from '../kernels/order/quantile';
import { REDUCE_OPTIONS } from '../reduce/request';
import { doublesOf } from './decimals';
import { familyOf } from './families';
import { bothValid, joinBits } from './layout/bits';
import { truthOf } from './layout/chunks';
import { arrow } from './layout/library';
import { valueTypeOf } from './layout/types';
import { elementsOf, joinArrays, planesOf } from './order/columns';
import type { ArrowReduceOptions } from './reduce';
import { filledChunks, readCondition, readVector, requireOneType, requireSameLengths } from './vectors';

/** As pyarrow's `quantile`, interpolated linearly. It skips nulls, and is null if no row is left. */
export function quantile<Q extends number | Shares>(
  vector: Vector,
  q: Q,
  options?: ArrowReduceOptions,
): Quantiles<Q> | null;
export function quantile(
  vector: Vector,
  q: number | Shares,
  options?: ArrowReduceOptions,
): number | Float64Array | null {
  const fn = 'quantile';
  const { mask, skipNaN } = readOptions(fn, options, REDUCE_OPTIONS);
  const [shares, skipsNaN] = [readShares(q), readFlag(fn, 'skipNaN', skipNaN)];
  const type = valueTypeOf(readVector(fn, 'vector', vector).type);
  const isDecimal = arrow.DataType.isDecimal(type);
  if (!['null', 'number', 'duration'].includes(familyOf(type)))
    throw typeError(fn, `vector must be of numbers or durations, but it is of type ${type}`);
  requireOneType(fn, 'vector', vector.type, vector.data);
  const condition = mask === undefined ? undefined : readCondition(fn, 'mask', mask);
  if (condition)
    requireSameLengths(fn, [
      ['vector', vector],
      ['mask', condition],
    ]);
  if (vector.length === 0) return null;

  const { planes, validity } = planesOf(fn, vector, (_, chunks) => [
    joinArrays(chunks.map((chunk) => (isDecimal ? doublesOf(chunk as Data<Decimal>) : elementsOf(chunk)))),
  ]);
  const kept = bothValid(validity, condition && joinBits(filledChunks(condition.data).map(truthOf)));
  const entries = readArray(fn, 'vector', kept ? filter(planes[0], kept) : planes[0]);
  const results = quantilesOf(entries, shares, skipsNaN, kept !== undefined);
  return results ? (typeof q === 'number' ? results[0] : results) : null;
}
