// The elements that a turn writes. Each is a variable while the turn is read, so that a later read gets what was stored,
// and branches and inner loops treat it as they treat any other.

import type { Spot, Term } from '../../formula/formula';
import { keyOf, uniformOf } from '../../formula/interior/wholes';
import type { Reader } from '../../formula/parse/reader';
import type { Value, Variable } from '../../formula/parse/values';
import type { Expression, Expressions, Loop } from './expressions';
import type { Table } from './tables';
import { ofLinear, wholesBy } from './wholes';

export interface Cell {
  readonly table: Table;
  readonly at: Spot;
  /** Each way in which its subscript was written. They are equal as polynomials. */
  readonly spellings: Set<Expression>;
  readonly old: Expression;
  readonly value: Variable;
  readonly isWritten: Variable;
  /** When it was first written. */
  readonly time: number;
  /** Whether the turn reads what it has stored. That would be `undefined` outside the array. */
  isReadBack: boolean;
}

/** Where a turn may read an element as it was before. */
export interface Occurrence {
  /** When it last does through each cell, and without one. The clock is that of the cells' times. */
  readonly times: ReadonlyMap<Cell | undefined, number>;
  /** The innermost loop around each place. */
  readonly loops: readonly Loop[];
}

export function addOccurrence(reads: Map<Expression, Occurrence>, read: Expression, more: Occurrence): void {
  const { times, loops } = reads.get(read) ?? more;
  const latest = new Map(times);
  for (const [cell, time] of more.times) latest.set(cell, Math.max(time, times.get(cell) ?? time));
  reads.set(read, { times: latest, loops: [...new Set([...loops, ...more.loops])] });
}

export class Memory {
  readonly cells = new Map<string, Cell>();
  readonly reads = new Map<Expression, Occurrence>();
  readonly #wholeOf = wholesBy(({ id }) => ofLinear(uniformOf(id)));
  #time = 0;

  constructor(
    readonly reader: Reader,
    readonly expressions: Expressions,
  ) {}

  #keyOf(table: Table, index: Expression): string {
    const whole = this.#wholeOf(index);
    return `${table.step} ${whole ? keyOf(whole.linear) : `expression ${index.id}`}`;
  }

  #apply(operator: string, table: Table, operand: Value, at: Spot): Term {
    return this.expressions.describe(this.reader.terms.operation(operator, [operand], at), { table });
  }

  read(table: Table, subscript: Term, at: Spot): Value {
    const index = this.expressions.of(subscript);
    const cell = this.cells.size > 0 ? this.cells.get(this.#keyOf(table, index)) : undefined;
    if (!cell) {
      const read = this.#apply('read', table, subscript, at);
      this.#occurs(this.expressions.of(read));
      return read;
    }
    const isWritten = this.reader.terms.truthOf(cell.isWritten.value as Term);
    cell.spellings.add(index);
    cell.isReadBack ||= isWritten !== false;
    // No store may be left of the cell in the end: it may be from a reading that was taken back, or prove never to run.
    if (isWritten !== true) this.#occurs(cell.old, cell);
    return cell.value.value;
  }

  #occurs(read: Expression, cell?: Cell): void {
    const { loop } = this.reader.place;
    addOccurrence(this.reads, read, {
      times: new Map([[cell, this.#time++]]),
      loops: loop ? [this.expressions.loopOf(loop)] : [],
    });
  }

  write(table: Table, subscript: Term, value: Value, at: Spot): void {
    const [{ terms, journal }, index] = [this.reader, this.expressions.of(subscript)];
    const key = this.#keyOf(table, index);
    if (!this.cells.has(key)) {
      const old = this.#apply('read', table, subscript, at);
      const variableOf = (first: Term): Variable => ({
        value: first,
        access: 'writable',
        origin: {},
        loop: index.loop?.term,
      });
      this.cells.set(key, {
        table,
        at,
        spellings: new Set(),
        old: this.expressions.of(old),
        value: variableOf(old),
        isWritten: variableOf(terms.constant(false)),
        time: this.#time++,
        isReadBack: false,
      });
    }
    const cell = this.cells.get(key) as Cell;
    cell.spellings.add(index);
    journal.assign(cell.value, this.#apply('stored', table, value, at));
    journal.assign(cell.isWritten, terms.constant(true));
  }
}
