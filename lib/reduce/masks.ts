// What a reduction needs of its mask.

import type { Columns, Flag } from '../../binding';
import { BYTE_MASK, type CheckedMask } from '../checks/masks';
import { addon } from '../host/addon';
import type { Bitmask } from '../types';

export function countOf({ bytes, offset, length }: CheckedMask): number {
  return addon.countTrue(length, bytes, offset);
}

/** The position of the first entry that is `wanted`, or else the mask's length. */
export function firstOf({ bytes, offset, length }: CheckedMask, wanted: Flag): number {
  return addon.find(length, wanted, bytes, offset);
}

export const columnOf = ({ bytes, offset }: CheckedMask): Columns => [bytes, offset === BYTE_MASK ? 1 : -offset];
export const columnOfBits = ({ bits, offset }: Bitmask): Columns => [bits, -offset];
