// One entry of a loop whose plan fits it: how many turns lanes take, and what JavaScript then goes on with.

import { STORED } from '../../elements/stored';
import { Declined, type Services } from '../outcome';
import type { Plan } from '../plan/index';
import type { Running } from '../plan/totals';
import { Table } from '../read/tables';
import { isWholeNumber } from '../read/wholes';
import { decline, quote } from '../read/world';
import { type Course, Courses } from './course';
import { isOfBits } from './folding';
import { type Layout, OF_SEARCH } from './layout';
import { valuesIn } from './one-turn';
import { Passes } from './passes';
import { hasOnlyElements } from './places';
import type { Workshop } from './program';
import { runChunk } from './stores';
import type { State } from './tally';

/** Scratch has room for so many items, unless one turn of the marked loop has more. */
const CHUNK_ITEMS = 2 ** 20;
/** A search may end at once, so it starts with few turns, or with about as many as the last one took. */
const FIRST_SEARCHED = 2 ** 15;
const MAX_LAYOUTS = 16;
const NO_STATE: State = new Map();
const NO_VALUES: readonly unknown[] = [];

export class Launcher {
  readonly #passes = new Map<string, Passes>();
  readonly #chunk: [number, number];
  readonly #totals: readonly Running[];
  readonly #courses: Courses;
  readonly #byLayout = new WeakMap<Layout, Passes>();
  #lastStop = 0;

  constructor(
    readonly plan: Plan,
    readonly services: Services,
    readonly workshop: Workshop,
  ) {
    const { expressions, folds, choices, packings } = plan;
    this.#chunk = [expressions.entry.reserve('first turn'), expressions.entry.reserve('last turn')];
    this.#courses = new Courses(plan);
    this.#totals = [
      ...[...folds, ...packings].map(({ track }) => track),
      ...choices.flatMap(({ leader, values }) => (leader ? [leader, ...values] : values).map(([track]) => track)),
    ];
  }

  #newPasses(layout: Layout, isChunked: boolean): Passes {
    const { axes, ways, expressions, prelude } = this.plan;
    const windows = layout.windows.map(({ way, stride }) => {
      const { origin, type, kind } = ways[way].table;
      return { way, stride, table: new Table(expressions.entry.reserve(`window ${way}`), origin, type, kind) };
    });
    const step = layout.prelude && prelude?.values.length ? expressions.entry.reserve('shared values') : undefined;
    const shared = step === undefined ? undefined : new Table(step, step, STORED.float64, 'typed');
    const space = {
      ...layout,
      axes: axes.slice(0, layout.flips.length),
      isChunked,
      chunk: this.#chunk,
      windows,
      shared,
    };
    return new Passes(
      this.plan,
      space,
      layout,
      this.workshop,
      layout.prelude && this.#newPasses(layout.prelude, isChunked),
    );
  }

  #passesFor(layout: Layout, isChunked: boolean): Passes {
    const known = this.#byLayout.get(layout);
    if (known?.space.isChunked === isChunked) return known;
    const key = JSON.stringify([layout, isChunked]);
    if (!this.#passes.has(key)) {
      if (this.#passes.size >= MAX_LAYOUTS) this.#passes.clear();
      this.#passes.set(key, this.#newPasses(layout, isChunked));
    }
    this.#byLayout.set(layout, this.#passes.get(key) as Passes);
    return this.#passes.get(key) as Passes;
  }

  /** The turns before the first that leaves the loop. */
  #search(course: Course): number {
    const passes = this.#passesFor(OF_SEARCH, true);
    let size = this.plan.inner.length > 0 ? FIRST_SEARCHED / 128 : FIRST_SEARCHED;
    while (size <= this.#lastStop && size < CHUNK_ITEMS) size *= 2;
    let stop = -1;
    for (let first = 0; first < course.turns && stop < 0; first += size, size = Math.min(4 * size, CHUNK_ITEMS))
      stop = course.searchAt(passes, first, Math.min(size, course.turns - first)).findStop();
    this.#lastStop = stop < 0 ? course.turns : stop;
    return this.#lastStop;
  }

  /** Rows with gaps seldom need scratch. */
  #chunkItemsFor({ manner }: Layout): number {
    if (manner === 'staged' || this.#totals.length > 0) return CHUNK_ITEMS;
    return manner === 'pitched' ? 8 * CHUNK_ITEMS : Infinity;
  }

  #firstState(): State {
    const { expressions, folds, packings } = this.plan;
    const state: State = new Map();
    for (const track of this.#totals) {
      const first = expressions.valueOf(track.first);
      if (typeof first === 'bigint') decline(`\`${track.slot.name}\` is a total of bigints`);
      state.set(track, first);
    }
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

  /** What those variables hold after so many turns. The last turn must not have made its stores yet. */
  #closedAfter(turns: number): unknown[] {
    const valueIn = valuesIn(this.plan, [turns - 1]);
    return this.plan.closed.map(({ next }) => valueIn(next));
  }

  /** Puts the new values of the written names into `results`. With `isWhole`, it runs all turns or none. */
  run(results: unknown[], isWhole: boolean, leastItems: number): void {
    const { plan } = this;
    const { values } = plan.expressions.entry;
    const course = this.#courses.find(leastItems);
    const { sizes, layout, doubtful } = course;
    for (let i = 0; i < doubtful.length; i++)
      if (!hasOnlyElements(doubtful[i], values, this.services))
        decline(`${quote(doubtful[i].way.reads[0].at)} may be a property that is no element`);
    let state = this.#totals.length > 0 ? this.#firstState() : NO_STATE;
    const turns = (plan.stop ? this.#search(course) : course.turns) - Number(plan.leavesLastTurn);
    if (isWhole && turns < sizes[0]) decline('it ends early, or leaves the values of its last turn behind');
    if (turns <= 0) decline('it ends after a turn or two');

    // A loop that is taken whole has no second chance, and so is one chunk.
    const most = isWhole ? turns : Math.ceil(this.#chunkItemsFor(layout) / course.turnItems);
    const passes = this.#passesFor(layout, most < turns);
    let done = 0;
    let closed = NO_VALUES;
    try {
      while (done < turns) {
        const end = Math.min(done + most, turns);
        const closedAtEnd = plan.closed.length > 0 ? this.#closedAfter(end) : NO_VALUES;
        state = runChunk(course.chunkAt(passes, done, end - done), state);
        closed = closedAtEnd;
        done = end;
      }
    } catch (error) {
      if (done === 0)
        throw (error as { code?: string }).code === 'ERR_LANEWISE_LOOP_LIMIT'
          ? new Declined('an inner loop turns very often')
          : error;
    }

    for (let i = 0; i < plan.stepping.length; i++) {
      const { slot, first, step } = plan.stepping[i];
      slot.assign(asSmall((values[first] as number) + (values[step] as number) * done), values, results);
    }
    for (let i = 0; i < closed.length; i++) plan.closed[i].slot.assign(asSmall(closed[i]), values, results);
    state.forEach((value, { slot }) => {
      slot.assign(asSmall(value), values, results);
    });
    if (plan.result !== undefined) results.push(values[plan.result]);
  }
}

/** V8 has a faster form for small integers, and compiles the rest of the function for the form that it sees. */
const asSmall = (value: unknown): unknown =>
  typeof value === 'number' && Object.is(value, value | 0) ? value | 0 : value;
