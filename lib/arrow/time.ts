// Dates, times, timestamps and durations, as whole ticks. No count of them passes through a double.

import type { DataType } from 'apache-arrow';
import { typeError, wrongValue } from '../errors';
import { arrow } from './layout/library';

const NANOSECONDS_BY_UNIT = [1_000_000_000n, 1_000_000n, 1_000n, 1n];
export const NANOSECONDS_PER_MILLISECOND = 1_000_000n;
const NANOSECONDS_PER_DAY = 86_400_000_000_000n;

export function isInstant(type: DataType): boolean {
  return arrow.DataType.isDate(type) || arrow.DataType.isTimestamp(type);
}

export function isTemporal(type: DataType): boolean {
  return isInstant(type) || arrow.DataType.isTime(type) || arrow.DataType.isDuration(type);
}

/** Undefined for anything but a timestamp. A date goes with either kind. */
export function hasZone(type: DataType): boolean | undefined {
  return arrow.DataType.isTimestamp(type) ? Boolean(type.timezone) : undefined;
}

export const zonesClash = (a: boolean | undefined, b: boolean | undefined): boolean =>
  a !== undefined && b !== undefined && a !== b;

export const ZONE_REMEDY =
  'only one has a time zone; to take the other as UTC, compare in a formula, as in (a, b) => Number(a) > Number(b)';

export function requireSameZoning(fn: string, a: DataType, b: DataType): void {
  if (zonesClash(hasZone(a), hasZone(b)))
    throw typeError(fn, `${a} cannot be compared with ${b}, since ${ZONE_REMEDY}`);
}

/** 1 for a type that is no time. */
export function nanosecondsPerTick(type: DataType): bigint {
  if (arrow.DataType.isDate(type))
    return type.unit === arrow.DateUnit.DAY ? NANOSECONDS_PER_DAY : NANOSECONDS_PER_MILLISECOND;
  return NANOSECONDS_BY_UNIT[(type as DataType & { unit?: number }).unit ?? 3];
}

/** A `Date` or epoch milliseconds, as the last tick of `type` at or before it. */
export function ticksOf(
  fn: string,
  name: string,
  type: DataType,
  instant: Date | number,
): { floor: bigint; isExact: boolean } {
  const milliseconds = Number(instant);
  if (!Number.isFinite(milliseconds)) throw wrongValue(fn, name, 'a valid time', milliseconds);
  const whole = Math.floor(milliseconds);
  const nanoseconds = BigInt(whole) * NANOSECONDS_PER_MILLISECOND + BigInt(Math.round((milliseconds - whole) * 1e6));
  const tick = nanosecondsPerTick(type);
  const remainder = ((nanoseconds % tick) + tick) % tick;
  const floor = (nanoseconds - remainder) / tick;
  if (tick !== 1000n) return { floor, isExact: remainder === 0n };
  // No double holds a thousandth. A microsecond is named by the number that Arrow reads it as.
  const nearest = remainder < 500n ? floor : floor + 1n;
  const isExact = Number(nearest / 1000n) + Number(nearest % 1000n) / 1000 === milliseconds || remainder === 0n;
  return { floor: isExact ? nearest : floor, isExact };
}
