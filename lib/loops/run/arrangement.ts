// What an entry decides by where its ways lie: how many turns lanes may take, that those are independent, and their layout.
// That takes longer than thousands of turns, so entries that lie alike share it, as those for the rows of an image do.

import { settings } from '../../host/settings';
import { isShared } from '../../kinds';
import { Declined } from '../outcome';
import type { Plan } from '../plan/index';
import { decline } from '../read/world';
import { distanceOf, requireIndependent } from './independence';
import { type Layout, layoutFor, MAX_ELEMENTS, turnsFor } from './layout';
import { type Place, rangeOf } from './places';

export interface Arrangement {
  readonly turns: number;
  readonly layout: Layout;
}

const MAX_KEPT = 4;

/** All that those decisions depend on. It stays the same as the ways move together, well within their arrays. */
function signatureOf(places: readonly Place[], sizes: readonly number[], counts: readonly number[]): number[] {
  const numbers = [Number(settings.tier === 'wasm'), ...counts];
  for (const place of places) {
    const { way, array, base, strides, low, high } = place;
    const range = rangeOf(place, sizes);
    numbers.push(
      Number(place.isLinear),
      low,
      high,
      ...strides,
      Math.min(range[0], MAX_ELEMENTS),
      Math.min(array.length - range[1], MAX_ELEMENTS),
    );
    if (way.writes.length === 0) continue;
    numbers.push(Number(isShared(array.buffer)));
    for (const other of places) {
      const distance = distanceOf(place, other);
      if (other.array === array) numbers.push(0, other.base - base);
      else if (distance >= array.byteLength || -distance >= other.array.byteLength) numbers.push(1);
      else numbers.push(2, distance, base, other.base, other.array.length);
    }
  }
  return numbers;
}

function areEqual(a: readonly number[], b: readonly number[]): boolean {
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return a.length === b.length;
}

function arrange(
  plan: Plan,
  places: readonly Place[],
  sizes: readonly number[],
  counts: readonly number[],
): Arrangement | Declined {
  try {
    const [turns, isScattered] = turnsFor(places, sizes);
    if (turns === 0) decline('its first turn goes outside an array');
    requireIndependent(places, sizes.with(0, turns));
    const taken = Math.max(1, turns - Number(plan.leavesLastTurn));
    return { turns, layout: layoutFor(plan, places, sizes.with(0, taken), counts, isScattered) };
  } catch (error) {
    if (error instanceof Declined) return error;
    throw error;
  }
}

export class Arrangements {
  /** The newest comes first. */
  readonly #known: (readonly [signature: number[], Arrangement | Declined])[] = [];

  constructor(readonly plan: Plan) {}

  /** Its layout also serves fewer turns. */
  find(places: readonly Place[], sizes: readonly number[], counts: readonly number[]): Arrangement {
    const signature = signatureOf(places, sizes, counts);
    let found = this.#known.find((known) => areEqual(known[0], signature))?.[1];
    if (!found) {
      found = arrange(this.plan, places, sizes, counts);
      this.#known.length = Math.min(this.#known.unshift([signature, found]), MAX_KEPT);
    }
    if (found instanceof Declined) throw found;
    return found;
  }
}
