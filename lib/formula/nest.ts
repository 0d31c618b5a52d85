// What a program with axes has assumed, and how a call's numbers become the words that native/formula/nest.h reads.

import { MAX_ACCESSES, MAX_AXES, MAX_COUNTERS } from '../host/enums';
import { settings } from '../host/settings';
import { Box, type Condition } from './box';
import { BASE, FIRST_QUOTIENT, type Linear } from './linear';

/** A number that a whole call shares, from its scalars and the uniforms before. */
export interface Uniform {
  compute(numbers: Float64Array, values: readonly number[]): number;
  /** If it is set, the program takes the value for a whole number of at most this size. */
  bound?: number;
}

/** `Math.floor(above / below)`, where `above` is never negative, and `below` is uniform and positive. */
export interface Quotient {
  readonly above: Linear;
  readonly below: Linear;
}

export interface Assumptions {
  /** The words of the shape's sizes. */
  readonly firstWord: number;
  readonly axes: number;
  readonly mayHaveEdges: boolean;
  readonly uniforms: Uniform[];
  /** By counter, the uniform that has its turns. */
  readonly counters: number[];
  /** What each of those variables is. */
  readonly quotients: Quotient[];
  /** In the order in which they were tried. The program does not rely on one that was declined. */
  readonly conditions: { readonly condition: Condition; readonly isAssumed: boolean }[];
}

/** A way through a table. */
export interface Access {
  readonly table: number;
  readonly itemBytes: number;
  readonly isSteep: boolean;
  /** In bytes. Only that of a steep access has the last axis. */
  readonly start: Linear;
  /** The bytes from `start` on that an item may touch. */
  readonly reach: number;
}

/** Rows that are computed at once. They follow each other along an axis before the last. */
export interface Block {
  readonly axis: number;
  readonly rows: number;
}

/** A block stores beyond its piece, and WebAssembly has only that piece's window. */
export const suitsBlock = ({ first, end }: Box, { axis, rows }: Block): boolean =>
  settings.tier !== 'wasm' && end[axis] - first[axis] >= 2 * rows;

export interface Nest extends Assumptions {
  /** What the formula would gain from, and whether this program has it. */
  readonly block?: Block & { readonly isTaken: boolean };
  /** The program has one axis for all items, since their rows are too short for its lanes. */
  readonly isFlat: boolean;
  /** The program has one axis for all items, and a second of size 1. */
  readonly isSingle: boolean;
  /** The items that a row must have within the box, or that it must not have if the program is flat. */
  readonly leastRow: number;
  readonly accesses: readonly Access[];
  /** By axis, whether the program computes with its index. */
  readonly usesIndex: readonly boolean[];
  /** By table, whether the program reads it at indices that only its lanes know. */
  readonly readsTable: readonly boolean[];
  /** Whether it is harmless to run an item for which the assumptions fail: no loop could then go on for ever, and no fault arise. */
  readonly mayRunEdges: boolean;
}

/** The fewest items that all engines have a lap for. Reductions and bits pay more for each row, and so need `LONG_ROW`. */
export const SHORT_ROW = 16;

export const MAX_NEST_WORDS = 3 * MAX_AXES + MAX_COUNTERS + MAX_ACCESSES * (1 + MAX_AXES + MAX_COUNTERS);

export const wordsInNest = ({ isFlat, isSingle, axes, counters, accesses }: Nest): number =>
  accesses.reduce(
    (words, { isSteep }) => words + axes + counters.length + Number(isSteep),
    3 * (isSingle ? 2 : isFlat ? 1 : axes) + counters.length,
  );

export function boxOf({ firstWord, axes, mayHaveEdges }: Assumptions, numbers: Float64Array): Box {
  const sizes: number[] = [];
  for (let axis = 0; axis < axes; axis++) sizes.push(numbers[firstWord + axis]);
  return new Box(sizes, mayHaveEdges);
}

/** Gives a quotient its range over the whole shape. False if it is not what it should be. */
export function placeQuotient(box: Box, number: number, { above, below }: Quotient): boolean {
  const divisor = box.stridesOf(below)[BASE];
  const [least, most] = [1, -1].map((sign) => box.extremeOf(box.stridesOf(above), sign, true));
  if (!(least >= 0 && divisor >= 1)) return false;
  box.first[FIRST_QUOTIENT + number] = Math.floor(least / divisor);
  box.end[FIRST_QUOTIENT + number] = Math.floor(most / divisor) + 1;
  return true;
}

