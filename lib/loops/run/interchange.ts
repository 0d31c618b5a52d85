// An outer loop may come back to the same elements in each turn, as `k` does here:
//
//   for (let k = 0; k < m; k++) for (let j = 0; j < n; j++) c[j] += a[k] * b[k * n + j];
//
// Its turns depend on each other, but those for one `j` need no other `j`. So it changes places with the loops within it, and
// turns within each item. Each element still gets its stores in their order.

import type { Term } from '../../formula/formula';
import type { Plan } from '../plan/index';
import type { Expression } from '../read/expressions';
import { isApartAlong } from './independence';
import type { Place } from './places';

/** The axes that are to turn within each item. */
export function interchangedAxesOf(plan: Plan, places: readonly Place[], sizes: readonly number[]): number[] {
  const stores = places.filter(({ way }) => way.writes.length > 0);
  const moving = sizes.flatMap((size, axis) => (size > 1 ? axis : []));
  const axes = moving.filter((axis) => stores.every(({ strides }) => strides[axis] === 0));
  if (axes.length === 0 || axes.length === moving.length) return [];
  // Totals and the search for a stop need the turns in their order.
  const needsOrder = plan.stop || plan.folds.length + plan.choices.length + plan.packings.length > 0;
  if (needsOrder || plan.inner.length > 0 || stores.some(({ way }) => way.isFixed || way.writeDepth < sizes.length))
    return [];
  return stores.every((store) => isApartAlong(store, places, sizes, axes)) ? axes : [];
}

/** What an item hands from one turn of those axes to the next. */
interface Carried {
  /** The expressions that mean its value at the start of a turn. */
  readonly starts: readonly Expression[];
  readonly first: Expression;
  readonly next: Expression;
  /** The expression that means its value after all turns. */
  readonly last: Expression;
}

/** For the element that `read` reads: its value after all turns, and whether any of them has stored it. */
export const lastsOf = ({ expressions }: Plan, read: Expression, when: Expression): [Expression, Expression] => [
  expressions.make('last value', [read]),
  when.value === true ? when : expressions.make('ever stored', [read]),
];

function carriedBy(plan: Plan): Carried[] {
  const { expressions, ways } = plan;
  return ways.flatMap(({ table, reads, writes }) =>
    writes.flatMap(({ constant, read, value, when, at }) => {
      const [last, isStored] = lastsOf(plan, read, when);
      const starts = [read, ...reads.flatMap((other) => (other.constant === constant ? other.read : []))];
      const next = expressions.make('?:', [when, expressions.make('stored', [value], at, { table }), read]);
      const element = { starts, first: read, next, last };
      if (isStored === when) return [element];
      const before = expressions.make('stored before', [read]);
      const [first, always] = [false, true].map((truth) => expressions.constant(truth));
      return [
        element,
        { starts: [before], first, next: expressions.make('?:', [when, always, before]), last: isStored },
      ];
    }),
  );
}

export type Meanings = readonly (readonly [Expression, Term])[];

export interface TermWriter {
  termOf(expression: Expression): Term;
  apply(operator: string, ...args: Term[]): Term;
  /** The terms that expressions have where some others stand for these terms. */
  termsWith(known: Meanings, wanted: readonly Expression[]): Term[];
}

/** An axis as a loop: what stands for the number of its turn, and the last such number. */
interface Turning {
  readonly coordinate: Expression;
  readonly last: Term;
}

/** Writes the loops, as formula/parse/loops.ts explains them. Gives the terms of what `lastsOf` names. */
export function writeInterchanged(writer: TermWriter, plan: Plan, turnings: readonly Turning[]): Meanings {
  const carried = carriedBy(plan);
  const [always, zero, one] = [true, 0, 1].map((value) => writer.termOf(plan.expressions.constant(value)));

  /** What is carried after the loops from number `depth` on. `turns` has the counters of those around. */
  function after(depth: number, firsts: readonly Term[], turns: Meanings, outer: readonly Term[]): Term[] {
    if (depth === turnings.length) {
      const values = carried.flatMap(({ starts }, i) => starts.map((start) => [start, firsts[i]] as const));
      return writer.termsWith(
        [...turns, ...values],
        carried.map(({ next }) => next),
      );
    }
    const { coordinate, last } = turnings[depth];
    const loop = writer.apply('loop', always, ...outer);
    const [turn, ...starts] = [zero, ...firsts].map((first) => writer.apply('carry', loop, first));
    const nexts = after(depth + 1, starts, [...turns, [coordinate, turn]], [loop]);
    const pairs = [turn, writer.apply('+', turn, one), ...starts.flatMap((start, i) => [start, nexts[i]])];
    const again = writer.apply('again', loop, writer.apply('<', turn, last), ...pairs);
    return nexts.map((next) => (next.kind === 'operation' ? writer.apply('exit', again, next) : next));
  }

  const lasts = after(
    0,
    carried.map(({ first }) => writer.termOf(first)),
    [],
    [],
  );
  return carried.map(({ last }, i) => [last, lasts[i]]);
}
