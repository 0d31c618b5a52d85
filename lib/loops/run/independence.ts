// Whether the turns of one entry are independent, by real addresses. Lanes read all memory as it was before the loop, so
// no turn may read what an earlier one has written, nor write what another writes.

import { addon } from '../../host/addon';
import type { TypedArray } from '../../types';
import { follows, type Use } from '../plan/ways';
import { byteLengthOf } from '../read/tables';
import { decline, quote } from '../read/world';
import { type Place, rangeOf } from './places';

/** Which turn of another use meets a store: the store's own, one before it, or one after it. */
const [SAME, EARLIER, LATER] = [1, 2, 4];
const ANY = SAME | EARLIER | LATER;
const MAX_TRIES = 256;

/**
 * For two uses with the same strides. They meet if the other's turn is further on by a distance between `low` and `high`.
 * Only the first `ordered` axes tell one turn from another.
 */
function meetings(
  strides: readonly number[],
  sizes: readonly number[],
  ordered: number,
  low: number,
  high: number,
): number {
  const order = sizes.map((_, axis) => axis).sort((a, b) => Math.abs(strides[b]) - Math.abs(strides[a]));
  const steps = sizes.map(() => 0);
  let [found, tries] = [0, 0];
  const search = (depth: number, distance: number): void => {
    if (depth === order.length) {
      const first = steps.find((step, axis) => step !== 0 && axis < ordered) ?? 0;
      if (distance > low && distance < high) found |= first === 0 ? SAME : first < 0 ? EARLIER : LATER;
      return;
    }
    const [axis, stride] = [order[depth], strides[order[depth]]];
    let reach = 0;
    for (let i = depth + 1; i < order.length; i++) reach += Math.abs(strides[order[i]]) * (sizes[order[i]] - 1);
    const ends = stride === 0 ? [-1, 1] : [(low - reach - distance) / stride, (high + reach - distance) / stride];
    const last = Math.min(sizes[axis] - 1, Math.floor(Math.max(...ends)));
    for (
      steps[axis] = Math.max(1 - sizes[axis], Math.ceil(Math.min(...ends)));
      steps[axis] <= last && found !== ANY;
      steps[axis]++
    ) {
      if (++tries > MAX_TRIES) found = ANY;
      search(depth + 1, distance + stride * steps[axis]);
    }
  };
  search(0, 0);
  return found;
}

/**
 * The bytes from the start of one array to that of another, or Infinity if they have no byte in common. A subscript outside
 * its array touches no memory, so it does not matter what the allocator has put next to it.
 */
export function distanceOf(from: TypedArray, to: TypedArray): number {
  if (from === to) return 0;
  const distance = addon.distance(from, to);
  return distance < byteLengthOf(from) && -distance < byteLengthOf(to) ? distance : Infinity;
}

type Constants = readonly [least: number, most: number];

class Pair {
  readonly #distance: number;
  readonly #widths: readonly [number, number];
  readonly #strides: readonly number[];
  /** How many axes lie around both. Within one turn of those, one use is all before the other. */
  readonly #ordered: number;
  /** Whether both move alike along those. */
  readonly #areParallel: boolean;
  /** By axis, the turns in which both move alike, and the others. One of each pair is 1. */
  readonly #stepped: readonly number[];
  readonly #passed: readonly number[];

