// The second stage: gives each term a type from those of the arguments, and the plainest lanes that hold it.

import { MAX_TURNS } from '../../host/enums';
import {
  badFormula,
  type Constant,
  type Formula,
  loopsAmong,
  neededBy,
  nextsOf,
  type Operation,
  spotOf,
  type Term,
} from '../formula';
import { either } from '../graph/facts';
import type { Effect, Node } from '../graph/node';
import { type Input, isArray, isTable, type Roles } from '../inputs';
import type { Interior } from '../interior/index';
import { Lengths } from '../passes/lengths';
import { findRanges } from '../passes/ranges';
import { widenedBounds } from './big-arithmetic';
import { MAY_NOT_FIT } from './big-operators';
import { type Big, BOUNDS, type Bounds, fitsOneType } from './bigints';
import { rebuilt, shapeOf } from './carried';
import { countsOf } from './counts';
import { type FaultGuesses, Faults } from './faults';
import type { Precision } from './functions';
import type { Loads } from './loads';
import { Lowering } from './operators';
import { reachOf } from './steps';
import { bigIn, choose, numberOf, ofConstant, ofMask, ofNumber, truthOf, type Value } from './values';

/** A formula, with the types of one kind of call. */
export interface TypedFormula {
  readonly formula: Formula;
  /** One for each of the formula's sources, and then those with a role. */
  readonly inputs: readonly Input[];
  readonly precision: Precision;
  readonly roles: Roles;
}

export interface Lowered {
  readonly results: Value[];
  readonly mask: Node;
  /** What must happen beside the results: each loop runs, and a fault ends the call. */
  readonly sideEffects: Effect[];
}

/** What the results' user needs of a bigint: its low 64 bits, all of it, or all of it in lanes that keep its order. */
export type Demand = 'lowBits' | 'value' | 'order';

/** What the passes so far have found out about the carried terms. */
interface Guesses {
  /** A value of each one's kind. */
  readonly models: Map<Term, Value>;
  readonly faults: FaultGuesses;
  passes: number;
}

/** Bounds may grow in every pass, as along a chain of assignments. After so many passes, those that do are given up. */
const MAX_PASSES = 24;
/** No call lasts for so many turns. */
const ENDLESS = 1n << 53n;

const withBounds = (value: Value, { min, max }: Bounds): Value =>
  'big' in value && value.big ? { ...value, big: { ...value.big, min, max } } : value;

type Read = (source: number, component: number) => Value;

/** One pass over the terms. A carried value's kind depends on later ones, so it is a guess that may have to widen. */
class Pass {
  readonly loops: Effect[] = [];
  readonly faults: Faults;
  /** The carried terms whose kinds this pass has guessed too narrow. */
  readonly #widened = new Map<Term, Value>();
  readonly #values = new Map<Term, Value>();
  readonly #links = new Map<Term, ((next: Value) => void)[]>();

  constructor(
    readonly lowering: Lowering,
    readonly mask: Node,
    readonly guesses: Guesses,
    readonly hasBigints: boolean,
    readonly interior: Interior | undefined,
  ) {
    this.faults = new Faults(lowering.g, guesses.faults);
  }

  get isSettled(): boolean {
    return this.#widened.size === 0 && this.faults.isSettled;
  }

  valueFor(term: Term): Value {
    return this.#values.get(term) as Value;
  }

  run(read: Read): void {
    const { lowering } = this;
    const constants = new Map<unknown, Value>();
    const constantOf = (constant: Constant): Value => {
      const key = Object.is(constant, -0) ? '-0' : constant;
      if (!constants.has(key)) constants.set(key, lowering.rounded(ofConstant(lowering.g, constant)));
      return constants.get(key) as Value;
    };
    for (const term of lowering.formula.terms) {
      const value =
        term.kind === 'operation'
          ? this.#apply(term)
          : term.kind === 'constant'
            ? constantOf(term.value)
            : lowering.rounded(read(term.source, term.component));
      const truth = this.interior?.truths.get(term);
      this.#values.set(term, truth === undefined ? value : { ...value, truth: lowering.g.truth(truth) });
    }
  }

