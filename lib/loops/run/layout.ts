// How the stores of one entry reach their arrays. A program writes dense columns, so the stores of a turn are joined into items.
//
//   direct      The items fill a stretch of the array, which is then the column itself.
//   pitched     The same, but for a gap after each row, of as many items in all columns. It is staged if the program cannot skip those.
//   staged      The column is scratch, and is copied to its places afterwards.
//   scattered   Each lane stores its element by its index, under its mask. That alone drops a store outside its array, and
//               writes no byte that the loop would not.

import { BASE } from '../../formula/linear';
import { SHORT_ROW } from '../../formula/nest';
import { MAX_STRIDE, MAX_TURNS } from '../../host/enums';
import { settings } from '../../host/settings';
import { isShared } from '../../kinds';
import type { Plan } from '../plan/index';
import { decline, quote } from '../read/world';
import { distanceOf } from './independence';
import { type Place, rangeOf, turnsWithin } from './places';

/** Adjacent elements of a way, by the constant of the first. Those that a turn does not write keep what they hold. */
export interface Item {
  readonly way: number;
  readonly first: number;
  readonly length: number;
}

/**
 * A way whose reads get a table of their own, which starts where they do. A loop that is entered for each row of an image
 * then gives its program the same numbers each time, and so needs no other program, nor a new look at this one.
 */
export interface Window {
  readonly way: number;
  readonly stride: number;
}

/** All that a program depends on, beside the plan. */
export interface Layout {
  /** The nest's axes as the program has them, the outermost first, and by axis whether that runs backwards. */
  readonly order: readonly number[];
  readonly flips: readonly boolean[];
  /** The other axes, which turn within each item. */
  readonly interchanged: readonly number[];
  readonly manner: 'direct' | 'pitched' | 'staged' | 'scattered';
  readonly items: readonly Item[];
  /** Whether the program reads from arrays that it stores to: through tables, or with the only item as an input column. */
  readonly overlap: 'none' | 'tables' | 'column';
  readonly windows: readonly Window[];
  /** That of the plan's prelude. */
  readonly prelude?: Layout | undefined;
}

/** A search has the marked loop alone for an axis. */
export const OF_SEARCH: Layout = {
  order: [0],
  flips: [false],
  interchanged: [],
  manner: 'direct',
  items: [],
  overlap: 'none',
  windows: [],
};

export const MAX_ELEMENTS = 64;

const writesOf = (places: readonly Place[]): Place[] =>
  places.filter(({ way }) => way.writes.length > 0 && !way.isFixed);
const isConditional = ({ way }: Place): boolean => way.writes.some(({ when }) => when.value !== true);

/** Whether some elements of one array and all of another's have a byte in common. */
function overlaps(
  place: Place,
  [first, end]: readonly number[],
  other: Place,
  [start, stop] = [0, other.array.length],
): boolean {
  const [width, otherWidth, distance] = [
    place.way.table.type.width,
    other.way.table.type.width,
    distanceOf(place.array, other.array),
  ];
  return first * width < distance + stop * otherWidth && distance + start * otherWidth < end * width;
}

/** The marked loop's first turns that lanes can run, and whether they must be scattered. */
export function turnsFor(places: readonly Place[], sizes: readonly number[]): [turns: number, isScattered: boolean] {
  let [most, fitting, isScattered] = [sizes[0], sizes[0], false];
  for (const place of places) {
    const { way, array } = place;
    if (way.mustFit) most = Math.min(most, turnsWithin(place, sizes));
    if (way.writes.length === 0 || way.isFixed || way.packing) continue;
    fitting = Math.min(
      fitting,
      turnsWithin(place, sizes, way.writes[0].constant, way.writes[way.writes.length - 1].constant),
    );
    isScattered ||= isConditional(place) && (isShared(array.buffer) || way.table.type.name === 'float16');
  }
  isScattered ||= fitting < Math.min(most - 1, (most * 7) / 8) || fitting === 0;
  return [isScattered ? most : Math.min(most, fitting), isScattered && most > 0];
}

/** Runs of adjacent constants, each of at most `longest`. */
function runsOf({ way }: Place, number: number, longest: number): Item[] {
  const items: { way: number; first: number; length: number }[] = [];
  for (const { constant } of way.writes) {
    const last = items.at(-1);
    if (last && last.first + last.length === constant && last.length < longest) last.length++;
    else items.push({ way: number, first: constant, length: 1 });
  }
  return items;
}

