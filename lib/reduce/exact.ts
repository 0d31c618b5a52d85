// An exact sum of integers, as the float that a result holds.

import { roundToOdd } from '../elements/encoding';
import { STORED, type Stored } from '../elements/stored';

/** Doubles on their way to a narrower float. Rounded to odd, they leave that the only rounding that counts. */
export const PASSING_DOUBLES: Stored = { ...STORED.float64 };

export const floatOf = (sum: bigint, type: Stored): number =>
  type === PASSING_DOUBLES ? roundToOdd(sum) : Number(sum);
