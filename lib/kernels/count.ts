import type { Flag } from '../../binding';
import { type CheckedMask, readMask } from '../checks/masks';
import { addon } from '../host/addon';
import type { Mask } from '../types';

export function countOf({ bytes, offset, length }: CheckedMask): number {
  return addon.countTrue(length, bytes, offset);
}

/** The position of the first entry that is `wanted`, or else the mask's length. */
export function firstOf({ bytes, offset, length }: CheckedMask, wanted: Flag): number {
  return addon.find(length, wanted, bytes, offset);
}

const includes = (mask: CheckedMask, wanted: Flag): boolean => firstOf(mask, wanted) < mask.length;

/** The number of true entries. */
export function countTrue(mask: Mask): number {
  return countOf(readMask('countTrue', 'mask', mask));
}

/** Whether some entry is true. It stops at the first that is. */
export function any(mask: Mask): boolean {
  return includes(readMask('any', 'mask', mask), 1);
}

/** Whether every entry is true. It stops at the first that is not. */
export function all(mask: Mask): boolean {
  return !includes(readMask('all', 'mask', mask), 0);
}
