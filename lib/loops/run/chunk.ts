// Runs some consecutive turns of the marked loop. Whatever may fail comes before the first store that could not be repeated.

import type { Columns } from '../../../binding';
import { BYTE_MASK } from '../../checks/masks';
import { STORED } from '../../elements/stored';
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
import { isNumber } from '../plan/index';
import type { Choice, Fold, Running } from '../plan/totals';
import { beats, fold, isExactSum, isOfBits, winnerAmong } from './folding';
import { type Item, type Layout, pitchOf } from './layout';
import { valuesIn } from './one-turn';
import type { Passes, Total } from './passes';
import type { Place } from './places';
import { scratchFor } from './scratch';

/** The values of the totals. */
export type State = Map<Running, unknown>;

/** By a fold's operator: the reduction that gives it, and how that joins its first value. */
const REDUCTIONS: Partial<Record<Fold['operator'], [ReductionName, (a: number, b: number) => number]>> = {
  '+': ['sum', (a, b) => a + b],
  'Math.max': ['max', (a, b) => Math.max(a, b)],
  'Math.min': ['min', (a, b) => Math.min(a, b)],
};

export class Chunk {
  readonly #values: unknown[];
  /** As the programs have them. */
  readonly #shape: number[];
  readonly #items: number;

  /** `sizes` has the turns along each axis of the nest, of which the marked loop's start at `first`. */
  constructor(
    readonly passes: Passes,
    readonly first: number,
    readonly sizes: readonly number[],
  ) {
    const { order, chunk } = passes.space;
    this.#values = passes.plan.expressions.entry.values;
    this.#values[chunk[0]] = first;
    this.#values[chunk[1]] = first + sizes[0] - 1;
    this.#shape = order.map((axis) => sizes[axis]);
    this.#items = sizeOf(sizes);
  }

