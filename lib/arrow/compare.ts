import type { Bool, Data, DataType, Vector } from 'apache-arrow';
import { readOperator, refuseOptions } from '../checks/options';
import { between as betweenFlat, compare as compareFlat } from '../kernels/compare';
import { compareStrings } from '../kernels/internal/columnar';
import { A, B } from '../kernels/logic';
import type { Bitmask, Operator, Scalar } from '../types';
import { compareNumbers, inTicks, numbersOf } from './compare-numbers';
import { joinTests, never, type Test, testRows } from './conditions';
import { familyOf, requireComparable, requireOneFamily, requireSuitable } from './families';
import { bothValid, combine, constantBits } from './layout/bits';
import { nulls } from './layout/build';
import { bitsOf, validityOf } from './layout/chunks';
import { layoutOf, valueTypeOf } from './layout/types';
import { stringsOf } from './layout/views';
import { and } from './logic';
import { isLoose, millisecondsOf } from './milliseconds';
import { type ArrowScalar, scalarChunk } from './scalars';
import { boolBeside, decoded, isVector, mapToBools, readVector, vectorOrEmpty } from './vectors';

const BOOL_TABLES = { '<': ~A & B, '<=': ~A | B, '>': A & ~B, '>=': A | ~B, '==': ~(A ^ B), '!=': A ^ B };

type PairTest = (left: Data, right: Data, out: Bitmask) => void;

function testOfVectors(fn: string, a: DataType, op: Operator, b: DataType): PairTest {
  const [family, other] = [familyOf(a), familyOf(b)];
  if (family === 'null' || other === 'null') return (left, _, out) => never(left, out);
  requireOneFamily(fn, a, b);
  if (family === 'bool') return (left, right, out) => combine(BOOL_TABLES[op], bitsOf(left), bitsOf(right), out);
  if (family === 'text' || family === 'binary')
    return (left, right, out) => compareStrings(stringsOf(left), op, stringsOf(right), false, out);
  return (left, right, out) => compareNumbers(left, op, right, out);
}

function testOfScalar(fn: string, name: string, type: DataType, op: Operator, scalar: unknown): Test {
  const family = familyOf(type);
  if (family === 'null') return never;
  requireSuitable(fn, name, scalar, type);
  if (family === 'bool')
    return (data, out) => combine(BOOL_TABLES[op], bitsOf(data), constantBits(data.length, scalar as boolean), out);
  if (family === 'text' || family === 'binary') {
    const text = stringsOf(scalarChunk(fn, name, scalar, type));
    return (data, out) => compareStrings(stringsOf(data), op, text, true, out);
  }
  if (isLoose(type, scalar)) return (data, out) => compareFlat(millisecondsOf(data), op, scalar, { out });
  const [relation, bound] = inTicks(fn, name, type, op, scalar as Scalar | Date);
  return (data, out) => compareFlat(numbersOf(data), relation, bound, { out });
}

/** `name` is what messages call `b`. */
export function compareAs(fn: string, name: string, a: Vector, op: Operator, b: unknown): Vector<Bool> {
  const [type, bool] = [valueTypeOf(a.type), boolBeside(a)];
  if (!isVector(b)) {
    requireComparable(fn, type);
    return b === null
      ? vectorOrEmpty(bool, [nulls(bool, a.length)])
      : testRows(fn, a, testOfScalar(fn, name, type, op, b));
  }
  const test = testOfVectors(fn, type, op, valueTypeOf(readVector(fn, name, b).type));
  return mapToBools(fn, bool, { [fn === 'compare' ? 'a' : 'vector']: a, [name]: b }, (chunks, out) => {
    const [left, right] = chunks.map((chunk) => decoded(fn, chunk));
    test(left, right, out);
    return bothValid(validityOf(left), validityOf(right));
  });
}

function testOfRange(type: DataType, low: unknown, high: unknown): Test {
  const [isAbove, isBelow] = [
    testOfScalar('between', 'low', type, '>=', low),
    testOfScalar('between', 'high', type, '<=', high),
  ];
  if (layoutOf(type) === 'fixed' && !isLoose(type, low) && !isLoose(type, high)) {
    const [, least] = inTicks('between', 'low', type, '>=', low as Scalar | Date);
    const [, most] = inTicks('between', 'high', type, '<=', high as Scalar | Date);
    return (data, out) => betweenFlat(numbersOf(data), least, most, { out });
  }
  return joinTests(A & B, isAbove, isBelow);
}

/**
 * `a op b`, null where either is null, as pyarrow's `less`, `equal` and their kin.
 *
 * It takes numbers, booleans, dates, times, timestamps, durations, strings, binary, and dictionaries of them.
 * Numbers compare exactly across types, and strings by code point.
 *
 * @throws TypeError for other types, and for two that do not compare.
 * @example
 * compare(flights.getChild('delay')!, '>', 60);
 */
export function compare(a: Vector, op: Operator, b: Vector | ArrowScalar): Vector<Bool>;
export function compare(a: Vector, op: Operator, b: unknown, options?: unknown): Vector<Bool> {
  refuseOptions('compare', options);
  return compareAs('compare', 'b', readVector('compare', 'a', a), readOperator('compare', op), b);
}

/**
 * SQL's `vector BETWEEN low AND high`, which includes both ends, for every type that {@link compare} takes.
 *
 * @example
 * between(orders.getChild('shipped')!, new Date('1994-01-01'), new Date('1994-12-31'));
 */
export function between(vector: Vector, low: Vector | ArrowScalar, high: Vector | ArrowScalar): Vector<Bool>;
export function between(
  vector: Vector,
  low: Vector | ArrowScalar,
  high: Vector | ArrowScalar,
  options?: unknown,
): Vector<Bool> {
  refuseOptions('between', options);
  const type = valueTypeOf(readVector('between', 'vector', vector).type);
  requireComparable('between', type);
  if ([low, high].some((bound) => bound === null || isVector(bound)))
    return and(compareAs('between', 'low', vector, '>=', low), compareAs('between', 'high', vector, '<=', high));
  return testRows('between', vector, testOfRange(type, low, high));
}
