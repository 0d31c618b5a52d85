// Dates and timestamps as epoch milliseconds in a double, which today steps by 244 ns.
//
// A number that is a whole count of microseconds, as that of any `Date` is, means exactly that moment. Any other is
// *loose*, and stands for all the ticks that round to it. A tick that would round to an exact number without being
// that moment gets the next number on its side. So numbers order ticks as exactly as they can, and a column's own
// `min` and `max` include their rows.

import type { Data, DataType } from 'apache-arrow';
import { STORED, type Stored } from '../elements/stored';
import { viewAs } from '../elements/types';
import { valuesOf } from './layout/chunks';
import { textKernel } from './text-kernels';
import { isInstant, NANOSECONDS_PER_MILLISECOND, nanosecondsPerTick } from './time';

/** A formula from the stored elements of a row to its milliseconds. */
export interface Decoder {
  readonly type: Stored;
  readonly components: number;
  readonly text: string;
}

/** Eighths are the only thousandths that a double holds. From here on, it has no finer steps to spare. */
const EXACT_BELOW = 2 ** 49;

export const isLoose = (type: DataType, scalar: unknown): scalar is number =>
  isInstant(type) &&
  Number.isFinite(scalar) &&
  !(Number.isInteger(8 * (scalar as number)) && Math.abs(scalar as number) < EXACT_BELOW);

/** Without `keepsOrder`, it gives what `vector.get` does, unless that rounds up into the next millisecond. */
export function decoderFor(type: DataType, keepsOrder: boolean): Decoder {
  const tick = Number(nanosecondsPerTick(type)) / Number(NANOSECONDS_PER_MILLISECOND);
  if (tick >= 1) {
    const stored = type.ArrayType === Int32Array ? STORED.int32 : STORED.int64;
    return { type: stored, components: 1, text: `(ticks) => Number(ticks)${tick > 1 ? ` * ${tick}` : ''}` };
  }
  const perMillisecond = Math.round(1 / tick);
  // No double holds every count of ticks. So whole milliseconds are estimated, and the low word gives what is left.
  // A step is five eighths of the last place or more, which rounds to the next double.
  const text = `([low, high]) => {
    const whole = Math.trunc((high * 2 ** 32 + (low >>> 0)) / ${perMillisecond});
    const rest = (low - Math.imul(whole, ${perMillisecond})) | 0;
    const nearest = whole + rest / ${perMillisecond};
    const step = Math.sign(rest - (nearest - whole) * ${perMillisecond}) * Math.abs(nearest) * 0.625 * Number.EPSILON;
    const isExact = Number.isInteger(8 * nearest) && Math.abs(nearest) < ${EXACT_BELOW};
    const isRoundedUp = Number.isInteger(nearest) && step < 0;
    return ${keepsOrder ? 'isExact || ' : ''}isRoundedUp ? nearest + step : nearest;
  }`;
  return { type: STORED.int32, components: 2, text };
}

/** What a loose number is compared with. */
export function millisecondsOf(data: Data): Float64Array {
  const { type, components, text } = decoderFor(data.type, true);
  return textKernel(text, components)(viewAs(type.className, valuesOf(data)));
}
