import type { Flag } from '../../binding';
import { type CheckedMask, readMask } from '../checks/masks';
import { countOf, firstOf } from '../reduce/masks';
import type { Mask } from '../types';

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
