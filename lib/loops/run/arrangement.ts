// What an entry decides by where its ways lie: how many turns lanes may take, that those are independent, and their layout.
// That takes longer than thousands of turns, so entries that lie alike share it, as those for the rows of an image do.

import { settings } from '../../host/settings';
import { isShared } from '../../kinds';
import type { Plan } from '../plan/index';
import { decline } from '../read/world';
import { distanceOf, requireIndependent } from './independence';
import { interchangedAxesOf } from './interchange';
import { type Layout, layoutFor, MAX_ELEMENTS, turnsFor } from './layout';
import { type Place, rangeOf } from './places';
import { ANY, Recent } from './recent';

export interface Arrangement {
  readonly turns: number;
  readonly layout: Layout;
}

const MAX_KEPT = 32;

/** All that those decisions depend on. It stays the same as the ways move together, well within their arrays. */
function signatureOf(places: readonly Place[], sizes: readonly number[], counts: readonly number[]): number[] {
  const numbers = [Number(settings.tier === 'wasm'), ...counts.map((count) => (Number.isNaN(count) ? ANY : count))];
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
      const distance = distanceOf(array, other.array);
      if (other.array === array) numbers.push(0, other.base - base);
      else if (distance === Infinity) numbers.push(1);
      else numbers.push(2, distance, base, other.base, other.array.length);
    }
  }
  return numbers;
}

export class Arrangements {
  readonly #known = new Recent<Arrangement>(MAX_KEPT);

  constructor(readonly plan: Plan) {}

  /** Its layout also serves fewer turns. */
  find(places: readonly Place[], sizes: readonly number[], counts: readonly number[]): Arrangement {
    return this.#known.find(signatureOf(places, sizes, counts), () => {
      const [turns, isScattered] = turnsFor(places, sizes);
      if (turns === 0) decline('its first turn goes outside an array');
      const running = sizes.with(0, turns);
      const interchanged = isScattered ? [] : interchangedAxesOf(this.plan, places, running);
      const readsAhead = interchanged.length === 0 && requireIndependent(places, running);
      const taken = Math.max(1, turns - Number(this.plan.leavesLastTurn));
      return {
        turns,
        layout: layoutFor(this.plan, places, sizes.with(0, taken), counts, { isScattered, readsAhead, interchanged }),
      };
    });
  }
}
