import type { Bool, DataType, Vector } from 'apache-arrow';
import { readArray } from '../checks/arrays';
import { classNameOf } from '../elements/types';
import { rangeError, wrongKind } from '../errors';
import { testOfStrings } from '../kernels/internal/columnar';
import { testOfSet } from '../kernels/is-in';
import { A } from '../kernels/logic';
import { kindOf } from '../kinds';
import type { Scalar, TypedArray } from '../types';
import { inTicks, numbersOf } from './compare-numbers';
import { never, type Test, testRows } from './conditions';
import { familyOf, isSuitable, requireComparable } from './families';
import { bitAt, combine, totalLength } from './layout/bits';
import { nulls } from './layout/build';
import { bitsOf, presenceOf } from './layout/chunks';
import { valueTypeOf } from './layout/types';
import { stringsOf } from './layout/views';
import type { ArrowScalar } from './scalars';
import { isInstant, nanosecondsPerTick } from './time';
import { decoded, filledChunks, isVector, readVector, requireOneType, vectorOrEmpty } from './vectors';

const fn = 'isIn';

/** Times come in the unit of `type`, since `get` would round some and give others in their own. */
function listOf(values: Vector, type: DataType): unknown[] {
  const own = valueTypeOf(values.type);
  const [family, chunks] = [familyOf(own), filledChunks(values.data).map((chunk) => decoded(fn, chunk))];
  if (family !== familyOf(type) || !['instant', 'time', 'duration'].includes(family))
    return [...vectorOrEmpty(own, chunks)];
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

function testOfTexts(members: readonly (string | Uint8Array)[]): Test {
  const encoder = new TextEncoder();
  const texts = members.map((member) => (typeof member === 'string' ? encoder.encode(member) : member));
  const total = totalLength(texts);
  if (total >= 2 ** 31) throw rangeError(fn, `values must have less than 2 GiB of text, but it has ${total} bytes`);
  const [offsets, bytes] = [new Int32Array(texts.length + 1), new Uint8Array(total)];
  for (const [i, text] of texts.entries()) {
    bytes.set(text, offsets[i]);
    offsets[i + 1] = offsets[i] + text.length;
  }
  const test = testOfStrings(offsets, bytes);
  return (data, out) => test(stringsOf(data), out);
}

function testOfNumbers(type: DataType, members: readonly (Scalar | Date)[]): Test {
  const numbers = isInstant(type) ? members.map((member) => inTicks(fn, 'values', type, '==', member)[1]) : members;
  const test = testOfSet(readArray(fn, 'vector', numbersOf(nulls(type, 0))), numbers as Scalar[]);
  return (data, out) =>
    test(readArray(fn, 'vector', numbersOf(data)), { ...out, name: 'out', bytes: out.bits, result: out });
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
    default:
      return testOfNumbers(type, members as Scalar[]);
  }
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
): Vector<Bool> {
  const type = valueTypeOf(readVector(fn, 'vector', vector).type);
  requireComparable(fn, type);
  requireOneType(fn, 'vector', vector.type, vector.data);
  if (!isVector(values) && !Array.isArray(values) && classNameOf(values) === undefined && kindOf(values) !== 'Set')
    throw wrongKind(fn, 'values', 'a plain or a typed array, a Set or a Vector', values);
  const list = isVector(values) ? listOf(readVector(fn, 'values', values), type) : Array.from(values as unknown[]);
  const stray = familyOf(type) === 'null' ? -1 : list.findIndex((value) => value !== null && !isSuitable(value, type));
  if (stray >= 0) throw wrongKind(fn, `values[${stray}]`, `null or a scalar for ${type}`, list[stray]);
  const members = list.filter((value) => value !== null);
  return testRows(fn, vector, testFor(type, members), members.length < list.length);
}
