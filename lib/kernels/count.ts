import type { Flag } from '../../binding';
import { addon } from '../addon';
import { type MaskData, readMask } from '../checks/masks';
import type { Mask } from '../types';

export function countOf({ view, offset, length }: MaskData): number {
  return addon.countTrue(length, view, offset);
}

function includes({ view, offset, length }: MaskData, wanted: Flag): boolean {
  return addon.find(length, wanted, view, offset) < length;
}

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
