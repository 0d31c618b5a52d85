// Runs some consecutive turns of the marked loop. Whatever may fail comes before the first store that could not be repeated.

import type { Columns } from '../../../binding';
import { BYTE_MASK } from '../../checks/masks';
import { STORED } from '../../elements/stored';
import { lengthOf } from '../../elements/types';
import type { Nested } from '../../formula/compile';
import { addon } from '../../host/addon';
import { store } from '../../launch/store';
import type { Variants } from '../../launch/variants';
import { chunkOf, flatJob, reduce } from '../../reduce/driver';
import type { ReductionName } from '../../reduce/kinds';
import { requestFor } from '../../reduce/request';
import { handleOf, wasForgotten } from '../../run';
import { copyView } from '../../strided/copy';
import { rowMajor, sizeOf } from '../../strided/view';
import type { TypedArray } from '../../types';
import type { Choice, Fold, Running } from '../plan/totals';
import { isNumber } from '../read/expressions';
import { plainViewOf } from '../read/tables';
import { beats, fold, isExactSum, isOfBits, winnerAmong } from './folding';
import { pitchOf } from './layout';
import { valuesIn } from './one-turn';
import type { Passes, Total } from './passes';
import type { Place } from './places';
import type { Preparation, Program } from './program';
import { scratchFor } from './scratch';

/** The values of the totals. */
export type State = Map<Running, unknown>;

const NO_TOTALS: readonly Total[] = [];

/** By a fold's operator: the reduction that gives it, and how that joins its first value. */
const REDUCTIONS: Partial<Record<Fold['operator'], { name: ReductionName; join(a: number, b: number): number }>> = {
  '+': { name: 'sum', join: (a, b) => a + b },
  'Math.max': { name: 'max', join: (a, b) => Math.max(a, b) },
  'Math.min': { name: 'min', join: (a, b) => Math.min(a, b) },
};

/** It holds no array, and so serves all entries with its course. */
export class Chunk {
  /** As the programs have them. */
  readonly #shape: number[];
  readonly #items: number;
  /** By item of the layout: the element at which it lies in the program's first turn. */
  readonly #starts: number[];
  readonly #preparations: Preparation<Nested>[] = [];

