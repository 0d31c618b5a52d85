// A turn's uses of memory, in groups whose subscripts differ only by a constant.

import type { Spot } from '../../formula/formula';
import { isPlain, keyOf } from '../../formula/interior/wholes';
import type { Expression } from '../read/expressions';
import type { Cell, Occurrence } from '../read/memory';
import type { Table } from '../read/tables';
import { largerOf, type Whole } from '../read/wholes';
import { decline, quote } from '../read/world';
import type { Running } from './totals';

export interface Use {
  readonly constant: number;
  readonly at: Spot;
  readonly read: Expression;
}

export interface Lookup extends Use {
  readonly times: Occurrence['times'];
}

export interface Writing extends Use {
  readonly cell: Cell;
  readonly value: Expression;
  readonly when: Expression;
}

/** Whether a turn reads after it has stored, and does not know. The stored cell itself gives the right value at any time. */
export const follows = ({ times }: Lookup, write: Writing): boolean =>
  [...times].some(([cell, time]) => time > write.cell.time && cell !== write.cell);

/** `out[n++] = …` under a condition. `n` grows by `step` in each turn that stores. */
export interface Packing {
  readonly track: Running;
  readonly when: Expression;
  readonly step: number;
}

export const storedApart = (one: Spot, other: Spot): never =>
  decline(`${quote(one)} and ${quote(other)} are stored in different loops`);

export class Way {
  readonly reads: Lookup[] = [];
  /** By their constants. */
  readonly writes: Writing[] = [];
  least = Infinity;
  most = -Infinity;
  /** Whether a use outside the array would not simply be dropped, or give `undefined`. */
  mustFit: boolean;
  /** How many axes of the nest lie around its innermost read, and how many its stores go along. */
  readDepth = 0;
  writeDepth = 0;
  /** Whether the program of the nest's items reads through it, and not only the entry or the prelude. */
  isReadByItems = false;

  constructor(
    readonly table: Table,
    /** Without its constant. Undefined for subscripts that are not linear. */
    public whole: Whole | undefined,
    /** Of elements that stand for variables, and so stay where they are. */
    readonly isFixed: boolean,
    readonly packing: Packing | undefined,
  ) {
    this.mustFit = isFixed || table.kind === 'view';
  }

  /** Whether each turn uses each element either to read and then write it, or for just one of those. */
  get isOrderly(): boolean {
    return this.writes.every(
      (write, i) =>
        write.constant !== this.writes[i - 1]?.constant &&
        this.reads.every((read) => read.constant !== write.constant || !follows(read, write)),
    );
  }
}

export class Ways {
  readonly #byKey = new Map<string, Way>();

  constructor(readonly wholeOf: (index: Expression) => Whole | undefined) {}

  get all(): Way[] {
    return [...this.#byKey.values()];
  }

  #place(table: Table, given: Whole | undefined, isFixed = false, packing?: Packing): [Way, constant: number] {
    const constant = given?.linear.find(isPlain)?.factor ?? 0;
    const whole = given && { ...given, linear: given.linear.filter((monomial) => !isPlain(monomial)) };
    const key = `${table.step} ${isFixed} ${packing?.track.start.id} ${whole && keyOf(whole.linear)}`;
    const way = this.#byKey.get(key) ?? new Way(table, whole, isFixed, packing);
    this.#byKey.set(key, way);
    if (whole && way.whole)
      way.whole = {
        ...whole,
        size: largerOf(way.whole.size, whole.size),
        wrapped: largerOf(way.whole.wrapped, whole.wrapped),
      };
    [way.least, way.most] = [Math.min(way.least, constant), Math.max(way.most, constant)];
    return [way, constant];
  }

  addRead(read: Expression, times: Lookup['times'], depth: number, isOfItems: boolean): void {
    const [way, constant] = this.#place(read.table as Table, this.wholeOf(read.args[0]));
    way.reads.push({ constant, at: read.at, times, read });
    way.readDepth = Math.max(way.readDepth, depth);
    way.isReadByItems ||= isOfItems;
  }

  /** `depth` is as in a way. */
  addWrite(
    cell: Cell,
    depth: number,
    value: Expression,
    when: Expression,
    packing?: Packing,
    wholeOf = this.wholeOf,
  ): void {
    const { table, at, old, spellings } = cell;
    const [[way, constant], ...others] = [...spellings].map((index) =>
      this.#place(table, wholeOf(index), !cell.value.loop, packing),
    );
    if (!way.whole || others.some((other) => other[0] !== way || other[1] !== constant))
      decline(`the subscript of ${quote(at)} does not step evenly, so two turns might write one element`);
    if (way.writes.length > 0 && way.writeDepth !== depth) storedApart(way.writes[0].at, at);
    way.writeDepth = depth;
    way.mustFit ||= cell.isReadBack;
    way.writes.push({ constant, at, cell, read: old, value, when });
    way.writes.sort((a, b) => a.constant - b.constant);
  }
}