  constructor(
    readonly store: Place,
    readonly other: Place,
    readonly sizes: readonly number[],
  ) {
    const [own, its] = [store.way.table.type.width, other.way.table.type.width];
    this.#distance = distanceOf(store.array, other.array);
    this.#widths = [own, its];
    this.#strides = store.strides.map((stride) => stride * own);
    const areAlike = sizes.map((size, axis) => size === 1 || this.#strides[axis] === other.strides[axis] * its);
    this.#ordered = Math.min(store.way.writeDepth, other === store ? Infinity : other.way.readDepth || Infinity);
    this.#areParallel = !areAlike.slice(0, this.#ordered).includes(false);
    this.#stepped = sizes.map((size, axis) => (areAlike[axis] ? size : 1));
    this.#passed = sizes.map((size, axis) => (areAlike[axis] ? 1 : size));
  }

  /** In bytes from the start of the store's array, for so many turns along each axis. */
  #bytesOf(sizes: readonly number[], own: Constants, its: Constants): [number, number, number, number] {
    const [[start, end], [otherStart, otherEnd]] = [
      rangeOf(this.store, sizes, ...own),
      rangeOf(this.other, sizes, ...its),
    ];
    const [[width, otherWidth], distance] = [this.#widths, this.#distance];
    return [start * width, end * width, distance + otherStart * otherWidth, distance + otherEnd * otherWidth];
  }

  meetings(own: Constants, its: Constants): number {
    const [{ store, other }, whole] = [this, this.#bytesOf(this.sizes, own, its)];
    if (whole[1] <= whole[2] || whole[3] <= whole[0]) return 0;
    // A store that packs may lag behind by any number of turns.
    if (!other.isLinear || other.way.packing) return ANY;
    // Where they move differently, each is taken to use all that it passes. The two halves of a mirrored row still lie apart.
    const [start, end, otherStart, otherEnd] = this.#bytesOf(this.#passed, own, its);
    if (store.way.packing)
      return this.#areParallel && otherStart >= end - store.way.packing.step * this.#widths[0] ? SAME | EARLIER : ANY;
    const met = meetings(this.#strides, this.#stepped, this.#ordered, start - otherEnd, end - otherStart);
    return this.#areParallel || met === 0 ? met : ANY;
  }
}

const constantsOf = ({ constant }: Use): Constants => [constant, constant];
const constantsIn = ({ way }: Place): Constants => [way.least, way.most];

/** Gives whether an item may read, through `other`, what a later one stores. */
function requireApart(store: Place, other: Place, sizes: readonly number[]): boolean {
  const [pair, { way }, isOwn] = [new Pair(store, other, sizes), store, store === other];
  // Within a way that packs or stays where it is, only equal constants meet.
  const isSettled = isOwn && (way.isFixed || way.packing);
  const met = isSettled ? SAME : pair.meetings(constantsIn(store), constantsIn(other));
  if (met === 0 || (isOwn && met === SAME && store.low === store.high && way.isOrderly)) return false;
  let readsAhead = false;
  for (const write of way.writes) {
    for (const read of other.way.reads) {
      const turns = pair.meetings(constantsOf(write), constantsOf(read));
      if (turns & LATER) decline(`${quote(read.at)} ${turns === ANY ? 'may be' : 'is'} written by an earlier turn`);
      if (turns & SAME && follows(read, write))
        decline(`${quote(read.at)} is the element that ${quote(write.at)} has just written`);
      // An outer turn has many items.
      const ahead = other.way.readDepth < sizes.length ? SAME | EARLIER : EARLIER;
      readsAhead ||= other.way.isReadByItems && (turns & ahead) !== 0;
    }
    for (const rival of other.way.writes) {
      const turns = isSettled
        ? Number(write.constant === rival.constant)
        : pair.meetings(constantsOf(write), constantsOf(rival));
      if (rival === write && turns > SAME) decline(`several turns write the same ${quote(write.at)}`);
      if (rival !== write && turns !== 0) decline(`${quote(write.at)} and ${quote(rival.at)} may write one element`);
    }
  }
  return readsAhead;
}

/** Gives whether an item may read what a later one stores. */
export function requireIndependent(places: readonly Place[], sizes: readonly number[]): boolean {
  let readsAhead = false;
  for (const store of places)
    if (store.way.writes.length > 0)
      for (const other of places) if (requireApart(store, other, sizes)) readsAhead = true;
  return readsAhead;
}

/** Whether only the turns that differ along these axes alone use an element of the store, and they by its own subscript. */
export function isApartAlong(
  store: Place,
  places: readonly Place[],
  sizes: readonly number[],
  axes: readonly number[],
): boolean {
  const meets = (other: Place): boolean =>
    new Pair(store, other, sizes).meetings(constantsIn(store), constantsIn(other)) !== 0;
  const others = sizes.map((size, axis) => (axes.includes(axis) ? 1 : size));
  return !places.some((other) => other !== store && meets(other)) && !requireApart(store, store, others);
}