  /** `sizes` has the turns along each axis of the nest, of which the marked loop's start at `first`. */
  constructor(
    readonly passes: Passes,
    readonly places: readonly Place[],
    readonly first: number,
    readonly sizes: readonly number[],
  ) {
    const { order, flips } = passes.space;
    this.#shape = order.map((axis) => sizes[axis]);
    this.#items = sizeOf(sizes);
    this.#starts = passes.layout.items.map((item) => {
      const { base, strides } = places[item.way];
      return strides.reduce(
        (start, stride, axis) => start + (flips[axis] ? stride * (sizes[axis] - 1) : 0),
        base + item.first + strides[0] * first,
      );
    });
  }

  is(passes: Passes, first: number, turns: number): boolean {
    return this.passes === passes && this.first === first && this.sizes[0] === turns;
  }

  /** Gives the entry the values that are this chunk's own. */
  #enter(): void {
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

  #prepare<P extends Nested>(program: Program<P>, columns: Columns): Variants<P> {
    let last = this.#preparations.find((each) => each.program === program) as Preparation<P> | undefined;
    if (!last) {
      last = { program, version: -1, variants: undefined, snapshot: undefined };
      this.#preparations.push(last);
    }
    return program.prepare(this.passes.plan.expressions.entry, last, this.#shape, this.#items, columns);
  }

  /** The first turn that leaves the loop, or -1. */
  findStop(): number {
    this.#enter();
    const stops = scratchFor([1], this.#items)[0];
    const operands = [stops, 1];
    store('lanewise', this.#prepare(this.passes.search(), operands), this.#items, 1, 0, operands);
    const at = addon.find(this.#items, 1, stops, BYTE_MASK);
    return at < this.#items ? this.first + at : -1;
  }

  /** Gives the totals after these turns. */
  run(before: State): State {
    this.#enter();
    const { manner, items } = this.passes.layout;
    const state = before.size > 0 ? new Map(before) : before;
    const totals = before.size > 0 ? this.#reduceSome(state) : NO_TOTALS;
    if (manner === 'pitched' && this.#fillRows()) return state;
    const columns = items.length + totals.length > 0 ? this.#fill(totals, state) : [];
    if (manner === 'scattered') this.#scatter();
    if (manner === 'staged' || manner === 'pitched') this.#copyOut(columns, before, state);
    return state;
  }

  /** Gives the totals that are left for columns. */
  #reduceSome(state: State): Total[] {
    const { folds, choices, inner } = this.passes.plan;
    const { manner, items } = this.passes.layout;
    // A total has a program to itself only if no other work would be done twice.
    const isAlone = manner !== 'scattered' && items.length === 0;
    const mayReduce = isAlone && (inner.length === 0 || (folds.length === 1 && choices.length === 0));
    const totals: Total[] = [];
    for (const total of folds) if (!mayReduce || !this.#reduceFold(total, state)) totals.push(total);
    for (const total of choices) if (!mayReduce || !this.#reduceChoice(total, state)) totals.push(total);
    return totals;
  }

  /** False if the program cannot skip the gaps between the rows. */
  #fillRows(): boolean {
    const { layout } = this.passes;
    const { program, itemBytes } = this.passes.columns(NO_TOTALS);
    const pitch = pitchOf(layout.items[0], this.places, layout, this.sizes);
    if (Number.isNaN(pitch)) return false;
    const items = (this.#shape[0] - 1) * pitch + this.#shape[1];
    const operands = [this.#columnAt(0, items), itemBytes[0]];
    const variants = this.#prepare(program, operands);
    if (!variants.spreadRows(pitch)) return false;
    store('lanewise', variants, items, 1, 0, operands);
    return true;
  }

  /** Runs the program that writes columns, and folds those of the totals. */
  #fill(totals: readonly Total[], state: State): Uint8Array[] {
    const { manner, items, isInPlace } = this.passes.layout;
    const { program, itemBytes } = this.passes.columns(totals);
    const direct = manner === 'direct' ? items.length : 0;
    const columns: Uint8Array[] = [];
    for (let i = 0; i < direct; i++) columns.push(this.#columnAt(i, this.#items) as Uint8Array);
    if (direct < itemBytes.length) columns.push(...scratchFor(itemBytes.slice(direct), this.#items));
    const operands: Columns = [];
    for (let i = 0; i < columns.length; i++) operands.push(columns[i], itemBytes[i]);
    if (isInPlace) operands.push(columns[0], itemBytes[0]);
    const variants = this.#prepare(program, operands);
    store('lanewise', variants, this.#items, columns.length, Number(isInPlace), operands);
    for (let i = 0, output = columns.length - totals.length; i < totals.length; i++, output++)
      this.#fold(totals[i], columns[output], variants, output, state);
    return columns;
  }

  /** So many items of the layout's item `number`, in their own array. */
  #columnAt(number: number, items: number): TypedArray {
    const { plan, layout } = this.passes;
    const { way, length } = layout.items[number];
    return plainViewOf(
      plan.ways[way].table.operandIn(plan.expressions.entry.values),
      this.#starts[number],
      items * length,
    );
  }

  #takesAnyOrder({ wrapper, operands, track }: Fold, bound: number, state: State): boolean {
    if (!wrapper && this.passes.plan.isApproximate) return true;
    return wrapper?.isModular !== false && isExactSum(state.get(track) as number, bound, this.#items * operands.length);
  }

  /** `accepts` may refuse the program once it is known. */
  #reduction(total: Total, name: ReductionName, accepts?: (program: Nested) => boolean): Float64Array | undefined {
    const { program, results } = this.passes.reduction(total, name);
    const tables: Columns = [];
    const { chosen } = this.#prepare(program, tables);
    if (accepts?.(chosen) === false) return undefined;
    reduce(
      flatJob(requestFor(name, undefined, false), chosen, [chunkOf(this.#items, [])], tables),
      results,
      STORED.float64,
    );
    return results;
  }

  /** These two are false if no reduction gives the total. */
  #reduceFold(total: Fold, state: State): boolean {
    const { operator, operands, wrapper, track } = total;
    const { areInexact } = this.passes;
    const reduction = REDUCTIONS[operator];
    if (!reduction || areInexact.has(total)) return false;
    const results = this.#reduction(total, reduction.name, ({ wholeBounds }) => {
      const bound = Math.max(...wholeBounds.slice(0, operands.length));
      if (operator !== '+' || this.#takesAnyOrder(total, bound, state)) return true;
      if (bound === Infinity || wrapper?.isModular === false) areInexact.add(total);
      return false;
    });
    if (!results || (wrapper && results.some(Number.isNaN))) return false;
    const joined = results.reduce((a, b) => reduction.join(a, b), state.get(track) as number);
    state.set(track, wrapper ? wrapper.apply(joined) : joined);
    return true;
  }

  #reduceChoice(choice: Choice, state: State): boolean {
    const { sign, takesTies, isNegated, leader, values } = choice;
    if (takesTies || isNegated) return false;
    const best = leader && Number(state.get(leader[0]));
    if (leader && values.length === 0 && (isNumber(leader[1]) || leader[1].operator === 'read')) {
      const [extreme] = this.#reduction(choice, sign > 0 ? 'max' : 'min') as Float64Array;
      const wins = beats(choice, extreme, best as number);
      if (wins && extreme !== 0) state.set(leader[0], extreme);
      // The first of two zeros stays, and only its position tells which that is.
      if (!wins || extreme !== 0) return true;
    }
    const [position] = this.#reduction(choice, sign > 0 ? 'argmax' : 'argmin') as Float64Array;
    if (
      position < this.#items &&
      (!leader || beats(choice, Number(this.#valuesAt(position)(leader[1])), best as number))
    )
      this.#choose(choice, position, undefined, state);
    return true;
  }

  #valuesAt(position: number): ReturnType<typeof valuesIn> {
    const turns = this.sizes.map((size, axis) => Math.floor(position / sizeOf(this.sizes.slice(axis + 1))) % size);
    return valuesIn(this.passes.plan, turns.with(0, turns[0] + this.first));
  }

  #choose({ leader, values }: Choice, position: number, key: number | undefined, state: State): void {
    const valueIn = this.#valuesAt(position);
    for (const [track, value] of leader ? [leader, ...values] : values)
      state.set(track, key !== undefined && value === leader?.[1] && isNumber(value) ? key : valueIn(value));
  }

  #fold(
    total: Total,
    { buffer, byteOffset, length }: Uint8Array,
    variants: Variants<Nested>,
    output: number,
    state: State,
  ): void {
    if ('key' in total) {
      const keys = new Float64Array(buffer, byteOffset, length / 8);
      const winner = winnerAmong(total, total.leader ? Number(state.get(total.leader[0])) : -1, keys);
      if (winner >= 0) this.#choose(total, winner, keys[winner], state);
      return;
    }
    const column = isOfBits(total)
      ? new Int32Array(buffer, byteOffset, length / 4)
      : new Float64Array(buffer, byteOffset, length / 8);
    const bound = Math.max(
      variants.chosen.wholeBounds[output],
      variants.box ? variants.checked().wholeBounds[output] : 0,
    );
    state.set(
      total.track,
      fold(
        total,
        state.get(total.track) as number,
        column,
        total.operator === '+' && this.#takesAnyOrder(total, bound, state),
      ),
    );
  }

  #scatter(): void {
    const program = this.passes.scatter();
    const tables: Columns = [];
    const { chosen } = this.#prepare(program, tables);
    const targets = program.making.targets?.length as number;
    const modify = (): number =>
      addon.modify(
        this.#items,
        handleOf(chosen),
        0,
        tables.length / 2 - targets,
        targets,
        chosen.weight,
        chosen.numbers,
        ...tables,
      );
    while (wasForgotten('lanewise', chosen, modify()));
  }

  #copyOut(columns: readonly Uint8Array[], before: State, state: State): void {
    const { items, order, flips } = this.passes.layout;
    const { packings, expressions } = this.passes.plan;
    const counts = packings.map((_, i) => addon.countTrue(this.#items, columns[items.length + i], BYTE_MASK));
    for (let i = 0; i < packings.length; i++)
      state.set(packings[i].track, (before.get(packings[i].track) as number) + packings[i].step * counts[i]);
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      const { way, array, strides, base } = this.places[item.way];
      const { width } = way.table.type;
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      if (way.packing) {
        const number = packings.indexOf(way.packing);
        const { track } = way.packing;
        const start = base + item.first + (before.get(track) as number) - (expressions.valueOf(track.first) as number);
        pack(
          bytes.subarray(start * width),
          columns[i],
          columns[items.length + number],
          counts[number],
          item.length * width,
        );
        continue;
      }
      const steps = order.map((axis) => (flips[axis] ? -width : width) * strides[axis]);
      const shape = [...this.#shape, item.length * width];
      const offset = this.#starts[i] * width;
      copyView(
        { data: bytes, components: 1, shape, strides: [...steps, 1], offset },
        rowMajor(columns[i] as TypedArray, shape),
      );
    }
  }
}

/** What does not fit is dropped. */
function pack(to: Uint8Array, column: Uint8Array, mask: Uint8Array, count: number, itemBytes: number): void {
  if (count === 0) return;
  const packed = count * itemBytes <= to.length ? to.subarray(0, count * itemBytes) : new Uint8Array(count * itemBytes);
  addon.filter(mask.length, itemBytes, packed, column, mask, BYTE_MASK);
  if (packed.buffer !== to.buffer) to.set(packed.subarray(0, to.length));
}
