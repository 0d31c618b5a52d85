// From one turn of a loop to all that is the same at each of its entries: its axes, its stores, its totals, and what
// JavaScript must be told afterwards.

import { isExact as hasExactBits } from '../../formula/operators';
import { Declined } from '../outcome';
import {
  type Carry,
  type Expression,
  type Expressions,
  isBoolean,
  isCarry,
  isConstant,
  isNumber,
  type Loop,
  reachOf,
} from '../read/expressions';
import type { Store, Track, Turn } from '../read/turn';
import { type Whole, wholesBy } from '../read/wholes';
import { decline, quote } from '../read/world';
import { withSettledBorders } from './borders';
import { withClosedForms } from './closed-forms';
import { Counters } from './counters';
import { loopsAround, mayBeMinusZero, type Nest, nestsOf } from './nest';
import { type Prelude, preludeOf } from './prelude';
import { withEvenQuotients } from './quotients';
import { rewritten, withoutIdleCarries } from './tidy';
import { type Choice, dependsOnEarlier, type Fold, type Running, Totals } from './totals';
import { sortTracks, type Tracks } from './tracks';
import { type Packing, type Way, Ways } from './ways';

export interface Plan {
  readonly expressions: Expressions;
  readonly counters: Counters;
  /** By variable, the turns of each loop at an entry. */
  countsAt(values: readonly unknown[]): number[];
  /** The marked loop, and the inner ones whose turns are items too. */
  readonly axes: readonly Loop[];
  /** The loops that turn within an item. */
  readonly inner: readonly Loop[];
  readonly prelude: Prelude | undefined;
  readonly stop: Expression | undefined;
  /** The variables that step evenly, with the steps of the entry that give their first values and what a turn adds. */
  readonly stepping: readonly { readonly slot: Track['slot']; readonly first: number; readonly step: number }[];
  /** The variables whose next value follows from the number of the turn. */
  readonly closed: readonly Track[];
  readonly folds: readonly Fold[];
  readonly choices: readonly Choice[];
  readonly packings: readonly Packing[];
  readonly ways: readonly Way[];
  /** Whether each turn overwrites something that outlives the loop. JavaScript then runs the last turn itself. */
  readonly leavesLastTurn: boolean;
  readonly isApproximate: boolean;
  readonly result: number | undefined;
}

/** What a store is given, in the turns that carry it out. */
function givenTo(expressions: Expressions, value: Expression, old: Expression): Expression | undefined {
  const { operator, args } = value;
  if (operator !== '?:')
    return value === old ? undefined : operator === 'stored' && value.table === old.table ? args[0] : value;
  const [a, b] = args.slice(1).map((way) => givenTo(expressions, way, old));
  return a && b ? expressions.make('?:', [args[0], a, b], value.at) : (a ?? b);
}

/** What a turn adds to a count, if that is a constant wherever it is not 0, and when. */
function packingOf(expressions: Expressions, track: Running): Packing | undefined {
  const steps = new Set<number>();
  const addedBy = (value: Expression): number => {
    const { operator, args } = value;
    if (operator === 'unary +') return addedBy(args[0]);
    return value === track.start
      ? 0
      : operator === '+' && isConstant(args[1])
        ? addedBy(args[0]) + Number(args[1].value)
        : NaN;
  };
  const whenOf = (value: Expression): Expression => {
    if (value.operator === '?:') return expressions.make('?:', [value.args[0], ...value.args.slice(1).map(whenOf)]);
    steps.add(addedBy(value));
    return expressions.constant(addedBy(value) !== 0);
  };
  const when = expressions.truthOf(whenOf(track.next));
  const [step, ...others] = [...steps].filter((each) => each !== 0);
  return Number.isInteger(step) && step > 0 && others.length === 0 ? { track, when, step } : undefined;
}

const loopsIn = (reached: readonly Expression[]): Loop[] => [...new Set(reached.flatMap(({ left }) => left ?? []))];

const neededToStore = ({ writes, packing }: Way): Expression[] =>
  writes.flatMap(({ value, when, read }) => [value, when, ...(packing ? [] : read.args)]);

class Planner {
  readonly #expressions: Expressions;
  readonly #ways: Ways;
  readonly #packings = new Set<Packing>();

  constructor(
    readonly turn: Turn,
    readonly counters: Counters,
    readonly nest: Nest,
  ) {
    this.#expressions = turn.expressions;
    this.#ways = new Ways(counters.wholeOf);
  }

  readonly #isAxis = (loop: Loop): boolean => this.nest.axes.includes(loop);

