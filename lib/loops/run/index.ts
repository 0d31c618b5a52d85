// One entry of a loop whose plan fits it: how many turns lanes take, and what JavaScript then goes on with.

import { sizeOf } from '../../strided/view';
import { Declined, type Services, TOO_SHORT } from '../outcome';
import type { Plan } from '../plan/index';
import type { Running } from '../plan/totals';
import { Table } from '../read/tables';
import { isExact, isWholeNumber } from '../read/wholes';
import { decline, quote } from '../read/world';
import { Arrangements } from './arrangement';
import { Chunk, type State } from './chunk';
import { isOfBits } from './folding';
import type { Layout } from './layout';
import { Passes, type Workshop } from './passes';
import { hasOnlyElements, placeOf } from './places';

/** Scratch has room for so many items, unless one turn of the marked loop has more. */
const CHUNK_ITEMS = 2 ** 20;
/** A search may end at once, so it starts with few turns. */
const FIRST_SEARCHED = 2 ** 15;
const MAX_ITEMS = 2 ** 31 - 1;
const MAX_LAYOUTS = 16;
/** A search has the marked loop alone for an axis. */
const OF_SEARCH: Layout = { order: [0], flips: [false], manner: 'direct', items: [], isInPlace: false, windows: [] };

export class Launcher {
  readonly #passes = new Map<string, Passes>();
  readonly #chunk: [number, number];
  readonly #totals: readonly Running[];
  readonly #arrangements: Arrangements;
  readonly #byLayout = new WeakMap<Layout, Passes>();

  constructor(
    readonly plan: Plan,
    readonly services: Services,
    readonly workshop: Workshop,
  ) {
    const { expressions, folds, choices, packings } = plan;
    this.#chunk = [expressions.entry.add('first turn', () => 0), expressions.entry.add('last turn', () => 0)];
    this.#arrangements = new Arrangements(plan);
    this.#totals = [
      ...[...folds, ...packings].map(({ track }) => track),
      ...choices.flatMap(({ leader, values }) => (leader ? [leader, ...values] : values).map(([track]) => track)),
    ];
  }

  #passesFor(layout: Layout, isChunked: boolean): Passes {
    const known = this.#byLayout.get(layout);
    if (known?.space.isChunked === isChunked) return known;
    const key = JSON.stringify([layout, isChunked]);
    if (!this.#passes.has(key)) {
      if (this.#passes.size >= MAX_LAYOUTS) this.#passes.clear();
      const { axes, ways, expressions } = this.plan;
      const windows = layout.windows.map(({ way, stride }) => {
        const { origin, type, kind } = ways[way].table;
        return {
          way,
          stride,
          table: new Table(
            expressions.entry.add(`window ${way}`, () => undefined),
            origin,
            type,
            kind,
          ),
        };
      });
      const space = { ...layout, axes: axes.slice(0, layout.order.length), isChunked, chunk: this.#chunk, windows };
      this.#passes.set(key, new Passes(this.plan, space, layout, this.workshop));
    }
    this.#byLayout.set(layout, this.#passes.get(key) as Passes);
    return this.#passes.get(key) as Passes;
  }

  /** The turns before the first that leaves the loop. */
  #search(turns: number): number {
    const passes = this.#passesFor(OF_SEARCH, true);
    const least = this.plan.inner.length > 0 ? FIRST_SEARCHED / 128 : FIRST_SEARCHED;
    for (let first = 0, size = least; first < turns; first += size, size = Math.min(4 * size, CHUNK_ITEMS)) {
      const stop = new Chunk(passes, first, [Math.min(size, turns - first)]).findStop();
      if (stop >= 0) return stop;
    }
    return turns;
  }

  #firstState(): State {
    const { expressions, folds, packings } = this.plan;
    const state: State = new Map(this.#totals.map((track) => [track, expressions.valueOf(track.first)]));
    for (const [{ slot }, first] of state)
      if (typeof first === 'bigint') decline(`\`${slot.name}\` is a total of bigints`);
    for (const fold of folds) {
      const first = state.get(fold.track) as number;
      // A turn that leaves the total alone is folded in as a neutral operand, which must then change nothing.
      const isKept = isOfBits(fold)
        ? Object.is(first, first | 0)
        : Object.is(first, fold.wrapper?.apply(first) ?? first);
      if (typeof first !== 'number' || !isKept)
        decline(`\`${fold.track.slot.name}\` does not start as the kind of number that the turns make of it`);
    }
    for (const { track } of packings)
      if (!isWholeNumber(state.get(track))) decline(`\`${track.slot.name}\` is no whole number`);
    return state;
  }

  /** Puts the new values of the written names into `results`. With `isWhole`, it runs all turns or none. */
  run(results: unknown[], isWhole: boolean, leastItems: number): void {
    const { plan } = this;
    const { values } = plan.expressions.entry;
    const counts = plan.countsAt(values);
    const all = plan.axes.map((loop) => counts[plan.counters.loops.indexOf(loop)]);
    if (all[0] === 0) decline('it has no turns');
    if (!(sizeOf(all) <= MAX_ITEMS) || !plan.counters.trusted.every((whole) => isExact(whole, values, counts)))
      decline('its counters are fractions, are too large, or never reach their end');
    if (sizeOf(all) < leastItems) decline(TOO_SHORT);

    const places = plan.ways.map((way) => placeOf(way, plan, values, counts));
    const { turns: fitting, layout } = this.#arrangements.find(places, all, counts);
    const odd = places.find(
      (place) => place.way.reads.length > 0 && !hasOnlyElements(place, all, values, this.services),
    );
    if (odd) decline(`${quote(odd.way.reads[0].at)} may be a property that is no element`);
    let state = this.#firstState();
    const turns = (plan.stop ? this.#search(fitting) : fitting) - Number(plan.leavesLastTurn);
    if (isWhole && turns < all[0]) decline('it ends early, or leaves the values of its last turn behind');
    if (turns <= 0) decline('it ends after a turn or two');

    const needsScratch = layout.manner === 'staged' || this.#totals.length > 0;
    // Rows with gaps seldom need scratch. A loop that is taken whole has no second chance, and so is one chunk.
    const most = isWhole
      ? Infinity
      : needsScratch
        ? CHUNK_ITEMS
        : layout.manner === 'pitched'
          ? 8 * CHUNK_ITEMS
          : Infinity;
    const size = Math.min(turns, Math.ceil(most / sizeOf(all.slice(1))));
    const passes = this.#passesFor(layout, size < turns);
    let done = 0;
    try {
      for (; done < turns; done += Math.min(size, turns - done))
        state = new Chunk(passes, done, all.with(0, Math.min(size, turns - done))).run(layout, places, state);
    } catch (error) {
      if (done === 0)
        throw (error as { code?: string }).code === 'ERR_LANEWISE_LOOP_LIMIT'
          ? new Declined('an inner loop turns very often')
          : error;
    }

    for (const [{ slot }, first, step] of plan.stepping)
      slot.assign(asSmall((values[first] as number) + (values[step] as number) * done), values, results);
    for (const [{ slot }, value] of state) slot.assign(asSmall(value), values, results);
    if (plan.mapped !== undefined) results.push(values[plan.mapped]);
  }
}

/** V8 has a faster form for small integers, and compiles the rest of the function for the form that it sees. */
const asSmall = (value: unknown): unknown =>
  typeof value === 'number' && Object.is(value, value | 0) ? value | 0 : value;
