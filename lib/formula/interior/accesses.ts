// Which reads stay within their tables, and the ways through those that neighbouring items take together.

import { MAX_ACCESSES, MAX_AXES, MAX_SEGMENT, MAX_STRIDE } from '../../host/enums';
import type { Box, Condition } from '../box';
import type { TableInput } from '../inputs';
import { BASE, FIRST_QUOTIENT, type Linear, type Monomial } from '../linear';
import {
  constantOf,
  difference,
  isPlain,
  isUniform,
  keyOf,
  scaled,
  strideOf,
  sumOf,
  timesUniform,
  without,
} from './wholes';

/** Reads that lie further apart get a pointer each. */
const MAX_OFFSET = 2 ** 20;
/** Steep reads share a way if their constants fall into the same stretch of so many elements. A fourth of the first lies below 0. */
const STEEP_OFFSETS = 128;
/** A panel pays for itself if an item reads at least so many elements of it. */
const LEAST_STEEP_READS = 8;
const MAX_STEEP_WAYS = 16;

/** Reads of one table whose indices differ only by a constant. */
export interface Way {
  readonly number: number;
  readonly table: number;
  /** The elements from one item of a row to the next. */
  readonly step: number;
  readonly itemBytes: number;
  /** Its items lie far apart, and are one element each. native/formula/panels.h brings them side by side. */
  readonly isSteep: boolean;
  /** In bytes. Only that of a steep way has the last axis. */
  readonly start: Linear;
  readonly counters: readonly number[];
}

/** An element that is sure to exist. Without a way, each lane still has to find it by its index. */
export interface Inside {
  way?: Way;
  /** The item that has it, in bytes from the way's start, and which of that item's elements it is. */
  readonly offset?: number;
  readonly component?: number;
}

const isOfQuotient = ({ variable }: Monomial): boolean => variable >= FIRST_QUOTIENT && variable < BASE;

const isCounter = (variable: number): boolean => variable >= MAX_AXES && variable < FIRST_QUOTIENT;

/** Whether a lap's items can be loaded together, as whole lanes or as narrow items of up to 4 bytes. */
function isLoadable({ type: { width } }: TableInput, step: number): boolean {
  const [bytes, lane] = [step * width, Math.max(4, width)];
  return step >= 0 && (bytes <= 4 || (bytes % lane === 0 && bytes <= MAX_STRIDE * lane));
}

export class Accesses {
  readonly ways: Way[] = [];
  readonly #byKey = new Map<string, Way>();
  /** By steep way that no loop or row goes along, its reads. */
  readonly #fields = new Map<Way, Inside[]>();

  constructor(
    readonly box: Box,
    readonly assume: (condition: Condition) => boolean,
    readonly hasRows: boolean,
    /** By counter, the uniform that has its turns. */
    readonly turns: readonly number[],
  ) {}

