// JavaScript values as one-row chunks.

import { types } from 'node:util';
import type { Data, DataType } from 'apache-arrow';
import { readArray } from '../checks/arrays';
import { isScalar, readElement } from '../checks/scalars';
import { show, typeError, wrongLength, wrongValue } from '../errors';
import type { Scalar } from '../types';
import { build, layoutOf, nulls, strideOf } from './data';
import { arrow } from './library';
import { isInstant, ticksOf } from './time';

/**
 * Stands in for a vector, in the form that `vector.get` returns. For dates and timestamps, a `Date` or a number is
 * a moment, and a bigint is a count of the type's own unit.
 */
export type ArrowScalar = number | bigint | boolean | string | Date | Uint8Array | object | null;

/** Types of one family compare with each other, and take the same scalars. */
export type Family = 'null' | 'bool' | 'number' | 'instant' | 'time' | 'duration' | 'text' | 'binary' | 'other';

export function familyOf(type: DataType): Family {
  const { Type } = arrow;
  if (isInstant(type)) return 'instant';
  if ([Type.Int, Type.Float].includes(type.typeId)) return 'number';
  if ([Type.Utf8, Type.LargeUtf8, Type.Utf8View].includes(type.typeId)) return 'text';
  if ([Type.Binary, Type.LargeBinary, Type.BinaryView].includes(type.typeId)) return 'binary';
  const singles: Record<number, Family> = {
    [Type.Null]: 'null',
    [Type.Bool]: 'bool',
    [Type.Time]: 'time',
    [Type.Duration]: 'duration',
  };
  return singles[type.typeId] ?? 'other';
}

const SUITS: Record<Family, (value: unknown) => boolean> = {
  null: () => false,
  bool: (value) => typeof value === 'boolean',
  number: isScalar,
  instant: (value) => isScalar(value) || types.isDate(value),
  time: isScalar,
  duration: isScalar,
  text: (value) => typeof value === 'string',
  binary: types.isUint8Array,
  other: (value) => typeof value === 'object',
};

export function requireSuitable(fn: string, name: string, value: unknown, type: DataType): void {
  if (!SUITS[familyOf(type)](value))
    throw typeError(fn, `${name} must be a vector or a scalar for ${type}, but it is ${show(value)}`);
}

/** For a scalar with no vector beside it. */
export function typeOfScalar(value: unknown): DataType {
  if (value === null) return new arrow.Null();
  if (types.isDate(value)) return new arrow.TimestampMillisecond();
  if (typeof value === 'bigint') return new arrow.Int64();
  if (typeof value === 'boolean') return new arrow.Bool();
  if (types.isUint8Array(value)) return new arrow.Binary();
  return typeof value === 'string' ? new arrow.Utf8() : new arrow.Float64();
}

function storedNumber(fn: string, name: string, value: Scalar | Date, type: DataType): Scalar {
  if (arrow.DataType.isFloat(type) && type.precision === arrow.Precision.HALF)
    return arrow.util.float64ToUint16(Number(value));
  if (!isInstant(type) || typeof value === 'bigint') return value as Scalar;
  const { floor, isExact } = ticksOf(fn, name, type, value);
  if (!isExact) throw wrongValue(fn, name, `a time that ${type} holds exactly`, Number(value));
  return floor;
}

export function scalarChunk(fn: string, name: string, value: unknown, type: DataType): Data {
  if (value === null) return nulls(type, 1);
  if (arrow.DataType.isDictionary(type)) {
    const dictionary = new arrow.Vector([scalarChunk(fn, name, value, type.dictionary)]);
    return build(type, 1, undefined, { values: new type.ArrayType(1), dictionary });
  }
  requireSuitable(fn, name, value, type);
  if (familyOf(type) === 'other' && layoutOf(type) === 'fixed') {
    // Arrow's builder would pad or cut it.
    const [{ length }, stride] = [readArray(fn, name, value), strideOf(type)];
    if (length !== stride) throw wrongLength(fn, name, length, `a value of ${type} has ${stride}`);
  }
  if (!isScalar(value) && !isInstant(type)) return arrow.vectorFromArray([value], type).data[0];

  const bits = readElement(
    fn,
    name,
    storedNumber(fn, name, value as Scalar | Date, type),
    readArray(fn, name, new type.ArrayType(0)).type,
  );
  const { buffer } = typeof bits === 'bigint' ? BigUint64Array.of(bits) : Uint32Array.of(bits);
  return build(type, 1, undefined, { values: new type.ArrayType(buffer, 0, 1) });
}
