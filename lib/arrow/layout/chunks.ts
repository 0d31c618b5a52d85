// Reads `Data`, one chunk of a column.
//
// A slice's values, offsets and type ids are already cut at the front, but its bits need `data.offset` added.
// Any of its buffers may go on past its end, or stop short: Arrow pads a column by lengthening its bitmap alone.

import type { Data } from 'apache-arrow';
import type { Bitmask, TypedArray } from '../../types';
import { constantBits, joinBits, type Validity } from './bits';
import { arrow } from './library';
import { layoutOf } from './types';

const { Type } = arrow;

/** How many rows the chunk's buffers have room for. Any beyond them are null. */
function capacityOf({ type, values, valueOffsets, typeIds, children, offset, stride }: Data): number {
  switch (layoutOf(type)) {
    case 'null':
      return Infinity;
    case 'bits':
      return 8 * values.length - offset;
    case 'fixed':
    case 'dictionary':
    case 'views':
      return stride === 0 ? Infinity : values.length / stride;
    case 'bytes':
    case 'list':
      return valueOffsets.length - 1;
    case 'fixedList':
      return stride === 0 ? Infinity : (children[0]?.length ?? 0) / stride;
    case 'struct':
      return type.children.reduce((least: number, _, i) => Math.min(least, children[i]?.length ?? 0), Infinity);
    case 'sparse':
    case 'dense':
      return typeIds.length;
  }
}

export function isPadded(data: Data): boolean {
  return capacityOf(data) < data.length;
}

export function valuesOf({ values, length, stride }: Data): TypedArray {
  return values.length === length * stride ? values : values.subarray(0, length * stride);
}

export function bitsOf({ values, offset, length }: Data): Bitmask {
  return length === 0 ? constantBits(0, false) : { bits: values, offset, length };
}

/** The chunk's own nulls. Those of a union are in its children, and a dictionary may hold further ones. */
export function validityOf(data: Data): Validity {
  const { nullBitmap: bits, offset, length, typeId } = data;
  if (typeId === Type.Null) return constantBits(length, false);
  const hasBitmap = bits?.length > 0 && (typeId === Type.Union || data.nullCount > 0);
  const stored = Math.max(0, Math.floor(capacityOf(data)));
  if (stored >= length) return hasBitmap ? { bits, offset, length } : undefined;
  const front = hasBitmap && stored > 0 ? { bits, offset, length: stored } : constantBits(stored, true);
  return joinBits([front, constantBits(length - stored, false)]);
}

export function presenceOf(data: Data): Bitmask {
  return validityOf(data) ?? constantBits(data.length, true);
}