/** The interior of a call. Undefined if the compiler would assume other things for it. */
export function interiorOf(assumptions: Assumptions, numbers: Float64Array): Box | undefined {
  const box = boxOf(assumptions, numbers);
  for (const { compute, bound } of assumptions.uniforms) {
    const value = compute(numbers, box.values);
    if (bound && !(Number.isInteger(value) && Math.abs(value) <= bound)) return undefined;
    box.values.push(value);
  }
  for (const [counter, turns] of assumptions.counters.entries()) box.end[MAX_AXES + counter] = box.values[turns];
  if (!assumptions.quotients.every((quotient, i) => placeQuotient(box, i, quotient))) return undefined;
  for (const { condition, isAssumed } of assumptions.conditions)
    if (box.assume(condition) !== isAssumed) return undefined;
  return box;
}

/** The axes that a program runs over. */
export interface Axes {
  readonly sizes: number[];
  readonly first: number[];
  readonly end: number[];
}

/**
 * The axes of the box, with each joined to the last if all accesses go straight on from one row to the next. The edges between
 * such rows are then run too, and overwritten later. Undefined if the rows do not suit this program, by their length or their number.
 */
export function axesOf(nest: Nest, box: Box): Axes | undefined {
  const [last, { block }] = [nest.axes - 1, nest];
  if (block && block.isTaken !== suitsBlock(box, block)) return undefined;
  if (nest.isSingle) return { sizes: [box.count, 1], first: [0, 0], end: [box.count, 1] };
  if (nest.isFlat)
    return box.sizes[last] < nest.leastRow ? { sizes: [box.count], first: [0], end: [box.count] } : undefined;
  const [sizes, first, end] = [[...box.sizes], box.first.slice(0, nest.axes), box.end.slice(0, nest.axes)];
  for (let axis = last - 1; axis > (block?.isTaken ? block.axis : -1); axis--) {
    if (sizes[axis] === 1) continue;
    const row = sizes[last];
    const isDense = nest.accesses.every(({ start, itemBytes, isSteep }) => {
      const strides = box.stridesOf(start);
      return strides[axis] === row * (isSteep ? strides[last] : itemBytes);
    });
    const isWhole = end[last] - first[last] === row;
    if (nest.usesIndex[axis] || nest.usesIndex[last] || !isDense || !(isWhole || nest.mayRunEdges)) break;
    first[last] += first[axis] * row;
    end[last] += (end[axis] - 1) * row;
    sizes[last] *= sizes[axis];
    [sizes[axis], first[axis], end[axis]] = [1, 0, 1];
  }
  return sizes[last] === box.count || end[last] - first[last] >= nest.leastRow ? { sizes, first, end } : undefined;
}

/** Into `numbers`, from `word` on. A table with a footprint is passed from the start of that on. */
export function writeNest(
  numbers: Float64Array,
  word: number,
  { axes, counters, accesses }: Nest,
  box: Box,
  { sizes, first, end }: Axes,
  footprints: readonly ({ readonly start: number } | undefined)[],
): void {
  let at = word;
  for (let axis = 0; axis < sizes.length; axis++) {
    numbers[at++] = sizes[axis];
    numbers[at++] = first[axis];
    numbers[at++] = end[axis];
  }
  for (const turns of counters) numbers[at++] = box.values[turns];
  for (const { table, start, isSteep } of accesses) {
    const strides = box.stridesOf(start);
    // A stride that is never taken may have any size.
    const strideOf = (variable: number): number => (box.end[variable] > 1 ? strides[variable] : 0);
    numbers[at++] = strides[BASE] - (footprints[table]?.start ?? 0);
    for (let axis = 0; axis < axes - 1; axis++) numbers[at++] = strideOf(axis);
    if (isSteep) numbers[at++] = strides[axes - 1];
    for (let counter = 0; counter < counters.length; counter++) numbers[at++] = strideOf(MAX_AXES + counter);
  }
}
