import type { DataType, Float, Int, Vector } from 'apache-arrow';
import { readOptions } from '../checks/options';
import { readStoreOptions, readStoring, readType } from '../checks/stored';
import { typeError } from '../errors';
import { type ConvertOptions, conversionBy } from '../kernels/convert';
import { definitionOf } from '../kernels/vectorize/definition';
import { familyOf } from './families';
import { Planner } from './formula/batches';
import { operandOf } from './formula/operands';
import { type ArrowTypeName, type ArrowTypeOf, arrowTypeOf } from './formula/results';
import { store } from './formula/store';
import { arrow } from './layout/library';
import { valueTypeOf } from './layout/types';
import { readVector } from './vectors';

/** The options of {@link convert}. */
export type ArrowConvertOptions = Omit<ConvertOptions<never>, 'from' | 'out'>;

const OPTIONS = ['scale', 'offset', 'rounding', 'saturate'];
const planners = new Map<string, Planner>();

/**
 * Stores each `value * scale + offset` in `type`, as the flat `convert` does. Nulls stay.
 *
 * It converts among numbers, and from decimals to floats.
 *
 * @example
 * convert(orders.getChild('price')!, 'float64');
 */
export function convert<T extends ArrowTypeName | Int | Float>(
  vector: Vector,
  type: T,
  options?: ArrowConvertOptions,
): Vector<T extends ArrowTypeName ? ArrowTypeOf<T> : Extract<T, DataType>>;
export function convert(vector: Vector, type: ArrowTypeName | DataType, options?: ArrowConvertOptions): Vector {
  const fn = 'convert';
  const { scale, offset, rounding, saturate } = readOptions(fn, options, OPTIONS);
  const named = readType(fn, 'type', (type as DataType)?.typeId === undefined ? type : `${type}`.toLowerCase());
  arrowTypeOf(fn, arrow, named);
  const storeOptions = readStoreOptions(fn, rounding, saturate);
  readStoring(fn, named, storeOptions);
  const from = valueTypeOf(readVector(fn, 'vector', vector).type);
  if (arrow.DataType.isDecimal(from) ? named.kind !== 'float' : !['null', 'bool', 'number'].includes(familyOf(from)))
    throw typeError(
      fn,
      `it converts among numbers, and from decimals to floats, but not from ${from} to ${named.name}`,
    );

  const { steps, formula, scalars } = conversionBy(scale, offset);
  const key = `${named.name} ${steps} ${rounding} ${storeOptions.saturate}`;
  const planner = planners.get(key) ?? new Planner({ ...definitionOf(formula), named, storeOptions });
  planners.set(key, planner);
  const operands = [vector, ...scalars].map((value) => operandOf(fn, 'vector', value));
  return store(planner.jobFor(fn, operands, 'value'));
}
