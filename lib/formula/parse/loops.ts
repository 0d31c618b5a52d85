// Reads a loop. A short one with constant bounds is unrolled. Any other turns at run time, and becomes these terms:
//
//   loop(enters, outer)                 The items that run a first turn, among those of the outer loop's turn.
//   carry(loop, first)                  A variable at the start of a turn.
//   again(loop, goesOn, carry, next…)   The items that run another turn, and what each variable then has.
//   exit(again, value)                  A value of an item's last turn. It means nothing if there was none.

import type { AnyNode } from 'acorn';
import { LIMITS, neededBy, type Source, type Spot, type Term } from '../formula';
import { isOfCounters, REPLACED_IN_LOOP } from './entries';
import type { Target } from './flow';
import { asOwner, literalOf, partOf } from './parts';
import type { Lesson, Reader } from './reader';
import { pastLimit, Refusal } from './refusal';
import {
  foldChoices,
  isLiteral,
  isTerm,
  type Literal,
  LOST,
  type Reference,
  UNSET,
  type Value,
  type Variable,
} from './values';

export interface Loop {
  readonly node: AnyNode;
  readonly labels: readonly string[];
  readonly startsUntested?: boolean;
  test(): Term;
  body(): void;
  update(): unknown;
}

/** Past these, a loop is unrolled only for the sake of a subscript. */
const [SHORT_TURNS, SHORT_OPERATIONS] = [16, 600];

/**
 * The rest of a turn after its test. Gives the next test.
 *
 * Each turn has its own copy of the variables in the loop's head, which a function that it makes may keep. A loop that
 * turns at run time carries one set of them, and lends its body a copy.
 */
function readTurn(reader: Reader, loop: Loop, isUnrolled: boolean): Term {
  const { flow, journal } = reader;
  const head = reader.place.scope;
  const scope = isUnrolled ? head : reader.copyOfScope();
  const names = ['continue', ...loop.labels.map((label) => `continue ${label}`)];
  reader.at({ scope }, () => flow.within(names, loop.body, loop.node));
  if (flow.isDead) return reader.terms.constant(false);
  if (isUnrolled) reader.place = { ...reader.place, scope: reader.copyOfScope() };
  else for (const [name, variable] of head.variables) journal.assign(variable, (scope.find(name) as Variable).value);
  loop.update();
  return loop.test();
}

/** False if the loop is not short after all, unless it `must` be unrolled. */
function unroll(reader: Reader, loop: Loop, first: Term, must: boolean): boolean {
  const { terms, flow } = reader;
  const [target, { operations }] = [flow.open(['break']), terms];
  for (let [test, turns] = [first, 0]; terms.truthOf(test) !== false; test = readTurn(reader, loop, true)) {
    const isLong = ++turns > SHORT_TURNS || (turns > 1 && terms.operations - operations > SHORT_OPERATIONS);
    const isOpen = terms.truthOf(test) === undefined;
    if (!must && (isLong || isOpen)) return false;
    // As in a triangle, the bounds become constants once an outer loop is unrolled.
    const { wish } = reader.lessons.get(loop.node) as Lesson;
    if (isOpen && wish && isOfCounters(reader, test))
      terms.refuse(wish.at as Spot, wish.problem, test, wish.isAvoidable);
    terms.count(1);
    flow.when(terms.not(test, loop.node), () => flow.jump(target, loop.node), loop.node);
  }
  flow.close(loop.node);
  return true;
}

/** As far as the formula has shown yet. */
function hasParts(reader: Reader, reference: Reference): boolean {
  const { parameter, keys } = asOwner(reference);
  const isPart = (source: Source): boolean =>
    source.parameter === parameter &&
    keys.every((key, i) => key === source.keys[i]) &&
    (source.keys.length > keys.length || source.role === 'table' || source.components !== undefined);
  return reader.isOutsideObject(reference) || reader.terms.sources.some(isPart);
}

/** The keys of a literal, or 'number'. Undefined for what no lanes hold, and for a choice between shapes. */
function shapeOf(reader: Reader, value: Value, depth = 0): string | undefined {
  const ofWay = (way: Value): string | undefined => {
    reader.terms.step(1 / 8);
    if (way.kind === 'reference') return hasParts(reader, way) ? undefined : 'number';
    if (!isLiteral(way) || depth > 8) return isTerm(way) ? 'number' : undefined;
    if (reader.terms.truthOf(way.hasStrays.value as Term) !== false) return undefined;
    const parts = [...way.parts].map(([key, part]) => [key, shapeOf(reader, part.value, depth + 1)]);
    return parts.every(([, shape]) => shape)
      ? `${way.kind} ${way.type?.name} ${JSON.stringify(parts.sort())}`
      : undefined;
  };
  return foldChoices(value, ofWay, (_, a, b) => (a === b ? a : undefined));
}

