// JavaScript values as one-row chunks. Arrow's builders would cut, pad or round a value that does not fit.

import type { Data, DataType, Dictionary, Union, Vector } from 'apache-arrow';
import { readArray } from '../checks/arrays';
import { readElement } from '../checks/scalars';
import { halfBits } from '../elements/encoding';
import { wrongLength, wrongValue } from '../errors';
import { isBytes, isDate, kindOf } from '../kinds';
import type { Scalar, TypedArray } from '../types';
import { familyOf, requireSuitable, unsuitable } from './families';
import { constantBits, positions } from './layout/bits';
import { build, nulls, type Parts, vectorOf } from './layout/build';
import { gather } from './layout/gather';
import { arrow, type Library } from './layout/library';
import { byIndices } from './layout/selection';
import { childTypesOf, isSameType, layoutOf, newOffsets, newValues, strideOf } from './layout/types';
import { LONGEST_INLINE_VIEW } from './layout/views';
import { isInstant, ticksOf } from './time';
import { isVector } from './vectors';

/**
 * Stands in for a vector, in the form that `vector.get` returns. For dates and timestamps, a `Date` or a number is
 * a moment, and a bigint is a count of the type's own unit.
 */
export type ArrowScalar = number | bigint | boolean | string | Date | Uint8Array | object | null;

const { isDecimal, isDictionary, isFloat, isInterval, isMap, isUnion } = arrow.DataType;

/** Arrow's rows are proxies, whose `in` knows only their keys. */
const isIterable = (value: object): value is Iterable<unknown> => Reflect.get(value, Symbol.iterator) !== undefined;

/** For a scalar with no vector beside it. */
export function typeOfScalar(library: Library, value: unknown): DataType {
  if (value === null) return new library.Null();
  if (isDate(value)) return new library.TimestampMillisecond();
  if (typeof value === 'bigint') return new library.Int64();
  if (typeof value === 'boolean') return new library.Bool();
  if (isBytes(value)) return new library.Binary();
  return typeof value === 'string' ? new library.Utf8() : new library.Float64();
}

/** Whether `items` could be one row of a column of `type`. */
export function isListFor(type: DataType, items: Vector): boolean {
  const children = childTypesOf(type);
  if (isDictionary(type) || isUnion(type)) return children.some((child) => isListFor(child, items));
  return ['list', 'fixedList'].includes(layoutOf(type)) && isSameType(children[0], items.type);
}

function storedNumber(fn: string, name: string, value: Scalar | Date, type: DataType): Scalar {
  if (isFloat(type) && type.precision === arrow.Precision.HALF) return halfBits(Number(value));
  if (!isInstant(type) || typeof value === 'bigint') return value as Scalar;
  const { floor, isExact } = ticksOf(fn, name, type, value);
  if (!isExact) throw wrongValue(fn, name, `a time that ${type} holds exactly`, Number(value));
  return floor;
}

function fixedValue(fn: string, name: string, value: unknown, type: DataType): TypedArray {
  const values = newValues(type, 1);
  if (familyOf(type) !== 'other' && !isDecimal(type)) {
    const bits = readElement(
      fn,
      name,
      storedNumber(fn, name, value as Scalar | Date, type),
      readArray(fn, name, values).type,
    );
    return new type.ArrayType((typeof bits === 'bigint' ? BigUint64Array.of(bits) : Uint32Array.of(bits)).buffer, 0, 1);
  }
  const { array, length } = readArray(fn, name, value);
  // Stored as months, and read as years and months.
  if (isInterval(type) && values.length === 1 && length === 2)
    return Int32Array.of(12 * Number(array[0]) + Number(array[1]));
  if (length !== values.length) throw wrongLength(fn, name, length, `a value of ${type} has ${values.length}`);
  values.set(array as never);
  return values;
}

function offsetsOfOne(type: DataType, length: number): Parts['offsets'] {
  const offsets = newOffsets(type, 1);
  offsets[1] = offsets instanceof BigInt64Array ? BigInt(length) : length;
  return offsets;
}

function textParts(value: string | Uint8Array, type: DataType): Parts {
  const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : new Uint8Array(value);
  if (layoutOf(type) === 'bytes') return { offsets: offsetsOfOne(type, bytes.length), values: bytes };
  const values = new Uint8Array(Uint32Array.of(bytes.length, 0, 0, 0).buffer);
  values.set(bytes.length <= LONGEST_INLINE_VIEW ? bytes : bytes.subarray(0, 4), 4);
  return { values, buffers: [bytes] };
}

