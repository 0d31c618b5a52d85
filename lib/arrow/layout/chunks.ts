// Reads `Data`, one chunk of a column.
//
// A slice's values, offsets and type ids are already cut at the front, but its bits need `data.offset` added.
// Any of its buffers may go on past its end, or stop short: Arrow pads a column by lengthening its bitmap alone.

import type { Data } from 'apache-arrow';
import { lengthOf } from '../../elements/types';
import type { Bitmask, TypedArray } from '../../types';
import { bothValid, constantBits, joinBits, type Validity } from './bits';
import { arrow } from './library';
import { layoutOf } from './types';

const { Type } = arrow;

/** How many rows the chunk's buffers have room for. Any beyond them are null. */
function capacityOf(data: Data): number {
  switch (layoutOf(data.type)) {
    case 'fixed':
    case 'dictionary':
    case 'views':
      return data.stride === 0 ? Infinity : lengthOf(data.values) / data.stride;
    case 'bits':
      return 8 * data.values.length - data.offset;
    case 'null':
      return Infinity;
    case 'bytes':
    case 'list':
      return data.valueOffsets.length - 1;
    case 'fixedList':
      return data.stride === 0 ? Infinity : (data.children[0]?.length ?? 0) / data.stride;
    case 'struct':
      return data.type.children.reduce(
        (least: number, _, i) => Math.min(least, data.children[i]?.length ?? 0),
        Infinity,
      );
    case 'sparse':
    case 'dense':
      return data.typeIds.length;
  }
}

export function isPadded(data: Data): boolean {
  return capacityOf(data) < data.length;
}

export function valuesOf({ values, length, stride }: Data): TypedArray {
  return lengthOf(values) === length * stride ? values : values.subarray(0, length * stride);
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

/** The rows of a condition that are true, and not null. */
export function truthOf(data: Data): Bitmask {
  return bothValid(bitsOf(data), validityOf(data)) as Bitmask;
}

export function presenceOf(data: Data): Bitmask {
  return validityOf(data) ?? constantBits(data.length, true);
}