/** Whether each axis steps over all that the next covers, or with `isDense` over exactly that. */
function isNested(
  { strides }: Place,
  { order, flips }: Pick<Layout, 'order' | 'flips'>,
  sizes: readonly number[],
  length: number,
  isDense: boolean,
): boolean {
  let span = length;
  for (const axis of order.toReversed().filter((each) => sizes[each] > 1)) {
    const stride = isDense ? (flips[axis] ? -1 : 1) * strides[axis] : Math.abs(strides[axis]);
    if (isDense ? stride !== span : stride < span) return false;
    span = stride * sizes[axis];
  }
  return true;
}

function itemsOf(
  place: Place,
  places: readonly Place[],
  axes: Pick<Layout, 'order' | 'flips'>,
  sizes: readonly number[],
): Item[] {
  const [{ way, array, base, strides }, number] = [place, places.indexOf(place)];
  const [least, most] = [way.writes[0].constant, way.writes[way.writes.length - 1].constant];
  const length = Math.abs(strides[axes.order.at(-1) as number]);
  const runs = runsOf(place, number, MAX_ELEMENTS);
  const { width, name } = way.table.type;
  if (way.packing && (runs.length > 1 || runs[0].length !== length || base + least < 0))
    decline(`${quote(way.writes[0].at)} leaves gaps as it packs`);
  const mayFill = most - least < length && length * width <= MAX_STRIDE * Math.max(4, width) && name !== 'float16';
  if (runs[0].length >= length || !mayFill || isShared(array.buffer) || !isNested(place, axes, sizes, length, false))
    return runs;

  // An item with gaps is still far faster than its elements one by one.
  const aligned = least - ((((base + least) % length) + length) % length);
  for (const first of [aligned, least, most + 1 - length]) {
    const range = rangeOf(place, sizes, first, first + length - 1);
    const isAlone = places.every(
      (other) =>
        other === place || other.way.writes.length === 0 || !overlaps(place, range, other, rangeOf(other, sizes)),
    );
    if (first + length > most && range[0] >= 0 && range[1] <= array.length && isAlone)
      return [{ way: number, first, length }];
  }
  return runs;
}

/** For a nest of two axes whose rows are dense and long: the items from one row to the next. Else NaN. */
export function pitchOf(
  { way, length }: Item,
  places: readonly Place[],
  { order, flips }: Pick<Layout, 'order' | 'flips'>,
  sizes: readonly number[],
): number {
  const [pitch, step] = order.map((axis) => ((flips[axis] ? -1 : 1) * places[way].strides[axis]) / length);
  const row = sizes[order[1]];
  return order.length === 2 && step === 1 && Number.isInteger(pitch) && pitch >= row && row >= SHORT_ROW ? pitch : NaN;
}

/** Whether the program needs what some elements of the place's items held. */
const isKept = (place: Place, items: readonly Item[], places: readonly Place[]): boolean =>
  !place.way.packing &&
  items.some(
    ({ way, first, length }) =>
      places[way] === place &&
      place.way.writes.filter(
        ({ constant, when }) => constant >= first && constant < first + length && when.value === true,
      ).length < length,
  );

/** The places that are read, and whose arrays have some of an item's memory. */
function readersOf(item: Item, items: readonly Item[], places: readonly Place[], sizes: readonly number[]): Place[] {
  const place = places[item.way];
  const range = rangeOf(place, sizes, item.first, item.first + item.length - 1);
  return places.filter(
    (other) => (other.way.reads.length > 0 || isKept(other, items, places)) && overlaps(place, range, other),
  );
}

function windowsOf(places: readonly Place[], sizes: readonly number[]): Window[] {
  return places.flatMap((place, way) => {
    const [{ reads, whole, packing }, [stride]] = [place.way, place.strides];
    const isSliding =
      sizes.length === 1 && reads.length > 0 && !packing && whole?.linear.some(({ variable }) => variable === BASE);
    const isPlain =
      place.isLinear &&
      stride > 0 &&
      stride <= MAX_ELEMENTS &&
      whole?.linear.every(({ variable }) => variable === BASE || variable === 0);
    return isSliding && isPlain && turnsWithin(place, sizes) === sizes[0] ? { way, stride } : [];
  });
}

