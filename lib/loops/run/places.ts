// Where the ways of a loop lie at one entry.

import { BASE, evaluateInto } from '../../formula/linear';
import type { TypedArray } from '../../types';
import type { Services } from '../outcome';
import type { Plan } from '../plan/index';
import type { Way } from '../plan/ways';
import type { Entry } from '../read/entry';
import { isNumber } from '../read/expressions';
import { isExact } from '../read/wholes';
import { decline, quote } from '../read/world';

const all = new Float64Array(BASE + 1);

/** All in elements. A turn's uses lie from `base + low` to `base + high`, plus their constants, and move by a stride along each axis. */
export class Place {
  /** Otherwise a turn may use any element. */
  readonly isLinear: boolean;
  readonly base: number = 0;
  readonly strides: number[];
  readonly low: number = 0;
  readonly high: number = 0;
  readonly #entry: Entry;

  constructor(
    readonly way: Way,
    { axes, counters, expressions: { entry } }: Plan,
    counts: readonly number[],
  ) {
    this.#entry = entry;
    this.strides = axes.map(() => 0);
    this.isLinear = way.whole !== undefined && isExact(way.whole, entry.values, counts);
    if (!way.whole || !this.isLinear) {
      if (way.writes.length > 0 || way.mustFit)
        decline(
          `the subscript of ${quote((way.writes[0] ?? way.reads[0]).at)} does not step evenly through whole numbers`,
        );
      this.low = -way.least;
      this.high = this.array.length - 1 - way.most;
      return;
    }
    this.base = evaluateInto(all, way.whole.linear, entry.values as number[])[BASE];
    for (let variable = 0; variable < counters.loops.length; variable++) {
      const stride = all[variable];
      const loop = counters.loops[variable];
      const axis = axes[loop.depth - 1];
      // A loop beside an axis, and with as many turns, is taken for that axis, so that two passes over a column move alike.
      const isBeside = axis && loop.depth > way.readDepth && counts[counters.loops.indexOf(axis)] === counts[variable];
      if ((axis === loop || isBeside) && stride !== 0) this.strides[loop.depth - 1] = stride;
      else if (stride < 0) this.low += stride * (counts[variable] - 1);
      else if (stride > 0) this.high += stride * (counts[variable] - 1);
    }
    // As far as it goes if every turn stores.
    for (let axis = axes.length - 1, stride = way.packing?.step; stride && axis >= 0; axis--) {
      this.strides[axis] = stride;
      stride *= counts[counters.loops.indexOf(axes[axis])];
    }
  }

  /** Of the entry at hand. A place may serve later entries too, and must keep no array alive. */
  get array(): TypedArray {
    return this.way.table.arrayIn(this.#entry.values);
  }
}

/** The first element that all turns use, and the one after the last. */
export function rangeOf(
  { way, base, strides, low, high }: Place,
  sizes: readonly number[],
  least = way.least,
  most = way.most,
): [number, number] {
  let [first, last] = [base + low + least, base + high + most];
  for (let axis = 0; axis < sizes.length; axis++) {
    if (strides[axis] < 0) first += strides[axis] * (sizes[axis] - 1);
    else last += strides[axis] * (sizes[axis] - 1);
  }
  return [first, last + 1];
}

/** How many first turns of the marked loop stay within the array. */
export function turnsWithin(place: Place, sizes: readonly number[], least?: number, most?: number): number {
  const [[first, end], [stride], { length }] = [
    rangeOf(place, sizes.with(0, 1), least, most),
    place.strides,
    place.array,
  ];
  if (first < 0 || end > length) return 0;
  return stride === 0
    ? sizes[0]
    : Math.min(sizes[0], 1 + Math.floor((stride < 0 ? first : length - end) / Math.abs(stride)));
}

const NO_NUMBERS = ['undefined', 'true', 'false'];
const isSubscript = (key: PropertyKey): boolean => typeof key === 'string' && `${Number(key)}` === key;

/** Whether no subscript can name a property. In a typed array no number does, and in a plain one no whole number within it. */
export function isSureOfElements(place: Place, sizes: readonly number[]): boolean {
  const { isLinear, way } = place;
  if (way.table.kind === 'plain') return isLinear && turnsWithin(place, sizes) === sizes[0];
  return isLinear || way.reads.every(({ read }) => isNumber(read.args[0]));
}

/** Whether a subscript that names no element is sure to give `undefined`, as it does on lanes. */
export function hasOnlyElements(place: Place, values: readonly unknown[], { propertyOf, isProxy }: Services): boolean {
  const { origin, kind } = place.way.table;
  const array = values[origin] as unknown[];
  if (!place.isLinear && NO_NUMBERS.some((key) => propertyOf(array, key) !== undefined)) return false;
  if (kind !== 'plain') return true;
  for (let holder = Object.getPrototypeOf(array); holder; holder = Object.getPrototypeOf(holder))
    if (isProxy(holder) || Reflect.ownKeys(holder).some(isSubscript)) return false;
  return Reflect.ownKeys(array).length === array.length + 1;
}
