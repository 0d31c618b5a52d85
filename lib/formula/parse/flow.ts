// Branches and jumps. Every way is read, and whatever differs between them becomes a choice.
//
// A jump notes the variables and its condition, and arrives at the end of its target. There the arrivals become one
// chain of choices, in their order. So a condition need not say that no earlier one holds.

import type { Spot, Term } from '../formula';
import type { Changes, Journal } from './journal';
import type { Terms } from './terms';
import { UNSET, type Value, type Variable } from './values';

interface Arrival {
  readonly when: Term;
  readonly changes: Changes;
}

export interface Target {
  /** What leaves it: 'return', or 'break' or 'continue' with or without a label. */
  readonly names: readonly string[];
  /** For a loop that turns at run time: the jumps that go beyond it, each with a flag that it is the one taken. */
  readonly escapes: Map<Target, Variable> | undefined;
  readonly mark: number;
  /** How many of the conditions lie around it. */
  readonly depth: number;
  readonly arrivals: Arrival[];
  /** Whether an item has jumped to it. */
  isLeft: Term;
}

export class Flow {
  /** Whether every item has jumped, so that none gets here. */
  isDead = false;
  readonly #conditions: Term[] = [];
  readonly #targets: Target[] = [];

  constructor(
    readonly terms: Terms,
    readonly journal: Journal,
  ) {}

  /** `runsLoops` says for which items the first way's loops run, if that is for more than take it. */
  branch(condition: Term, ifTrue: () => Value, ifFalse: () => Value, at: Spot, runsLoops = condition): Value {
    const { terms, journal } = this;
    const truth = terms.truthOf(condition);
    if (truth !== undefined) return truth ? ifTrue() : ifFalse();
    const a = this.#tentatively(runsLoops, ifTrue);
    const b = this.#tentatively(a.isDead ? terms.constant(true) : terms.not(condition, at), ifFalse);
    this.isDead = a.isDead && b.isDead;
    if (a.isDead || b.isDead) journal.apply((a.isDead ? b : a).changes);
    else this.#merge([{ when: condition, changes: a.changes }], b.changes, at);
    return terms.chooseResult(condition, a.value, b.value, at);
  }

  /** `if (condition) read()`. */
  when(condition: Term, read: () => void, at: Spot): void {
    const ifTrue = (): Value => {
      read();
      return UNSET;
    };
    this.branch(condition, ifTrue, () => UNSET, at);
  }

  #tentatively(condition: Term, read: () => Value): { value: Value; changes: Changes; isDead: boolean } {
    const { mark } = this.journal;
    this.#conditions.push(condition);
    const [value, { isDead }] = [read(), this];
    this.#conditions.pop();
    this.isDead = false;
    return { value, changes: this.journal.undo(mark), isDead };
  }

  #merge(arrivals: readonly Arrival[], otherwise: Changes, at: Spot): void {
    const variables = new Set([...arrivals.flatMap(({ changes }) => [...changes.keys()]), ...otherwise.keys()]);
    this.terms.step((variables.size * arrivals.length) / 8);
    for (const variable of variables) {
      const value = arrivals.reduceRight(
        (later, { when, changes }) => this.terms.choose(when, changes.get(variable) ?? variable.value, later, at),
        otherwise.get(variable) ?? variable.value,
      );
      this.journal.assign(variable, value);
    }
  }

  open(names: readonly string[], escapes?: Map<Target, Variable>): Target {
    const [{ mark }, depth] = [this.journal, this.#conditions.length];
    const target = { names, escapes, mark, depth, arrivals: [], isLeft: this.terms.constant(false) };
    this.#targets.push(target);
    return target;
  }

  /** Ends the innermost target. */
  close(at: Spot): void {
    const { arrivals, mark } = this.#targets.pop() as Target;
    if (arrivals.length === 0) return;
    const fallen = this.journal.undo(mark);
    if (this.isDead) this.#merge(arrivals.slice(0, -1), (arrivals.at(-1) as Arrival).changes, at);
    else this.#merge(arrivals, fallen, at);
    this.isDead = false;
  }

  within(names: readonly string[], read: () => void, at: Spot): void {
    this.open(names);
    read();
    this.close(at);
  }

  /** The parser has checked that there is one. */
  find(name: string): Target {
    return this.#targets.findLast(({ names }) => names.includes(name)) as Target;
  }

  jump(wanted: Target, at: Spot): void {
    const { terms, journal } = this;
    const target = this.#targets.findLast((each) => each === wanted || each.escapes) as Target;
    if (target !== wanted) {
      const escapes = target.escapes as Map<Target, Variable>;
      if (!escapes.has(wanted)) escapes.set(wanted, { value: terms.constant(false), access: 'writable', origin: at });
      journal.assign(escapes.get(wanted) as Variable, terms.constant(true));
    }
    const when = this.#isReached(target.depth, this.#targets.indexOf(target) + 1, at);
    target.arrivals.push({ when, changes: journal.since(target.mark) });
    target.isLeft = terms.or(target.isLeft, when, at);
    this.isDead = true;
  }

  /** Whether an item gets here: in this turn of the innermost loop that turns at run time, or without one at all. */
  isReached(at: Spot): Term {
    const first = Math.max(
      0,
      this.#targets.findLastIndex(({ escapes }) => escapes),
    );
    return this.#isReached(this.#targets[first]?.depth ?? 0, first, at);
  }

  #isReached(firstCondition: number, firstTarget: number, at: Spot): Term {
    const { terms } = this;
    // In Arrow, whether an item gets here is unknown once an outer condition is, whatever the inner ones say.
    const within = (outer: Term, inner: Term): Term =>
      terms.dialect.isOfArrow && terms.truthOf(outer) === undefined
        ? terms.make('andThen', [outer, inner], at)
        : terms.and(outer, inner, at);
    return this.#targets
      .slice(firstTarget)
      .reduce(
        (isReached, { isLeft }) => terms.and(isReached, terms.not(isLeft, at), at),
        this.#conditions.slice(firstCondition).reduce(within, terms.constant(true)),
      );
  }

  /** Gives a function that takes back all that is read from now on. */
  checkpoint(): () => void {
    const [{ mark }, { operations }, depth] = [this.journal, this.terms, this.#conditions.length];
    const [loops, hazards] = [this.terms.loops.length, this.terms.hazards.length];
    const targets = this.#targets.map(({ arrivals, isLeft }) => ({ count: arrivals.length, isLeft }));
    return () => {
      this.journal.undo(mark);
      this.terms.operations = operations;
      this.terms.loops.length = loops;
      this.terms.hazards.length = hazards;
      this.isDead = false;
      this.#conditions.length = depth;
      this.#targets.length = targets.length;
      for (const [i, target] of this.#targets.entries()) {
        target.arrivals.length = targets[i].count;
        target.isLeft = targets[i].isLeft;
      }
    };
  }
}