function itemsChunk(fn: string, name: string, value: object, type: DataType): Data {
  const [itemType] = childTypesOf(type);
  let chunks: readonly Data[];
  if (isVector(value) && isSameType(value.type, itemType)) {
    chunks = value.data;
  } else {
    if (!isIterable(value) && !isMap(type)) throw unsuitable(fn, name, value, type);
    const items = isIterable(value) ? [...value] : Object.entries(value);
    chunks = items.map((item, i) => scalarChunk(fn, `${name}[${i}]`, item ?? null, itemType));
  }
  const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  if (layoutOf(type) === 'fixedList' && length !== strideOf(type))
    throw wrongLength(fn, name, length, `a value of ${type} has ${strideOf(type)}`);
  return gather(itemType, ...byIndices(chunks, positions(length)));
}

/** An array has them by position, and anything else by name. A row of Arrow's may have a field called `toJSON`. */
function fieldsOf(value: object, names: string[]): unknown[] {
  if (Array.isArray(value) || isVector(value)) return [...value];
  const isPairs = ['Map', 'Row'].includes(kindOf(value));
  const pairs = isPairs ? [...(value as Iterable<[string, unknown]>)] : [];
  const byName = new Map(pairs);
  return names.map((name, i) =>
    pairs[i]?.[0] === name ? pairs[i][1] : isPairs ? byName.get(name) : Reflect.get(value, name),
  );
}

/** Arrow's rows and vectors as arrays, which compare by their contents. */
function plain(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  return isIterable(value) ? Array.from(value, plain) : Object.entries(value).map(plain);
}

function isSame(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return Object.is(a, b);
  return a.length === b.length && a.every((item, i) => isSame(item, b[i]));
}

/** The value goes to the first child that would give it back unchanged, or else to the first that takes it. */
function unionParts(fn: string, name: string, value: unknown, type: Union): Parts {
  const childTypes = childTypesOf(type);
  const candidates = childTypes.map((child) => {
    try {
      return scalarChunk(fn, name, value, child);
    } catch (error) {
      if (error instanceof TypeError || error instanceof RangeError) return undefined;
      throw error;
    }
  });
  const exact = candidates.findIndex((chunk) => chunk && isSame(plain(vectorOf([chunk]).get(0)), plain(value)));
  const chosen = exact >= 0 ? exact : candidates.findIndex(Boolean);
  if (chosen < 0) throw unsuitable(fn, name, value, type);
  return {
    typeIds: Int8Array.of(type.typeIds[chosen]),
    offsets: layoutOf(type) === 'dense' ? Int32Array.of(0) : undefined,
    children: childTypes.map((child, i) => (i === chosen ? (candidates[i] as Data) : nulls(child, 1))),
  };
}

function scalarParts(fn: string, name: string, value: unknown, type: DataType): Parts {
  // A decimal compares with numbers, but only its own words fill one exactly.
  if (isDecimal(type) && typeof value !== 'object') throw unsuitable(fn, name, value, type);
  if (!isDictionary(type) && !isUnion(type) && !isDecimal(type)) requireSuitable(fn, name, value, type);
  switch (layoutOf(type)) {
    case 'null':
      return {};
    case 'bits':
      return { values: constantBits(1, value as boolean).bits };
    case 'fixed':
      return { values: fixedValue(fn, name, value, type) };
    case 'dictionary':
      return {
        values: newValues(type, 1),
        dictionary: vectorOf([scalarChunk(fn, name, value, (type as Dictionary).dictionary)]),
      };
    case 'bytes':
    case 'views':
      return textParts(value as string | Uint8Array, type);
    case 'list': {
      const items = itemsChunk(fn, name, value as object, type);
      return { offsets: offsetsOfOne(type, items.length), children: [items] };
    }
    case 'fixedList':
      return { children: [itemsChunk(fn, name, value as object, type)] };
    case 'struct': {
      const values = fieldsOf(
        value as object,
        type.children.map((field) => field.name),
      );
      return {
        children: type.children.map((field, i) =>
          scalarChunk(fn, `${name}.${field.name}`, values[i] ?? null, field.type),
        ),
      };
    }
    case 'sparse':
    case 'dense':
      return unionParts(fn, name, value, type as Union);
  }
}

export function scalarChunk(fn: string, name: string, value: unknown, type: DataType): Data {
  return value === null ? nulls(type, 1) : build(type, 1, undefined, scalarParts(fn, name, value, type));
}