  #apply(term: Operation): Value {
    const args = term.args.map((arg) => this.valueFor(arg));
    const value = this.#lower(term, args);
    this.faults.note(term, args, this.lowering.takeRaised());
    return value;
  }

  /** A loop and its end stand among the values as masks. */
  #lower(term: Operation, args: Value[]): Value {
    const { g } = this.lowering;
    const first = (): Node => truthOf(g, args[0]);
    switch (term.operator) {
      case 'loop': {
        this.lowering.requireHeld(args[0], term.at);
        const enters = this.faults.unless(first(), this.faults.of(term.args[0]));
        return ofMask(g.fresh('loop', args[1] ? [enters, truthOf(g, args[1])] : [g.op('and', enters, this.mask)]));
      }
      case 'carry':
        return this.#carry(term, first(), args[1]);
      case 'again':
        return ofMask(this.#end(term, first(), args[1]));
      case 'exit':
        return rebuilt(g, args[1], (part) => g.make('exit', part(args[1]).type, [first(), part(args[1])]));
      default:
        return this.#compute(term, args);
    }
  }

  #end(term: Operation, loop: Node, test: Value): Node {
    const { g } = this.lowering;
    this.lowering.requireHeld(test, term.at);
    const goesOn = truthOf(g, test);
    const counted = this.interior?.counted.find((each) => each.loop === term.args[0]);
    const isLinked = this.#link(nextsOf(term), () => (counted || this.#mayCount(term) ? ENDLESS : BigInt(MAX_TURNS)));
    const others = counted?.others.map((other) => truthOf(g, this.valueFor(other)));
    const tested = others?.reduce((all, next) => g.op('and', all, next), g.truth(true)) ?? goesOn;
    const counts = isLinked ? countsOf(g, loop, goesOn) : [];
    // After a fault, an item's values mean nothing, and might never end the loop.
    const sound = counted || counts.length > 0 ? tested : this.faults.unless(tested, this.faults.inTurn(term));
    // Beside the part that its lanes test, the end has the whole test and its counts, which bound what the loop carries.
    const again = g.make('again', 'm64', [loop, sound, goesOn, ...counts], [counted ? counted.counter + 1 : 0]);
    this.faults.close(term, again);
    this.loops.push({ op: 'keep', values: [again], column: 0 });
    return again;
  }

  /** Whether the limit on turns might spare the loop. That takes a number that the loop carries and tests. */
  #mayCount(again: Operation): boolean {
    const tested = new Set(neededBy([again.args[1]], this.lowering.formula.terms));
    return nextsOf(again).some(([carried]) => tested.has(carried) && this.valueFor(carried).kind !== 'bigint');
  }

  #compute(term: Operation, args: Value[]): Value {
    const { g } = this.lowering;
    const { interior } = this;
    const factors = interior?.factors.get(term);
    const inside = interior?.reads.get(term);
    const loops = inside?.way?.counters.map((counter) =>
      truthOf(g, this.valueFor(interior?.counted[counter].loop as Term)),
    );
    if (!factors) return this.lowering.apply(term, args, inside, loops);
    const parts = factors.flatMap((factor, i) => {
      const number = numberOf(g, args[i]);
      return factor === 0 ? [] : factor === 1 ? number : g.op('multiply', number, factor);
    });
    return ofNumber(parts.reduce((sum, part) => g.op('add', sum, part)));
  }

  #carry(term: Term, loop: Node, first: Value): Value {
    const { g } = this.lowering;
    // A number is carried as an integer too only if it may meet a bigint.
    const start = first.kind === 'number' && !this.hasBigints ? { ...first, big: undefined } : first;
    const known = this.guesses.models.get(term);
    const links: ((next: Value) => void)[] = [];
    this.#links.set(term, links);
    return rebuilt(g, known ? choose(g, loop, known, start) : start, (part) => {
      const carried = g.fresh('carry', [loop, part(first)]);
      links.push((next) => {
        carried.next = part(next);
      });
      return carried;
    });
  }

  /** `next`, with the bounds that it has in any turn if it only steps. */
  #bounded(carried: Term, next: Term, turnsOf: () => bigint): [Value, isStepping: boolean] {
    const [value, bigOfTerm] = [
      this.valueFor(next),
      (term: Term): Big | undefined => bigIn(this.lowering.g, this.valueFor(term)),
    ];
    const first = value.kind === 'bigint' && bigOfTerm((carried as Operation).args[1]);
    const reach = first && reachOf(carried, next, first, turnsOf, bigOfTerm);
    return reach && fitsOneType(reach) ? [withBounds(value, reach), true] : [value, false];
  }

  /** Bounds grow exactly at first, as a remainder's should, and then in leaps. */
  #inLeaps(term: Term, carried: Value, wider: Value): Value {
    const [old, own] = [carried, wider].map((value) => bigIn(this.lowering.g, value));
    if (!old || !own || !this.guesses.models.has(term)) return wider;
    if (this.guesses.passes < MAX_PASSES) return withBounds(wider, widenedBounds(old, own));
    return 'big' in wider ? { ...wider, big: { low: own.low, ...BOUNDS.none } } : wider;
  }

  /**
   * False if some kind has had to widen. That goes on at once to the variables that are assigned from that one. Else a chain of
   * them would take a pass for each.
   */
  #link(nexts: readonly [carried: Term, next: Term][], turnsOf: () => bigint): boolean {
    const { g } = this.lowering;
    const pending = nexts.map(([carried, next]): [Term, Value, boolean] => [
      carried,
      ...this.#bounded(carried, next, turnsOf),
    ]);
    let heirs: Map<Term, Term[]> | undefined;
    for (const [term, next, isStepping] of pending) {
      const carried = this.#widened.get(term) ?? this.valueFor(term);
      const both = choose(g, this.mask, carried, next);
      if (shapeOf(both) === shapeOf(carried)) continue;
      const model = isStepping && this.guesses.passes < MAX_PASSES ? both : this.#inLeaps(term, carried, both);
      this.guesses.models.set(term, model);
      this.#widened.set(term, model);
      heirs ??= heirsAmong(nexts);
      for (const heir of heirs.get(term) ?? []) pending.push([heir, model, false]);
    }
    if (this.#widened.size > 0) return false;
    for (const [carried, next] of nexts) for (const link of this.#links.get(carried) ?? []) link(this.valueFor(next));
    return true;
  }
}

