// Some consecutive turns of the marked loop: where their items lie, and their programs.

import type { Columns } from '../../../binding';
import { BYTE_MASK } from '../../checks/masks';
import { lengthOf } from '../../elements/types';
import type { Nested } from '../../formula/compile';
import { addon } from '../../host/addon';
import { store } from '../../launch/store';
import type { Variants } from '../../launch/variants';
import { sizeOf } from '../../strided/view';
import type { TypedArray } from '../../types';
import { plainViewOf } from '../read/tables';
import type { Passes } from './passes';
import type { Place } from './places';
import type { Preparation, Program } from './program';
import { SCRATCH } from './scratch';

/** It holds no array, and so serves all entries with its course. */
export class Chunk {
  /** As the programs have them. */
  readonly shape: readonly number[];
  readonly items: number;
  /** By item of the layout: the element at which it lies in the program's first turn. */
  readonly starts: readonly number[];
  /** The same turns, with the axes of the layout's prelude. */
  readonly prelude: Chunk | undefined;
  readonly #preparations: Preparation<Nested>[] = [];

  /** `sizes` has the turns along each axis of the nest, of which the marked loop's start at `first`. */
  constructor(
    readonly passes: Passes,
    readonly places: readonly Place[],
    readonly first: number,
    readonly sizes: readonly number[],
  ) {
    const { order, flips } = passes.space;
    this.shape = order.map((axis) => sizes[axis]);
    this.items = sizeOf(this.shape);
    this.starts = passes.layout.items.map((item) => {
      const { base, strides } = places[item.way];
      return strides.reduce(
        (start, stride, axis) => start + (flips[axis] ? stride * (sizes[axis] - 1) : 0),
        base + item.first + strides[0] * first,
      );
    });
    this.prelude = passes.prelude && new Chunk(passes.prelude, places, first, sizes);
  }

  is(passes: Passes, first: number, turns: number): boolean {
    return this.passes === passes && this.first === first && this.sizes[0] === turns;
  }

  /** Gives the entry the values that are this chunk's own. */
  enter(): void {
    const { plan, space } = this.passes;
    const { values } = plan.expressions.entry;
    values[space.chunk[0]] = this.first;
    values[space.chunk[1]] = this.first + this.sizes[0] - 1;
    for (let i = 0; i < space.windows.length; i++) {
      const { way: number, stride, table } = space.windows[i];
      const { base, way } = this.places[number];
      const array = way.table.operandIn(values);
      const end = Math.min(base + way.most + 1 + stride * (this.first + this.sizes[0]), lengthOf(array));
      values[table.step] = plainViewOf(array, base + way.least, end - base - way.least);
    }
  }

  /** Appends the program's tables to `columns`. */
  prepare<P extends Nested>(program: Program<P>, columns: Columns): Variants<P> {
    let last = this.#preparations.find((each) => each.program === program) as Preparation<P> | undefined;
    if (!last) {
      last = { program, version: -1, variants: undefined, snapshot: undefined };
      this.#preparations.push(last);
    }
    return program.prepare(this.passes.plan.expressions.entry, last, this.shape, this.items, columns);
  }

  /** So many items of the layout's item `number` from `first` on, in their own array. */
  columnAt(number: number, first: number, items: number): TypedArray {
    const { plan, layout } = this.passes;
    const { way, length } = layout.items[number];
    const array = plan.ways[way].table.operandIn(plan.expressions.entry.values);
    return plainViewOf(array, this.starts[number] + first * length, items * length);
  }

  /** The first turn that leaves the loop, or -1. */
  findStop(): number {
    this.enter();
    const stops = SCRATCH.columnsFor([1], this.items)[0];
    const operands = [stops, 1];
    store('lanewise', this.prepare(this.passes.search(), operands), this.items, 1, 0, operands);
    const at = addon.find(this.items, 1, stops, BYTE_MASK);
    return at < this.items ? this.first + at : -1;
  }
}
