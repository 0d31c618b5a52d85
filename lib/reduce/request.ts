// A reduction with its options read.

import { BYTE_MASK, type CheckedMask, readMask } from '../checks/masks';
import { readFlag } from '../checks/options';
import { wrongLength } from '../errors';
import type { ReduceOptions } from '../types';
import { KINDS, type Kind, REDUCTIONS, type ReductionName } from './kinds';

export const REDUCE_OPTIONS = ['mask', 'skipNaN'];

export interface Request {
  readonly name: ReductionName;
  readonly kind: Kind;
  readonly mask: CheckedMask | undefined;
  readonly skipsNaN: boolean;
  /** Tells the request from others in a cache. */
  readonly key: number;
}

/** A lookup by a name that varies would cost a short call a tenth. */
const ROWS: Kind[] = Object.values(KINDS);

export function requestFor(name: ReductionName, mask: CheckedMask | undefined, skipsNaN: boolean): Request {
  const form = mask ? (mask.offset === BYTE_MASK ? 1 : 2) : 0;
  const row = REDUCTIONS.indexOf(name);
  const key = (row << 3) | (form << 1) | Number(skipsNaN);
  return { name, kind: ROWS[row], mask, skipsNaN, key };
}

export function readRequest(name: ReductionName, { mask, skipNaN }: ReduceOptions): Request {
  const checked = mask === undefined ? undefined : readMask(name, 'mask', mask);
  return requestFor(name, checked, readFlag(name, 'skipNaN', skipNaN));
}

export function requireEntryPerItem({ name, mask }: Request, items: number): void {
  if (mask && mask.length !== items) throw wrongLength(name, 'mask', mask.length, `there are ${items} items`);
}