/** By term, the carried values that may be assigned it as it is. */
function heirsAmong(nexts: readonly [carried: Term, next: Term][]): Map<Term, Term[]> {
  const heirs = new Map<Term, Term[]>();
  for (const [carried, next] of nexts) {
    const ways = new Set([next]);
    for (const way of ways) {
      if (way.kind === 'operation' && way.operator === '?:') for (const arg of way.args.slice(1)) ways.add(arg);
      else heirs.set(way, [...(heirs.get(way) ?? []), carried]);
    }
  }
  return heirs;
}

/** Only the ranges of the whole graph show what is passed to `BigInt`. False if the pass has guessed one too narrow. */
function holdsConversions({ converted }: Lowering, loops: readonly Effect[], passes: number): boolean {
  if (converted.size === 0) return true;
  const all = [...converted.values()];
  const numbers: Effect = { op: 'keep', values: all.map(({ number }) => number), column: 0 };
  const [, [{ values }]] = findRanges([numbers, ...loops], new Lengths([], undefined));
  let holds = true;
  for (const [i, each] of all.entries()) {
    const { min, max, grain, mayBeNaN } = each.facts;
    const wider = either(each.facts, values[i].facts);
    if (wider.min === min && wider.max === max && wider.grain === grain && wider.mayBeNaN === mayBeNaN) continue;
    each.facts = passes < MAX_PASSES ? wider : { ...wider, min: -Infinity, max: Infinity };
    holds = false;
  }
  return holds;
}

function finish(lowering: Lowering, term: Term, value: Value, demand: Demand): Value {
  const at = spotOf(lowering.formula, term);
  if (demand !== 'lowBits') lowering.requireHeld(value, at);
  if (demand === 'order' && value.kind === 'bigint' && !fitsOneType(value.big))
    throw badFormula(lowering.formula, at, MAY_NOT_FIT);
  return lowering.finish(value, at);
}

function lowerWith(lowering: Lowering, mask: Node, read: Read, demand: Demand, interior?: Interior): Lowered {
  const { formula } = lowering;
  const isBigint = (term: Term): boolean =>
    term.kind === 'constant'
      ? typeof term.value === 'bigint'
      : term.kind === 'input' &&
        [read(term.source, term.component)].some(
          ({ kind, table }) => kind === 'bigint' || (table?.type.width === 8 && table.type.kind !== 'float'),
        );
  const hasBigints = loopsAmong(formula.terms).length > 0 && formula.terms.some(isBigint);
  for (const guesses: Guesses = { models: new Map(), faults: new Map(), passes: 0 }; ; guesses.passes++) {
    const pass = new Pass(lowering, mask, guesses, hasBigints, interior);
    pass.run(read);
    if (!pass.isSettled || !holdsConversions(lowering, pass.loops, guesses.passes)) continue;
    const results = formula.results.map((term) => finish(lowering, term, pass.valueFor(term), demand));
    const raised = [lowering.takeRaised(), ...formula.results.map((term) => pass.faults.of(term))];
    const failures = formula.ignoresFaults ? [] : pass.faults.effectsFor(raised, mask);
    return { results, mask, sideEffects: [...pass.loops, ...failures] };
  }
}

/** Only the items for which `selected` is set count, of those that the formula's own mask leaves. */
export function lower(
  loads: Loads,
  { formula, inputs, precision, roles }: TypedFormula,
  demand: Demand,
  selected?: Node,
): Lowered {
  const { g } = loads;
  const own = roles.mask === undefined ? undefined : truthOf(g, loads.load(roles.mask));
  const mask = own && selected ? g.op('and', own, selected) : (own ?? selected ?? g.truth(true));
  const read: Read = (source, component) => {
    const input = inputs[source];
    if (isArray(input) && input.decoder)
      return lowerWith(new Lowering(g, input.decoder, 'float64'), mask, (_, part) => loads.load(source, part), 'value')
        .results[0];
    const value = loads.load(source, component);
    const isOfColumn = formula.bigintsAreNumbers && (isArray(input) || (isTable(input) && input.along !== undefined));
    return isOfColumn && value.kind === 'bigint' ? { ...value, isOfColumn } : value;
  };
  return lowerWith(new Lowering(g, formula, precision), mask, read, demand, loads.interior);
}