  /** So many elements from `first` on exist. */
  #fits(first: Linear, elements: number, length: Linear): boolean {
    return this.assume([first, difference(length, first, -elements)]);
  }

  /** A stride that is an argument becomes a constant of the program. */
  #stepOf(table: TableInput, index: Linear): number | undefined {
    const stride = strideOf(index, this.box.sizes.length - 1);
    const step = this.box.stridesOf(stride)[BASE];
    if (stride.every(isPlain)) return isLoadable(table, step) ? step : undefined;
    const isShort = this.assume([stride, difference(constantOf(MAX_STRIDE), stride)]);
    const sides = [difference(stride, constantOf(step)), difference(constantOf(step), stride)];
    return isShort && this.assume(sides) && isLoadable(table, step) ? step : undefined;
  }

  #wayFor(model: Omit<Way, 'number' | 'start' | 'counters'>, start: Linear): Way | undefined {
    const key = `${model.table} ${model.step} ${keyOf(start)}`;
    if (!this.#byKey.has(key) && this.ways.length < MAX_ACCESSES) {
      const counters = start.flatMap(({ variable }) => (isCounter(variable) ? variable - MAX_AXES : []));
      const way = { ...model, number: this.ways.length, start, counters };
      this.#byKey.set(key, way);
      this.ways.push(way);
    }
    return this.#byKey.get(key);
  }

  /** The size of what multiplies `variable`, if its sign can be assumed. */
  #distanceAlong(index: Linear, variable: number): Linear | undefined {
    const stride = strideOf(index, variable);
    const distance = scaled(stride, this.box.stridesOf(stride)[BASE] < 0 ? -1 : 1);
    return this.assume([distance]) ? distance : undefined;
  }

  /** Whether an item's turns read much of one short segment of the table. */
  #hasDenseTurns(index: Linear, width: number): boolean {
    let [span, reads] = [constantOf(1), constantOf(1)];
    for (const variable of new Set(index.map((monomial) => monomial.variable).filter(isCounter))) {
      const [distance, turns] = [this.#distanceAlong(index, variable), this.turns[variable - MAX_AXES]];
      if (!distance) return false;
      span = sumOf(span, difference(timesUniform(distance, turns), distance));
      reads = timesUniform(reads, turns);
    }
    return this.assume([
      difference(reads, [], -LEAST_STEEP_READS / 2),
      difference(scaled(reads, MAX_STRIDE), span),
      difference([], span, MAX_SEGMENT / width - STEEP_OFFSETS),
    ]);
  }

  /** Whether the next row reads the same elements, or their close neighbours. */
  #hasDenseRows(index: Linear): boolean {
    const axis = this.box.sizes.length - 2;
    const distance = axis >= 0 && this.#distanceAlong(index, axis);
    return distance ? this.assume([difference([], distance, MAX_STRIDE)]) : false;
  }

  /** For an element that exists. */
  #steeply(table: number, { type: { width } }: TableInput, index: Linear): Inside {
    const hasTurns = index.some(({ variable }) => isCounter(variable));
    const isFull = this.ways.filter(({ isSteep }) => isSteep).length >= MAX_STEEP_WAYS;
    if (hasTurns && !this.#hasDenseTurns(index, width)) return {};
    const constant = index.find(isPlain)?.factor ?? 0;
    const offset = constant - STEEP_OFFSETS * Math.floor(constant / STEEP_OFFSETS + 1 / 4);
    const start = scaled(difference(index, constantOf(offset)), width);
    const way = isFull
      ? this.#byKey.get(`${table} 1 ${keyOf(start)}`)
      : this.#wayFor({ table, step: 1, itemBytes: width, isSteep: true }, start);
    const inside = { way, offset: offset * width };
    if (way && !hasTurns && !this.#hasDenseRows(index))
      this.#fields.set(way, [...(this.#fields.get(way) ?? []), inside]);
    return inside;
  }

  /** Once all reads are found. Those of a few scattered fields are faster lane by lane. */
  dropSparseWays(): void {
    for (const reads of this.#fields.values()) {
      const offsets = [...new Set(reads.map(({ offset = 0, way }) => offset / (way as Way).itemBytes))];
      const isDense =
        offsets.length >= LEAST_STEEP_READS && Math.max(...offsets) - Math.min(...offsets) < 4 * offsets.length;
      for (const read of isDense ? [] : reads) read.way = undefined;
    }
  }

  /** Where a way is so many steps further along an axis. The ways must have room for one more. */
  shifted(way: Way, axis: number, steps: number): { way: Way; offset: number } {
    const shift = scaled(strideOf(way.start, axis), steps);
    const offset = shift.find(isPlain)?.factor ?? 0;
    const isNear = offset % (way.itemBytes || 1) === 0 && Math.abs(offset) < MAX_OFFSET;
    const start = difference(sumOf(way.start, shift), [], isNear ? -offset : 0);
    return { way: this.#wayFor(way, start) as Way, offset: isNear ? offset : 0 };
  }

  /** Undefined if the element at `index` may be missing. */
  find(number: number, table: TableInput, length: Linear, index: Linear): Inside | undefined {
    const [last, { width }] = [this.box.sizes.length - 1, table.type];
    const isLinear = this.hasRows && !isUniform(index) && !index.some(isOfQuotient);
    const step = isLinear ? this.#stepOf(table, index) : undefined;
    if (step !== undefined) {
      const constant = index.find(isPlain)?.factor ?? 0;
      const size = Math.max(1, step);
      const component = ((constant % size) + size) % size;
      const offset = (constant - component) % (size * MAX_OFFSET);
      const item = difference(index, constantOf(component));
      const start = scaled(without(difference(item, constantOf(offset)), last), width);
      const way =
        this.#fits(item, size, length) &&
        this.#wayFor({ table: number, step, itemBytes: step * width, isSteep: false }, start);
      if (way) return { way, offset: offset * width, component };
    }
    if (!this.#fits(index, 1, length)) return undefined;
    // Neighbours that lie close together, as in a reversed row, are permuted for less.
    const distance = isLinear && step === undefined && this.#distanceAlong(index, last);
    return distance && this.assume([difference(distance, [], -2)]) ? this.#steeply(number, table, index) : {};
  }
}
