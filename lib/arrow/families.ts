// Types of one family compare with each other, and take the same scalars.

import type { DataType } from 'apache-arrow';
import { isScalar } from '../checks/scalars';
import { show, typeError } from '../errors';
import { isBytes, isDate } from '../kinds';
import { arrow } from './layout/library';
import { isInstant, requireSameZoning } from './time';

export type Family = 'null' | 'bool' | 'number' | 'instant' | 'time' | 'duration' | 'text' | 'binary' | 'other';

export function familyOf(type: DataType): Family {
  const { Type } = arrow;
  if (isInstant(type)) return 'instant';
  if ([Type.Int, Type.Float, Type.Decimal].includes(type.typeId)) return 'number';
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
  instant: (value) => isScalar(value) || isDate(value),
  time: isScalar,
  duration: isScalar,
  text: (value) => typeof value === 'string',
  binary: isBytes,
  other: (value) => typeof value === 'object',
};

export function unsuitable(fn: string, name: string, value: unknown, type: DataType): TypeError {
  return typeError(fn, `${name} must be a vector or a scalar for ${type}, but it is ${show(value)}`);
}

export const suitabilityFor = (type: DataType): ((value: unknown) => boolean) => SUITS[familyOf(type)];

export function requireSuitable(fn: string, name: string, value: unknown, type: DataType): void {
  if (!suitabilityFor(type)(value)) throw unsuitable(fn, name, value, type);
}

export function requireComparable(fn: string, type: DataType): void {
  if (familyOf(type) === 'other') throw typeError(fn, `${type} cannot be compared`);
}

export function requireOneFamily(fn: string, a: DataType, b: DataType): void {
  if (familyOf(a) !== familyOf(b) || familyOf(a) === 'other') throw typeError(fn, `${a} cannot be compared with ${b}`);
  requireSameZoning(fn, a, b);
}
