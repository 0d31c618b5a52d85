// Where JavaScript would throw. Lanes compute every way of a branch, so a fault does not end the call where it arises.
// It travels with its value as a mask, and counts only if the item's own way leads from there to a result.

import type { Fault } from '../../host/enums';
import { nextsOf, type Operation, type Term } from '../formula';
import type { Graph } from '../graph/graph';
import type { Effect, Node } from '../graph/node';
import { missingIn, truthOf, type Value } from './values';

/** A mask for each fault that some item may have. */
export type Raised = ReadonlyMap<Fault, Node>;

export const NO_FAULTS: Raised = new Map();

/** By carried term, the faults that some turn gives it. It grows from pass to pass. */
export type FaultGuesses = Map<Term, Set<Fault>>;

export class Faults {
  isSettled = true;
  readonly #byTerm = new Map<Term, Raised>();
  /** By loop, or undefined for none: the faults that count whatever becomes of their values. */
  readonly #certain = new Map<Term | undefined, Raised>();

  constructor(
    readonly g: Graph,
    readonly guesses: FaultGuesses,
  ) {}

  of(term: Term): Raised {
    return this.#byTerm.get(term) ?? NO_FAULTS;
  }

  #join(...all: Raised[]): Raised {
    const joined = new Map<Fault, Node>();
    for (const [fault, mask] of all.flatMap((raised) => [...raised])) {
      const known = joined.get(fault) ?? mask;
      joined.set(fault, known === mask ? mask : this.g.op('or', known, mask));
    }
    return joined;
  }

  #map(raised: Raised, change: (mask: Node) => Node): Raised {
    return new Map([...raised].map(([fault, mask]) => [fault, change(mask)]));
  }

  #where(condition: Node, raised: Raised): Raised {
    return condition.isAll(0) ? NO_FAULTS : this.#map(raised, (mask) => this.g.op('and', condition, mask));
  }

  /** `mask`, but for the items that have one of these faults. */
  unless(mask: Node, raised: Raised): Node {
    return [...raised.values()].reduce((rest, failed) => this.g.op('and', rest, this.g.not(failed)), mask);
  }

  /** A boolean on the right may settle the answer by itself. The parser relies on that, since it orders conditions freely. */
  #ofLogic({ operator, args: [left, right] }: Operation, [a, b]: readonly Value[]): Raised {
    const { g } = this;
    const goesOn = (value: Value): Node => (operator === '&&' ? truthOf(g, value) : g.not(truthOf(g, value)));
    const maySettle = b.kind === 'boolean' && (operator === '&&' || a.kind === 'boolean');
    const settles = maySettle ? this.unless(g.not(goesOn(b)), this.of(right)) : g.truth(false);
    return this.#join(this.#where(g.not(settles), this.of(left)), this.#where(goesOn(a), this.of(right)));
  }

  #inherited(term: Operation, values: readonly Value[]): Raised {
    const { g } = this;
    const [first, second, third] = term.args.map((arg) => this.of(arg));
    const truth = (i: number): Node => truthOf(g, values[i]);
    switch (term.operator) {
      case '?:':
        return this.#join(first, this.#where(truth(0), second), this.#where(g.not(truth(0)), third));
      case '&&':
      case '||':
        return this.#ofLogic(term, values);
      case '??':
        return this.#join(first, this.#where(missingIn(g, values[0]), second));
      case 'unlessNull':
        return this.#where(truth(1), first);
      case 'hazard':
        this.#makeCertain(term.args[2], this.#where(truth(0), second));
        return NO_FAULTS;
      case 'loop':
      case 'again':
        return NO_FAULTS;
      case 'carry': {
        const faults = new Set([...second.keys(), ...(this.guesses.get(term) ?? [])]);
        return new Map(
          [...faults].map((each) => [each, g.fresh('carry', [truth(0), second.get(each) ?? g.truth(false)])]),
        );
      }
      case 'exit':
        return this.#map(second, (mask) => g.make('exit', mask.type, [truth(0), mask]));
      default:
        return this.#join(...term.args.map((arg) => this.of(arg)));
    }
  }

  /** `values` are those of its operands, and `own` the faults of the operation itself. */
  note(term: Operation, values: readonly Value[], own: Raised): void {
    if (this.#byTerm.size + own.size + this.guesses.size === 0) return;
    const isClean = !this.guesses.has(term) && term.args.every((arg) => !this.#byTerm.has(arg));
    const raised = isClean ? own : this.#join(this.#inherited(term, values), own);
    if (raised.size > 0) this.#byTerm.set(term, raised);
  }

  #makeCertain(loop: Term | undefined, raised: Raised): void {
    this.#certain.set(loop, this.#join(this.#certain.get(loop) ?? NO_FAULTS, raised));
  }

  /** The faults that are certain in this turn of the loop that `again` ends. */
  inTurn({ args: [loop, test] }: Operation): Raised {
    return this.#join(this.#certain.get(loop) ?? NO_FAULTS, this.of(test));
  }

  /** Links what the loop carries, and hands its certain faults to what lies around it. */
  close(term: Operation, again: Node): void {
    const [{ g }, [loop]] = [this, again.args];
    for (const [carried, next] of this.#byTerm.size > 0 ? nextsOf(term) : []) {
      const [own, given] = [this.of(carried), this.of(next)];
      for (const [fault, node] of own) node.next = given.get(fault) ?? g.truth(false);
      if ([...given.keys()].every((fault) => own.has(fault))) continue;
      this.guesses.set(carried, new Set([...own.keys(), ...given.keys()]));
      this.isSettled = false;
    }
    const left = this.#map(this.inTurn(term), (mask) => {
      const before = g.fresh('carry', [loop, g.truth(false)]);
      before.next = g.op('or', before, mask);
      return g.make('exit', mask.type, [again, before.next]);
    });
    this.#makeCertain((term.args[0] as Operation).args[1], this.#where(loop.args[0], left));
  }

  /** What ends the call if an item in `mask` has one of `raised`, or a certain fault. */
  effectsFor(raised: readonly Raised[], mask: Node): Effect[] {
    const all = this.#where(mask, this.#join(...raised, this.#certain.get(undefined) ?? NO_FAULTS));
    return [...all].map(([fault, failed]) => ({ op: 'fail', values: [failed], column: fault }));
  }
}
