// The kinds of reduction. All other code asks this table, and never a kind's name.

import type { Stored } from '../elements/stored';
import type { EndingName } from '../formula/graph/node';
import type { Scalar } from '../types';

export interface Kind {
  /** How values are joined. native/reduce/rules.h has the rule of each ending. */
  readonly ending: EndingName;
  /** A new number; one of the values, in their own type; or where such a one is. */
  readonly gives: 'number' | 'value' | 'position';
  /** Whether the total is divided by the number of entries. */
  readonly divides: boolean;
  /** The result for no entries. Along an axis, only a number has one. */
  readonly ofNone: number | undefined;
  /** The same among several results or groups, where one that is empty must not spoil the others. */
  readonly ofEmpty: number;
}

export const KINDS = {
  sum: { ending: 'sum', gives: 'number', divides: false, ofNone: 0, ofEmpty: 0 },
  mean: { ending: 'sum', gives: 'number', divides: true, ofNone: NaN, ofEmpty: NaN },
  min: { ending: 'least', gives: 'value', divides: false, ofNone: undefined, ofEmpty: Infinity },
  max: { ending: 'greatest', gives: 'value', divides: false, ofNone: undefined, ofEmpty: -Infinity },
  argmin: { ending: 'firstLeast', gives: 'position', divides: false, ofNone: -1, ofEmpty: -1 },
  argmax: { ending: 'firstGreatest', gives: 'position', divides: false, ofNone: -1, ofEmpty: -1 },
} as const satisfies Record<string, Kind>;

export type ReductionName = keyof typeof KINDS;

export const REDUCTIONS = Object.keys(KINDS) as ReductionName[];

/** Whether a result depends on how many entries there are. A position knows by itself if there are none. */
export const needsCount = ({ gives, divides }: Kind): boolean => divides || gives === 'value';

/** `ofEmpty` as an element of `type`. For 64-bit integers, an infinity becomes the far end of their range. */
export function emptyIn({ width, kind, min, max }: Stored, { ofEmpty }: Kind): Scalar {
  if (width < 8 || kind === 'float') return ofEmpty;
  return ofEmpty === 0 ? 0n : ofEmpty > 0 ? max : min;
}
