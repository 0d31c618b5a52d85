import * as utf8 from '@protobufjs/utf8';
import type { Bool, Data, DataType, Vector } from 'apache-arrow';
import { readArray } from '../checks/arrays';
import { refuseOptions } from '../checks/options';
import { classNameOf } from '../elements/types';
import { rangeError, wrongKind } from '../errors';
import { filter } from '../kernels/filter';
import { testOfStrings } from '../kernels/internal/columnar';
import { testOfSet } from '../kernels/is-in';
import { A, B } from '../kernels/logic';
import { kindOf } from '../kinds';
import type { Scalar, TypedArray } from '../types';
import { inTicks, numbersOf } from './compare-numbers';
import { joinTests, never, type Test, testRows } from './conditions';
import { familyOf, requireComparable, requireOneFamily, suitabilityFor } from './families';
import { bitAt, combine } from './layout/bits';
import { nulls } from './layout/build';
import { bitsOf, presenceOf } from './layout/chunks';
import { valueTypeOf } from './layout/types';
import { stringsOf } from './layout/views';
import { isLoose, millisecondsOf } from './milliseconds';
import { joinArrays, planesOf } from './order/columns';
import type { ArrowScalar } from './scalars';
import { isTemporal, nanosecondsPerTick } from './time';
import { decoded, filledChunks, isVector, readVector, requireOneType, vectorOrEmpty } from './vectors';

const fn = 'isIn';

/** Times come in the unit of `type`, since `get` would round some and give others in their own. */
function listOf(values: Vector, type: DataType): unknown[] {
  const own = valueTypeOf(values.type);
  const chunks = filledChunks(values.data).map((chunk) => decoded(fn, chunk));
  if (!isTemporal(own) || !isTemporal(type)) return [...vectorOrEmpty(own, chunks)];
  requireOneFamily(fn, type, own);
  const [from, to] = [nanosecondsPerTick(own), nanosecondsPerTick(type)];
  return chunks.flatMap((data) => {
    const isPresent = presenceOf(data);
    return Array.from({ length: data.length }, (_, row) =>
      bitAt(isPresent, row) ? BigInt(data.values[row]) * from : null,
    )
      .filter((time) => time === null || time % to === 0n)
      .map((time) => time && time / to);
  });
}

/** Writes text straight into one buffer, since an array for each member would cost more than all the rest. */
function testOfTexts(members: readonly (string | Uint8Array)[]): Test {
  const offsets = new Int32Array(members.length + 1);
  const total = members.reduce((sum, text) => sum + (typeof text === 'string' ? utf8.length(text) : text.length), 0);
  if (total >= 2 ** 31) throw rangeError(fn, `values must have less than 2 GiB of text, but it has ${total} bytes`);
  const bytes = new Uint8Array(total);
  for (let i = 0; i < members.length; i++) {
    const text = members[i];
    if (typeof text !== 'string') bytes.set(text, offsets[i]);
    // Arrow stores a lone surrogate as U+FFFD.
    offsets[i + 1] =
      offsets[i] + (typeof text === 'string' ? utf8.write(text.toWellFormed(), bytes, offsets[i]) : text.length);
  }
  const test = testOfStrings(offsets, bytes);
  return (data, out) => test(stringsOf(data), out);
}

/** `read` gives a chunk's rows in the form that `members` have. */
function testAmong(type: DataType, members: ArrayLike<Scalar>, read: (data: Data) => TypedArray): Test {
  const test = testOfSet(readArray(fn, 'vector', read(nulls(type, 0))), members);
  return (data, out) =>
    test(readArray(fn, 'vector', read(data)), { ...out, name: 'out', bytes: out.bits, result: out });
}

function testOfInstants(type: DataType, members: readonly (Scalar | Date)[]): Test {
  const loose = members.filter((member) => isLoose(type, member));
  const ticks = members.flatMap((member) =>
    isLoose(type, member) ? [] : inTicks(fn, 'values', type, '==', member)[1],
  );
  const isAmongTicks = testAmong(type, ticks, numbersOf);
  return loose.length === 0 ? isAmongTicks : joinTests(A | B, isAmongTicks, testAmong(type, loose, millisecondsOf));
}

function testFor(type: DataType, members: readonly unknown[]): Test {
  switch (familyOf(type)) {
    case 'null':
      return never;
    case 'bool': {
      const table = (members.includes(true) ? A : 0) | (members.includes(false) ? ~A : 0);
      return (data, out) => combine(table, bitsOf(data), bitsOf(data), out);
    }
    case 'text':
    case 'binary':
      return testOfTexts(members as string[]);
    case 'instant':
      return testOfInstants(type, members as Scalar[]);
    default:
      return testAmong(type, members as Scalar[], numbersOf);
  }
}

/** The members of a typed array or of a vector of numbers, which need no list of scalars, and whether null is one. */
function numbersIn(values: unknown): [TypedArray, hasNull: boolean] | undefined {
  if (classNameOf(values)) return [readArray(fn, 'values', values).array, false];
  if (
    !isVector(values) ||
    familyOf(valueTypeOf(readVector(fn, 'values', values).type)) !== 'number' ||
    values.length === 0
  )
    return undefined;
  requireOneType(fn, 'values', values.type, values.data);
  const { planes, validity } = planesOf(fn, values, (_, chunks) => [joinArrays(chunks.map(numbersOf))]);
  const members = validity ? filter(planes[0], validity) : planes[0];
  return [members, members.length < values.length];
}

/**
 * Whether each row equals one of `values`, as pyarrow's `is_in`, for every type that `compare` takes.
 *
 * No answer is null: a null row is true if `values` has a null, and else false. NaN matches NaN.
 *
 * @example
 * isIn(flights.getChild('origin')!, ['SFO', 'OAK', 'SJC']);
 */
export function isIn(
  vector: Vector,
  values: readonly ArrowScalar[] | ReadonlySet<ArrowScalar> | TypedArray | Vector,
): Vector<Bool>;
export function isIn(vector: Vector, values: unknown, options?: unknown): Vector<Bool> {
  refuseOptions(fn, options);
  const type = valueTypeOf(readVector(fn, 'vector', vector).type);
  requireComparable(fn, type);
  requireOneType(fn, 'vector', vector.type, vector.data);
  if (!isVector(values) && !Array.isArray(values) && classNameOf(values) === undefined && kindOf(values) !== 'Set')
    throw wrongKind(fn, 'values', 'a plain or a typed array, a Set or a Vector', values);
  const numbers = ['number', 'time', 'duration'].includes(familyOf(type)) && numbersIn(values);
  if (numbers) return testRows(fn, vector, testAmong(type, numbers[0], numbersOf), numbers[1]);
  const list = isVector(values) ? listOf(readVector(fn, 'values', values), type) : Array.from(values as unknown[]);
  const suits = suitabilityFor(type);
  const stray = familyOf(type) === 'null' ? -1 : list.findIndex((value) => value !== null && !suits(value));
  if (stray >= 0) throw wrongKind(fn, `values[${stray}]`, `null or a scalar for ${type}`, list[stray]);
  const members = list.filter((value) => value !== null);
  return testRows(fn, vector, testFor(type, members), members.length < list.length);
}
