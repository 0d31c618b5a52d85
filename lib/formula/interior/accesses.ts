// Which reads stay within their tables, and the ways through those that neighbouring items take together.

import { MAX_ACCESSES, MAX_AXES, MAX_STRIDE } from '../../host/enums';
import type { Box, Condition } from '../box';
import type { TableInput } from '../inputs';
import { BASE, FIRST_QUOTIENT, type Linear, type Monomial } from '../linear';
import { constantOf, difference, isPlain, isUniform, keyOf, scaled, strideOf, without } from './wholes';

/** Reads that lie further apart get a pointer each. */
const MAX_OFFSET = 2 ** 20;

/** Reads of one table whose indices differ only by a constant. */
export interface Way {
  readonly number: number;
  readonly table: number;
  /** The elements from one item of a row to the next. */
  readonly step: number;
  readonly itemBytes: number;
  /** In bytes, without the last axis. */
  readonly start: Linear;
  readonly counters: readonly number[];
}

/** An element that is sure to exist. Without a way, each lane still has to find it by its index. */
export interface Inside {
  readonly way?: Way;
  /** The item that has it, in bytes from the way's start, and which of that item's elements it is. */
  readonly offset?: number;
  readonly component?: number;
}

const isOfQuotient = ({ variable }: Monomial): boolean => variable >= FIRST_QUOTIENT && variable < BASE;

/** Whether a lap's items can be loaded together, as whole lanes or as narrow items of up to 4 bytes. */
function isLoadable({ type: { width, name } }: TableInput, step: number): boolean {
  const [bytes, lane] = [step * width, Math.max(4, width)];
  return name !== 'float16' && step >= 0 && (bytes <= 4 || (bytes % lane === 0 && bytes <= MAX_STRIDE * lane));
}

export class Accesses {
  readonly ways: Way[] = [];
  readonly #byKey = new Map<string, Way>();

  constructor(
    readonly box: Box,
    readonly assume: (condition: Condition) => boolean,
    readonly hasRows: boolean,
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

  #wayFor(table: number, { type }: TableInput, step: number, first: Linear): Way | undefined {
    const start = scaled(without(first, this.box.sizes.length - 1), type.width);
    const key = `${table} ${step} ${keyOf(start)}`;
    if (!this.#byKey.has(key) && this.ways.length < MAX_ACCESSES) {
      const counters = start.flatMap(({ variable }) =>
        variable >= MAX_AXES && variable < BASE ? variable - MAX_AXES : [],
      );
      const way = { number: this.ways.length, table, step, itemBytes: step * type.width, start, counters };
      this.#byKey.set(key, way);
      this.ways.push(way);
    }
    return this.#byKey.get(key);
  }

  /** Undefined if the element at `index` may be missing. */
  find(number: number, table: TableInput, length: Linear, index: Linear): Inside | undefined {
    const step =
      this.hasRows && !isUniform(index) && !index.some(isOfQuotient) ? this.#stepOf(table, index) : undefined;
    if (step !== undefined) {
      const constant = index.find(isPlain)?.factor ?? 0;
      const size = Math.max(1, step);
      const component = ((constant % size) + size) % size;
      const offset = (constant - component) % (size * MAX_OFFSET);
      const item = difference(index, constantOf(component));
      const way =
        this.#fits(item, size, length) && this.#wayFor(number, table, step, difference(item, constantOf(offset)));
      if (way) return { way, offset: offset * table.type.width, component };
    }
    return this.#fits(index, 1, length) ? {} : undefined;
  }
}