/** One reading of a loop that turns at run time, with a guess at the variables that it carries. */
class Turning {
  /** The carried terms, each followed by its next value. */
  readonly #pairs: Term[] = [];
  readonly #frozen: Variable[] = [];
  readonly term: Term;

  constructor(
    readonly reader: Reader,
    readonly loop: Loop,
    enters: Term,
  ) {
    const outer = reader.place.loop;
    this.term = reader.terms.make('loop', outer ? [enters, outer] : [enters], loop.node);
  }

  /** A copy of a literal stands for it from now on, so that a write to either would be lost. */
  #partsOf(value: Value): [string, Value][] | undefined {
    const freeze = (way: Value): Value => {
      if (isLiteral(way))
        this.#frozen.push(...[...way.parts.values()].map((part) => Object.assign(part, { access: 'frozen' })));
      return way;
    };
    const model = foldChoices(value, freeze, (_, a) => a);
    if (!isLiteral(model)) return undefined;
    return [...model.parts.keys()].map((key) => [key, partOf(this.reader, value, key, this.loop.node)]);
  }

  #carry(first: Value): Value {
    const [{ terms }, { node }] = [this.reader, this.loop];
    const parts = this.#partsOf(first);
    if (!parts) return terms.make('carry', [this.term, terms.termOf(first, node)], node);
    const { kind, type, isMade } = foldChoices(
      first,
      (way) => way as Literal,
      (_, a) => a,
    );
    const entries = parts.map(([key, part]): [string, Value] => [key, this.#carry(part)]);
    const copy = { ...literalOf(this.reader, kind, entries, node), type, isMade };
    this.#partsOf(copy);
    return copy;
  }

  #link(carried: Value, next: Value): void {
    const parts = this.#partsOf(next);
    if (!parts) this.#pairs.push(carried as Term, this.reader.terms.termOf(next, this.loop.node));
    for (const [key, part] of parts ?? []) this.#link(partOf(this.reader, carried, key, this.loop.node), part);
  }

  /** False if `carried` has had to change: a variable whose value is not kept is false there. */
  read(carried: Map<Variable, boolean>, first: Term): boolean {
    const { reader, loop } = this;
    const { terms, flow, journal } = reader;
    const [{ mark }, escapes] = [journal, new Map<Target, Variable>()];
    const starts = new Map<Variable, Value>();
    for (const [variable, isKept] of carried) starts.set(variable, isKept ? this.#carry(variable.value) : LOST);
    journal.apply(starts);

    const target = flow.open(['break'], escapes);
    const test = reader.at({ loop: this.term }, () => readTurn(reader, loop, false));
    const goesOn = terms.and(terms.not(target.isLeft, loop.node), test, loop.node);
    const endsByItself = !flow.isDead && terms.truthOf(test) !== true;
    const nexts = flow.isDead ? new Map<Variable, Value>() : journal.since(target.mark);
    const shapes = new Map([...nexts].map(([variable, next]) => [variable, shapeOf(reader, next)]));
    let isSettled = true;
    for (const [variable, start] of starts) {
      if (start === LOST) continue;
      const next = nexts.get(variable) ?? start;
      if (shapeOf(reader, next) === shapeOf(reader, start)) this.#link(start, next);
      else {
        carried.set(variable, false);
        isSettled = false;
      }
    }
    const breaks = target.arrivals.some(({ changes }) => ![...escapes.values()].some((flag) => changes.has(flag)));
    // An item that goes on has no last turn yet.
    flow.isDead ||= !endsByItself && target.arrivals.length > 0;
    flow.close(loop.node);
    const lasts = journal.undo(mark);

    for (const [variable, shape] of shapes) {
      if (variable.value === UNSET || carried.has(variable) || depthOf(variable.loop) >= depthOf(this.term)) continue;
      carried.set(variable, shape !== undefined && shape === shapeOf(reader, variable.value));
      isSettled = false;
    }
    if (!isSettled) return false;
    if (this.#frozen.some((part) => carried.has(part))) terms.refuse(loop.node, REPLACED_IN_LOOP);
    const again = terms.make('again', [this.term, goesOn, ...this.#pairs], loop.node);
    terms.loops.push(again);
    flow.when(first, () => this.#leave(again, lasts, escapes, endsByItself || breaks), loop.node);
    return true;
  }

  #leave(again: Term, lasts: Map<Variable, Value>, escapes: Map<Target, Variable>, mayFallOut: boolean): void {
    const [{ terms, flow, journal }, { node }] = [this.reader, this.loop];
    // In Arrow, a test that is unknown makes null even of a constant that the loop assigns.
    const leaves = (value: Value): value is Term =>
      terms.dialect.isOfArrow ? isTerm(value) : value.kind === 'operation';
    const exit = (value: Value): Value =>
      leaves(value) && value !== terms.undefined ? terms.make('exit', [again, value], node) : value;
    const after = (last: Value): Value =>
      foldChoices(last, exit, ({ condition }, a, b) => terms.choose(exit(condition) as Term, a, b, node));
    const flags = new Set(escapes.values());
    for (const [variable, last] of lasts) if (!flags.has(variable)) journal.assign(variable, after(last));
    for (const [i, [target, flag]] of [...escapes].entries()) {
      const isSure = !mayFallOut && i + 1 === escapes.size;
      const isTaken = isSure ? terms.constant(true) : after(lasts.get(flag) ?? flag.value);
      if (!flow.isDead) flow.when(isTaken as Term, () => flow.jump(target, node), node);
    }
  }
}

/** It is the first among them. */
const loopsAround = (loop: Term | undefined): Term[] =>
  loop?.kind === 'operation' ? [loop, ...loopsAround(loop.args[1])] : [];
const depthOf = (loop: Term | undefined): number => loopsAround(loop).length;

/** Gives the loop's term to `note` before each reading. */
export function turn(reader: Reader, loop: Loop, first: Term, lesson: Lesson, note: (term: Term) => void): void {
  const { terms, flow, journal } = reader;
  const guesses = [...lesson.carried].map((origin) => journal.newest.get(origin) as Variable);
  const carried = new Map(guesses.filter(({ value }) => isTerm(value)).map((variable) => [variable, true]));
  const takeBack = flow.checkpoint();
  let turning: Turning;
  do {
    takeBack();
    turning = new Turning(reader, loop, terms.and(flow.isReached(loop.node), first, loop.node));
    note(turning.term);
  } while (!turning.read(carried, first));
  for (const { origin } of carried.keys()) if (journal.newest.has(origin)) lesson.carried.add(origin);
}

/** Whether unrolling `loop` may be the way out of `error`. */
function asksFor({ terms }: Reader, error: unknown, loop: Term | undefined): error is Refusal {
  const subscript = error instanceof Refusal && error.subscript;
  return subscript ? neededBy([subscript], terms.all).includes(loop as Term) : false;
}

/** False if a subscript wants it unrolled. */
function readTurning(reader: Reader, loop: Loop, first: Term, lesson: Lesson): boolean {
  if (depthOf(reader.place.loop) >= LIMITS.loops) throw pastLimit('loops');
  let turning: Term | undefined;
  try {
    const scope = reader.copyOfScope();
    // A function from the first test would see the first turn's variables, which no lanes keep.
    for (const variable of reader.place.scope.variables.values()) reader.journal.assign(variable, LOST);
    reader.at({ scope }, () =>
      turn(reader, loop, first, lesson, (term) => {
        turning = term;
        if (lesson.way !== 'rolled') reader.unrollable.add(term);
      }),
    );
    return true;
  } catch (error) {
    if (!asksFor(reader, error, turning) || (lesson.way === 'rolled' && error.isAvoidable)) throw error;
    lesson.wish = error;
    return false;
  }
}

/** False if that fails, and the subscript can do without. */
function readUnrolled(reader: Reader, loop: Loop, first: Term, { wish }: Lesson): boolean {
  try {
    return reader.at({}, () => unroll(reader, loop, first, true));
  } catch (error) {
    if (!(error instanceof Refusal) || loopsAround(reader.place.loop).some((outer) => asksFor(reader, error, outer)))
      throw error;
    if (wish?.isAvoidable) return false;
    throw reader.terms.truthOf(first) === undefined ? wish : error;
  }
}

export function readLoop(reader: Reader, loop: Loop): void {
  const { terms, flow, lessons } = reader;
  const first = loop.startsUntested ? terms.constant(true) : loop.test();
  const lesson = lessons.get(loop.node) ?? { carried: new Set() };
  lessons.set(loop.node, lesson);
  const takeBack = flow.checkpoint();
  if (terms.truthOf(first) === false) return;
  if (!lesson.way && reader.at({}, () => unroll(reader, loop, first, false))) return;
  if (!lesson.way && terms.truthOf(first)) lesson.way = 'turning';
  for (;;) {
    takeBack();
    const isUnrolled = lesson.way === 'unrolled';
    if ((isUnrolled ? readUnrolled : readTurning)(reader, loop, first, lesson)) return;
    lesson.way = isUnrolled ? 'rolled' : 'unrolled';
  }
}
