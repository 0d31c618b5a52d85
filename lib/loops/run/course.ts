// All that an entry decides by its whole numbers and by where its arrays lie. Later entries are often just like it, and
// deciding again would take them as long as lanes do.

import { lengthOf } from '../../elements/types';
import { settings } from '../../host/settings';
import { sizeOf } from '../../strided/view';
import { TOO_SHORT } from '../outcome';
import type { Plan } from '../plan/index';
import { isOfSharedMemory, type Table } from '../read/tables';
import { isExact, isWholeNumber } from '../read/wholes';
import { decline } from '../read/world';
import { type Arrangement, Arrangements } from './arrangement';
import { Chunk } from './chunk';
import { distanceOf } from './independence';
import type { Layout } from './layout';
import type { Passes } from './passes';
import { isSureOfElements, Place } from './places';
import { ANY, Recent } from './recent';

const MAX_ITEMS = 2 ** 31 - 1;
/** Enough for the passes of a large Fourier transform, or the levels of an image pyramid. */
const MAX_COURSES = 32;

export class Course {
  /** How many first turns lanes may take. */
  readonly turns: number;
  readonly layout: Layout;
  /** The items that one more turn of the marked loop adds. */
  readonly turnItems: number;
  /** The places whose subscripts may name a property, which each entry must rule out. */
  readonly doubtful: readonly Place[];
  /** The last that has run turns, and the last that has searched. */
  #chunk: Chunk | undefined;
  #search: Chunk | undefined;

  /** `sizes` has the turns along each axis of the nest. */
  constructor(
    { turns, layout }: Arrangement,
    readonly places: readonly Place[],
    readonly sizes: readonly number[],
  ) {
    this.turns = turns;
    this.layout = layout;
    const { order } = layout;
    this.turnItems = order.includes(0) ? sizeOf(order.map((axis) => sizes[axis])) / sizes[0] : 0;
    this.doubtful = places.filter((place) => place.way.reads.length > 0 && !isSureOfElements(place, sizes));
  }

  searchAt(passes: Passes, first: number, turns: number): Chunk {
    if (!this.#search?.is(passes, first, turns)) this.#search = new Chunk(passes, this.places, first, [turns]);
    return this.#search;
  }

  chunkAt(passes: Passes, first: number, turns: number): Chunk {
    if (!this.#chunk?.is(passes, first, turns))
      this.#chunk = new Chunk(passes, this.places, first, this.sizes.with(0, turns));
    return this.#chunk;
  }
}

export class Courses {
  readonly #arrangements: Arrangements;
  /** Those that are written come first. */
  readonly #tables: readonly Table[];
  readonly #written: number;
  readonly #known = new Recent<Course>(MAX_COURSES);
  #last: { readonly version: number; readonly key: readonly number[]; readonly course: Course } | undefined;

  constructor(readonly plan: Plan) {
    const written = new Set(plan.ways.flatMap(({ table, writes }) => (writes.length > 0 ? table : [])));
    this.#tables = [...new Set([...written, ...plan.ways.map(({ table }) => table)])];
    this.#written = written.size;
    this.#arrangements = new Arrangements(plan);
  }

  /** For the entry at hand. */
  find(leastItems: number): Course {
    const { values, version } = this.plan.expressions.entry;
    const key = this.#keyOfArrays(values, leastItems);
    const last = this.#last;
    if (last?.version === version && key.every((number, i) => number === last.key[i])) return last.course;
    // Counters and subscripts are trusted only if they are made of whole numbers, so all other values count as one.
    for (let i = 0; i < values.length; i++) key.push(isWholeNumber(values[i]) ? (values[i] as number) : ANY);
    const course = this.#known.find(key, () => this.#decide(leastItems));
    this.#last = { version, key, course };
    return course;
  }

  #keyOfArrays(values: readonly unknown[], leastItems: number): number[] {
    const key = [leastItems, Number(settings.tier === 'wasm')];
    const tables = this.#tables;
    for (let i = 0; i < tables.length; i++) {
      const array = tables[i].operandIn(values);
      key.push(lengthOf(array));
      if (i >= this.#written) continue;
      key.push(Number(isOfSharedMemory(array)));
      for (let k = i + 1; k < tables.length; k++) key.push(distanceOf(array, tables[k].operandIn(values)));
    }
    return key;
  }

  #decide(leastItems: number): Course {
    const { plan } = this;
    const { values } = plan.expressions.entry;
    const counts = plan.countsAt(values);
    const sizes = plan.axes.map((loop) => counts[plan.counters.loops.indexOf(loop)]);
    if (sizes[0] === 0) decline('it has no turns');
    if (!(sizeOf(sizes) <= MAX_ITEMS) || !plan.counters.trusted.every((whole) => isExact(whole, values, counts)))
      decline('its counters are fractions, are too large, or never reach their end');
    if (sizeOf(sizes) < leastItems) decline(TOO_SHORT);
    const places = plan.ways.map((way) => new Place(way, plan, counts));
    return new Course(this.#arrangements.find(places, sizes, counts), places, sizes);
  }
}