  /** The first turn that leaves the loop, or -1. */
  findStop(): number {
    const [stops] = scratchFor([this.#items]);
    const operands = [stops, 1];
    store(
      'lanewise',
      this.passes.search().prepare(this.#values, this.#shape, this.#items, operands),
      this.#items,
      1,
      0,
      operands,
    );
    const at = addon.find(this.#items, 1, stops, BYTE_MASK);
    return at < this.#items ? this.first + at : -1;
  }

  /** Gives the totals after these turns. */
  run(layout: Layout, places: readonly Place[], before: State): State {
    const { folds, choices, inner } = this.passes.plan;
    for (const { way, stride, table } of this.passes.space.windows) {
      const {
        array,
        base,
        way: { least, most },
      } = places[way];
      this.#values[table.step] = array.subarray(base + least, base + most + 1 + stride * (this.first + this.sizes[0]));
    }
    const state = before.size > 0 ? new Map(before) : before;
    // A total has a program to itself only if no other work would be done twice.
    const isAlone = layout.manner !== 'scattered' && layout.items.length === 0;
    const mayReduce = isAlone && (inner.length === 0 || (folds.length === 1 && choices.length === 0));
    const totals: Total[] = [];
    for (const total of folds) if (!mayReduce || !this.#reduceFold(total, state)) totals.push(total);
    for (const total of choices) if (!mayReduce || !this.#reduceChoice(total, state)) totals.push(total);
    if (layout.manner === 'pitched' && this.#fillRows(layout, places)) return state;
    const columns = layout.items.length + totals.length > 0 ? this.#fill(layout, places, totals, state) : [];
    if (layout.manner === 'scattered') this.#scatter();
    if (layout.manner === 'staged' || layout.manner === 'pitched')
      this.#copyOut(layout, places, columns, before, state);
    return state;
  }

  /** False if the program cannot skip the gaps between the rows. */
  #fillRows(layout: Layout, places: readonly Place[]): boolean {
    const [{ program, itemBytes }, [item], [rows, row]] = [this.passes.columns([]), layout.items, this.#shape];
    const pitch = pitchOf(item, places, layout, this.sizes);
    if (Number.isNaN(pitch)) return false;
    const items = (rows - 1) * pitch + row;
    const operands = [this.#bytesAt(item, places, layout, itemBytes[0] * items), itemBytes[0]];
    const variants = program.prepare(this.#values, this.#shape, this.#items, operands);
    if (!variants.spreadRows(pitch)) return false;
    store('lanewise', variants, items, 1, 0, operands);
    return true;
  }

  /** Runs the program that writes columns, and folds those of the totals. */
  #fill(layout: Layout, places: readonly Place[], totals: readonly Total[], state: State): Uint8Array[] {
    const { program, itemBytes } = this.passes.columns(totals);
    const direct = layout.manner === 'direct' ? layout.items.length : 0;
    const columns: Uint8Array[] = [];
    for (let i = 0; i < direct; i++)
      columns.push(this.#bytesAt(layout.items[i], places, layout, itemBytes[i] * this.#items));
    if (direct < itemBytes.length)
      columns.push(...scratchFor(itemBytes.slice(direct).map((bytes) => bytes * this.#items)));
    const operands: Columns = [];
    for (let i = 0; i < columns.length; i++) operands.push(columns[i], itemBytes[i]);
    if (layout.isInPlace) operands.push(columns[0], itemBytes[0]);
    const variants = program.prepare(this.#values, this.#shape, this.#items, operands);
    store('lanewise', variants, this.#items, columns.length, Number(layout.isInPlace), operands);
    for (let i = 0, output = columns.length - totals.length; i < totals.length; i++, output++)
      this.#fold(totals[i], columns[output], variants, output, state);
    return columns;
  }

  /** The element at which an item lies in the program's first turn. */
  #startOf({ way, first }: Item, places: readonly Place[], { flips }: Layout): number {
    const { base, strides } = places[way];
    return strides.reduce(
      (start, stride, axis) => start + (flips[axis] ? stride * (this.sizes[axis] - 1) : 0),
      base + first + strides[0] * this.first,
    );
  }

  #bytesAt(item: Item, places: readonly Place[], layout: Layout, length: number): Uint8Array {
    const { buffer, byteOffset, BYTES_PER_ELEMENT } = places[item.way].array;
    return new Uint8Array(buffer, byteOffset + this.#startOf(item, places, layout) * BYTES_PER_ELEMENT, length);
  }

  #takesAnyOrder({ wrapper, operands, track }: Fold, bound: number, state: State): boolean {
    if (!wrapper && this.passes.plan.isApproximate) return true;
    return wrapper?.isModular !== false && isExactSum(state.get(track) as number, bound, this.#items * operands.length);
  }

  /** `accepts` may refuse the program once it is known. */
  #reduction(total: Total, name: ReductionName, accepts?: (program: Nested) => boolean): Float64Array | undefined {
    const tables: Columns = [];
    const { chosen } = this.passes.reduction(total, name).prepare(this.#values, this.#shape, this.#items, tables);
    if (accepts?.(chosen) === false) return undefined;
    const results = new Float64Array(chosen.contents.length);
    reduce(
      flatJob(requestFor(name, undefined, false), chosen, [chunkOf(this.#items, [])], tables),
      results,
      STORED.float64,
    );
    return results;
  }

  /** These two are false if no reduction gives the total. */
  #reduceFold(total: Fold, state: State): boolean {
    const [{ operator, operands, wrapper, track }, { areInexact }] = [total, this.passes];
    const [name, join] = REDUCTIONS[operator] ?? [];
    if (!name || !join || areInexact.has(total)) return false;
    const results = this.#reduction(total, name, ({ wholeBounds }) => {
      const bound = Math.max(...wholeBounds.slice(0, operands.length));
      if (operator !== '+' || this.#takesAnyOrder(total, bound, state)) return true;
      if (bound === Infinity || wrapper?.isModular === false) areInexact.add(total);
      return false;
    });
    if (!results || (wrapper && results.some(Number.isNaN))) return false;
    const joined = results.reduce((a, b) => join(a, b), state.get(track) as number);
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
    const { chosen } = program.prepare(this.#values, this.#shape, this.#items, tables);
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

  #copyOut(
    layout: Layout,
    places: readonly Place[],
    columns: readonly Uint8Array[],
    before: State,
    state: State,
  ): void {
    const [{ items, order, flips }, { packings, expressions }] = [layout, this.passes.plan];
    const counts = packings.map((_, i) => addon.countTrue(this.#items, columns[items.length + i], BYTE_MASK));
    for (const [i, { track, step }] of packings.entries())
      state.set(track, (before.get(track) as number) + step * counts[i]);
    for (const [i, item] of items.entries()) {
      const { way, array, strides, base } = places[item.way];
      const { width } = way.table.type;
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      if (way.packing) {
        const [number, { track }] = [packings.indexOf(way.packing), way.packing];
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
      const offset = this.#startOf(item, places, layout) * width;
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