function preludeLayoutOf({ prelude }: Plan, places: readonly Place[]): Layout | undefined {
  if (!prelude) return undefined;
  const order = Array.from({ length: prelude.depth }, (_, axis) => axis);
  const items = writesOf(places)
    .filter(({ way }) => way.writeDepth === prelude.depth)
    .flatMap((place) => runsOf(place, places.indexOf(place), MAX_ELEMENTS));
  return { ...OF_SEARCH, order, flips: order.map(() => false), manner: 'staged', items };
}

/** What an entry has found out about its turns. */
interface Findings extends Pick<Layout, 'interchanged'> {
  readonly isScattered: boolean;
  /** Whether an item may read what a later one stores. */
  readonly readsAhead: boolean;
}

export function layoutFor(
  plan: Plan,
  places: readonly Place[],
  sizes: readonly number[],
  counts: readonly number[],
  { isScattered, readsAhead, interchanged }: Findings,
): Layout {
  const writes = writesOf(places).filter(({ way }) => way.writeDepth === sizes.length);
  const prelude = preludeLayoutOf(plan, places);
  const hasTotals = plan.folds.length + plan.choices.length + plan.packings.length > 0;
  // Totals need the turns in their order. Otherwise the first store decides.
  const strides = hasTotals || writes.length === 0 ? undefined : writes[0].strides;
  const sizeOf = (axis: number): number => (sizes[axis] === 1 ? Number.MAX_VALUE : Math.abs(strides?.[axis] ?? 0));
  const order = sizes
    .flatMap((_, axis) => (interchanged.includes(axis) ? [] : axis))
    .sort((a, b) => (strides ? sizeOf(b) - sizeOf(a) : 0));
  const flips = sizes.map((_, axis) => (strides?.[axis] ?? 0) < 0);
  const axes = { order, flips, interchanged, windows: windowsOf(places, sizes), prelude };
  // A program gives up on a loop that may be endless. No array must have changed by then.
  const mayGiveUp = plan.inner.some((loop) => !(counts[plan.counters.loops.indexOf(loop)] < MAX_TURNS));
  if (isScattered) {
    const isCopiedWhole = settings.tier === 'wasm' && writes.some(({ array }) => isShared(array.buffer));
    if (mayGiveUp || isCopiedWhole || plan.packings.length > 0 || prelude?.items.length)
      decline(
        `${quote(writes[0].way.writes[0].at)} or another store lies outside its array, or is to shared memory under a condition`,
      );
    // The addon takes each target whole, and refuses two that overlap.
    for (const place of writes)
      if (
        writes.some((other) => other.way.table !== place.way.table && overlaps(place, [0, place.array.length], other))
      )
        decline(`${quote(place.way.writes[0].at)} must be stored lane by lane, but its array overlaps another target`);
    return { ...axes, manner: 'scattered', items: [], overlap: 'none' };
  }

  const items = writes.flatMap((place) => itemsOf(place, places, axes, sizes));
  const overlapping = items.flatMap((item) => readersOf(item, items, places, sizes));
  const staged: Layout = { ...axes, manner: 'staged', items, overlap: overlapping.length > 0 ? 'tables' : 'none' };
  const isDense = items.every(({ way, length }) => isNested(places[way], axes, sizes, length, true));
  const pitches = items.map((item) => pitchOf(item, places, axes, sizes));
  const isPitched = !hasTotals && pitches.every((pitch) => pitch === pitches[0]);
  if (mayGiveUp || plan.packings.length > 0 || !(isDense || isPitched)) return staged;
  const manner = isDense ? 'direct' : 'pitched';
  if (overlapping.length === 0) return { ...staged, manner };
  // Stores in place cannot be repeated. So no total may follow them, and no inner loop, whose items may run twice.
  if (hasTotals || plan.inner.length + interchanged.length > 0 || readsAhead) return staged;
  const ofItems = overlapping.filter((other) => other.way.isReadByItems || isKept(other, items, places));
  if (ofItems.length === 0) return { ...staged, manner, overlap: 'none' };
  const [{ way, first, length }] = items;
  const own = places[way];
  const isColumn =
    isDense &&
    items.length === 1 &&
    ofItems.every((other) => other === own) &&
    own.way.least >= first &&
    own.way.most < first + length;
  return { ...staged, manner, overlap: isColumn ? 'column' : 'tables' };
}
