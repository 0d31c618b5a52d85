import type { Flag } from '../../binding';
import { type CheckedMask, readMask } from '../checks/masks';
import { refuseOptions } from '../checks/options';
import { countOf, firstOf } from '../reduce/masks';
import type { Mask } from '../types';

const includes = (mask: CheckedMask, wanted: Flag): boolean => firstOf(mask, wanted) < mask.length;

/** The number of true entries. */
export function countTrue(mask: Mask): number;
export function countTrue(mask: Mask, options?: unknown): number {
  refuseOptions('countTrue', options);
  return countOf(readMask('countTrue', 'mask', mask));
}

/** Whether some entry is true. It stops at the first that is. */
export function any(mask: Mask): boolean;
export function any(mask: Mask, options?: unknown): boolean {
  refuseOptions('any', options);
  return includes(readMask('any', 'mask', mask), 1);
}

/** Whether every entry is true. It stops at the first that is not. */
export function all(mask: Mask): boolean;
export function all(mask: Mask, options?: unknown): boolean {
  refuseOptions('all', options);
  return !includes(readMask('all', 'mask', mask), 0);
}