  /** Lanes know a variable of an axis only if it steps evenly. Gives all that the roots depend on, in a program with so many axes. */
  #close(roots: readonly Expression[], depth: number, known: readonly Expression[] = []): Set<Expression> {
    const isAxis = (loop: Loop): boolean => this.#isAxis(loop) && loop.depth <= depth;
    const reached = reachOf(roots, isAxis, (each) => known.includes(each));
    for (const each of known) reached.delete(each);
    for (const each of reached) {
      if (each.left && isAxis(each.left)) decline('something that an inner loop leaves behind is needed within it');
      if (!isCarry(each) || !isAxis(each.loop)) continue;
      this.#trust(each);
      for (const more of reachOf([each.first], isAxis)) reached.add(more);
    }
    return reached;
  }

  #nameOf(carry: Carry): string {
    const own = [...this.nest.totals, ...this.turn.tracks].find(({ start }) => start === carry);
    return own?.slot.name ?? (isCarry(carry.first) ? this.#nameOf(carry.first) : quote(carry.next.at).slice(1, -1));
  }

  #trust(carry: Carry): void {
    const [expressions, { counters }] = [this.#expressions, this];
    counters.trusted.push(counters.wholeOf(carry) ?? dependsOnEarlier(this.#nameOf(carry)));
    const step = expressions.stepOf(counters.steppingOf(carry)?.step as Expression);
    if (mayBeMinusZero(carry) && !expressions.entry.sortAt(step, Boolean)) dependsOnEarlier(this.#nameOf(carry));
  }

  #addStore({ cell, loop, value, isWritten }: Store, packings: readonly Packing[]): void {
    const [expressions, { counters }] = [this.#expressions, this];
    const [given, when] = [givenTo(expressions, value, cell.old) as Expression, expressions.truthOf(isWritten)];
    const reached = reachOf([cell.old], this.#isAxis);
    const packing = packings.find(({ track }) => reached.has(track.start));
    if (!packing) {
      this.#ways.addWrite(cell, loop.depth, given, when);
      return;
    }
    if (packing.when !== when || cell.isReadBack)
      decline(`${quote(cell.at)} is not stored in just the turns that count it`);
    const { start, first } = packing.track;
    const wholeOf = wholesBy((leaf): Whole | undefined =>
      leaf === start ? counters.wholeOf(first) : leaf.loop ? undefined : counters.wholeOf(leaf),
    );
    const once = wholesBy((leaf) => ({
      linear: leaf === start ? [{ factor: 1, uniforms: [], variable: 0 }] : [],
      size: [],
      wrapped: [],
    }));
    const own = once(cell.old.args[0])?.linear.filter(({ variable }) => variable === 0);
    if (own?.length !== 1 || own[0].factor !== 1) decline(`${quote(cell.at)} does not follow on from the store before`);
    this.#packings.add(packing);
    this.#ways.addWrite(cell, loop.depth, given, when, packing, (index) =>
      wholeOf(index)?.wrapped.length === 0 ? wholeOf(index) : undefined,
    );
  }

  plan(stop: Expression | undefined, { counted, closed, overwritten }: Tracks, allowsApproximate: boolean): Plan {
    const [expressions, { turn, counters, nest }] = [this.#expressions, this];
    const packings = nest.totals.flatMap((track) => packingOf(expressions, track) ?? []);
    for (const store of nest.stores) this.#addStore(store, packings);
    const position = expressions.make('position', [], undefined, { loop: nest.axes.at(-1) });
    const unpacked = nest.totals.filter((total) => ![...this.#packings].some(({ track }) => track === total));
    const { folds, choices } = new Totals(expressions, (each) => reachOf([each], this.#isAxis), position, unpacked);

    const depth = nest.axes.length;
    const stored = this.#ways.all.filter(({ writeDepth }) => writeDepth === depth);
    const storedOutside = this.#ways.all.filter(({ writeDepth }) => writeDepth < depth);
    const computed = [
      ...stored.flatMap(neededToStore),
      ...folds.flatMap(({ operands }) => operands),
      ...choices.map(({ key }) => key),
    ];
    const mayBeOverwritten = (each: Expression): boolean =>
      each.operator === 'read' && this.#depthOf(each) < depth && stored.some(({ table }) => table === each.table);
    const prelude = preludeOf(expressions, nest.axes, computed, storedOutside[0]?.writeDepth, mayBeOverwritten);
    const ofPrelude = this.#close(
      [...storedOutside.flatMap(neededToStore), ...(prelude?.values ?? [])],
      prelude?.depth ?? 0,
    );
    const picked = choices.flatMap(({ values }) => values.map(([, value]) => value));
    const ofTracks = [...picked, ...closed.map(({ next }) => next), ...counted.map(({ start }) => start as Carry)];
    const reached = this.#close([...computed, ...ofTracks], depth, prelude?.values);
    const searched = this.#close(stop ? [stop] : [], 1);
    for (const { leader, values } of choices)
      for (const [{ slot }, value] of leader ? [leader, ...values] : values)
        if ([...reachOf([value], this.#isAxis)].some(({ left }) => left) && !(value === leader?.[1] && isNumber(value)))
          decline(`\`${slot.name}\` gets the result of an inner loop in some turns only`);

    const all = [...reached, ...ofPrelude, ...searched];
    const inner = loopsIn(all);
    const skipped = turn.loops.find(
      (loop) => !this.#isAxis(loop) && !inner.includes(loop) && !counters.countOf(loop) && loop.enters.value !== false,
    );
    if (skipped) decline('an inner loop might never end');
    const inexact = all.find(({ operator, loop }) => loop && !hasExactBits(operator));
    if (inexact && !allowsApproximate)
      decline(`${quote(inexact.at)} has other last bits on lanes, which 'use lanewise approximate' allows`);
    // Lanes leave an element that each turn overwrites as it was, so JavaScript's turn must not read it by another name.
    const ofLastTurn = overwritten.some(({ cell }) => cell) ? overwritten.map(({ next }) => next) : [];
    const recalled = choices.flatMap(({ recalled }) => recalled ?? []);
    this.#addReads([...all, ...reachOf([...ofLastTurn, ...recalled], this.#isAxis)], reached);

    return {
      expressions,
      counters,
      countsAt: counters.counter(),
      axes: nest.axes,
      inner: loopsIn([...reached, ...searched]),
      prelude,
      stop,
      stepping: counted.map((track) => {
        const start = track.start as Carry;
        return {
          slot: track.slot,
          first: expressions.stepOf(start.first),
          step: expressions.stepOf(counters.steppingOf(start)?.step as Expression),
        };
      }),
      closed,
      folds,
      choices,
      packings: [...this.#packings],
      ways: this.#ways.all,
      leavesLastTurn: overwritten.length > 0,
      isApproximate:
        allowsApproximate && (Boolean(inexact) || folds.some(({ operator, wrapper }) => operator === '+' && !wrapper)),
      result: turn.result,
    };
  }

  /** How many axes lie around the innermost place where a turn makes this read. */
  #depthOf(read: Expression): number {
    const depths = this.turn.reads.get(read)?.loops.map((loop) => loopsAround(loop).filter(this.#isAxis).length);
    return depths ? Math.max(1, ...depths) : this.nest.axes.length;
  }

  #addReads(reached: readonly Expression[], ofItems: ReadonlySet<Expression>): void {
    const [expressions, { turn, counters }] = [this.#expressions, this];
    for (const { cell } of turn.tracks)
      if (cell) this.#ways.addWrite(cell, this.nest.axes.length, cell.old, expressions.constant(true));
    // A `DataView` throws for a read outside, whether or not its value is needed.
    const throwing = [...turn.reads.keys()].filter(
      ({ table, loop }) => table?.kind === 'view' && (!loop || turn.loops.includes(loop)),
    );
    // The test may read memory too, and so may the subscripts of what is read.
    const reads = new Set(
      [...reached, ...throwing, ...reachOf([turn.test], this.#isAxis)].filter(({ operator }) => operator === 'read'),
    );
    counters.counter();
    for (const { args } of reads) counters.wholeOf(args[0]);
    for (const read of expressions.earlyReads) reads.add(read);
    for (const { cell } of turn.tracks) reads.delete(cell?.old as Expression);
    for (const read of reads)
      this.#ways.addRead(
        read,
        turn.reads.get(read)?.times ?? new Map(),
        this.#depthOf(read),
        Boolean(read.loop) && ofItems.has(read),
      );
  }
}

export function planFor(read: Turn, allowsApproximate: boolean): Plan {
  const tidied = withoutIdleCarries(read);
  const { expressions, loop } = tidied;
  const counters = new Counters(expressions, loop, tidied.test, tidied.loops);
  const settled = rewritten(tidied, (each, copy) => {
    const isChoice = each.operator === '?:';
    const truth = isChoice || isBoolean(each) ? counters.truthOf(isChoice ? each.args[0] : each) : undefined;
    if (truth === undefined) return undefined;
    return isChoice ? copy(each.args[truth ? 1 : 2]) : expressions.constant(truth);
  });
  const even = withEvenQuotients(withSettledBorders(withoutIdleCarries(settled), counters), counters);
  const [turn, closed] = withClosedForms(even, counters);
  const count = counters.countOf(loop) ?? decline(`${quote(turn.test.at)} does not show how often the loop turns`);
  const stop = count.others.reduce(
    (any, other) => expressions.truthOf(expressions.make('||', [any, expressions.make('unary !', [other])])),
    turn.stop,
  );

  const tracks = sortTracks(turn, counters, closed);
  const nests = nestsOf(turn, counters, tracks.totals);
  for (const nest of nests) {
    try {
      return new Planner(turn, counters, nest).plan(stop.value === false ? undefined : stop, tracks, allowsApproximate);
    } catch (error) {
      if (!(error instanceof Declined) || nest === nests.at(-1)) throw error;
    }
  }
  return decline('it has no nest');
}
