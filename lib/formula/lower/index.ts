// The second stage: gives each term a type from those of the arguments, and the plainest lanes that hold it.

import {
  badFormula,
  type Constant,
  type Formula,
  loopsAmong,
  nextsOf,
  type Operation,
  spotOf,
  type Term,
} from '../formula';
import type { Effect, Node } from '../graph/node';
import { type Input, isArray, type Roles } from '../inputs';
import type { Interior } from '../interior/index';
import { fitsBig } from './bigints';
import { rebuilt, shapeOf } from './carried';
import { countsOf } from './counts';
import type { Precision } from './functions';
import type { Loads } from './loads';
import { BEYOND_64_BITS, Lowering, MAY_BE_UNDEFINED, MIXED } from './operators';
import { choose, numberOf, ofConstant, ofMask, ofNumber, truthOf, type Value } from './values';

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
  readonly loops: Effect[];
}

type Read = (source: number, component: number) => Value;

/** One pass over the terms. A carried value's kind depends on later ones, so it is a guess that may have to widen. */
class Pass {
  readonly loops: Effect[] = [];
  /** The carried terms whose kinds this pass has guessed too narrow. */
  readonly #widened = new Map<Term, Value>();
  readonly #values = new Map<Term, Value>();
  readonly #links = new Map<Term, ((next: Value) => void)[]>();

  constructor(
    readonly lowering: Lowering,
    readonly mask: Node,
    /** By carried term, a value of its kind. */
    readonly models: Map<Term, Value>,
    readonly hasBigints: boolean,
    readonly interior: Interior | undefined,
  ) {}

  get isSettled(): boolean {
    return this.#widened.size === 0;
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

  /** A loop and its end stand among the values as masks. */
  #apply(term: Operation): Value {
    const { g } = this.lowering;
    const args = term.args.map((arg) => this.valueFor(arg));
    const first = (): Node => truthOf(g, args[0]);
    switch (term.operator) {
      case 'loop':
        return ofMask(g.fresh('loop', args[1] ? [first(), truthOf(g, args[1])] : [g.op('and', first(), this.mask)]));
      case 'carry':
        return this.#carry(term, first(), args[1]);
      case 'again': {
        this.#link(nextsOf(term));
        const goesOn = truthOf(g, args[1]);
        const counted = this.interior?.counted.find(({ loop }) => loop === term.args[0]);
        const others = counted?.others.map((other) => truthOf(g, this.valueFor(other)));
        const tested = others?.reduce((all, next) => g.op('and', all, next), g.truth(true)) ?? goesOn;
        // Beside the part that its lanes test, the end has the whole test and its counts, which bound what the loop carries.
        const operands = [first(), tested, goesOn, ...countsOf(g, first(), goesOn)];
        const again = g.make('again', 'm64', operands, [counted ? counted.counter + 1 : 0]);
        this.loops.push({ op: 'keep', values: [again], column: 0 });
        return ofMask(again);
      }
      case 'exit':
        return rebuilt(g, args[1], (part) => g.make('exit', part(args[1]).type, [first(), part(args[1])]));
      default:
        return this.#compute(term, args);
    }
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
    const known = this.models.get(term);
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

  /** A kind that has had to widen goes on at once to the variables that are assigned from that one. Else a chain of them would take a pass for each. */
  #link(nexts: readonly [carried: Term, next: Term][]): void {
    const [{ g }, { models }] = [this.lowering, this];
    const pending = nexts.map(([carried, next]): [Term, Value] => [carried, this.valueFor(next)]);
    let heirs: Map<Term, Term[]> | undefined;
    for (const [term, next] of pending) {
      const carried = this.#widened.get(term) ?? this.valueFor(term);
      const either = choose(g, this.mask, carried, next);
      if (shapeOf(either) === shapeOf(carried)) continue;
      models.set(term, either);
      this.#widened.set(term, either);
      heirs ??= heirsAmong(nexts);
      for (const heir of heirs.get(term) ?? []) pending.push([heir, either]);
    }
    if (!this.isSettled) return;
    for (const [carried, next] of nexts) for (const link of this.#links.get(carried) ?? []) link(this.valueFor(next));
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

function requireStorable(formula: Formula, term: Term, { kind, constant, missing }: Value): void {
  const problem =
    kind === 'mixed'
      ? MIXED
      : kind === 'bigint' && missing
        ? MAY_BE_UNDEFINED
        : typeof constant === 'bigint' && !fitsBig(constant) && BEYOND_64_BITS;
  if (problem) throw badFormula(formula, spotOf(formula, term), problem);
}

function lowerWith(lowering: Lowering, mask: Node, read: Read, interior?: Interior): Lowered {
  const { formula } = lowering;
  const isBigint = (term: Term): boolean =>
    term.kind === 'constant'
      ? typeof term.value === 'bigint'
      : term.kind === 'input' &&
        [read(term.source, term.component)].some(
          ({ kind, table }) => kind === 'bigint' || (table?.type.width === 8 && table.type.kind !== 'float'),
        );
  const [models, hasBigints] = [
    new Map<Term, Value>(),
    loopsAmong(formula.terms).length > 0 && formula.terms.some(isBigint),
  ];
  for (;;) {
    const pass = new Pass(lowering, mask, models, hasBigints, interior);
    pass.run(read);
    if (!pass.isSettled) continue;
    for (const term of formula.results) requireStorable(formula, term, pass.valueFor(term));
    return { results: formula.results.map((term) => pass.valueFor(term)), mask, loops: pass.loops };
  }
}

/** Only the items for which `selected` is set count, of those that the formula's own mask leaves. */
export function lower(loads: Loads, { formula, inputs, precision, roles }: TypedFormula, selected?: Node): Lowered {
  const { g } = loads;
  const own = roles.mask === undefined ? undefined : truthOf(g, loads.load(roles.mask));
  const mask = own && selected ? g.op('and', own, selected) : (own ?? selected ?? g.truth(true));
  const read: Read = (source, component) => {
    const input = inputs[source];
    if (!isArray(input) || !input.decoder) return loads.load(source, component);
    return lowerWith(new Lowering(g, input.decoder, 'float64'), mask, (_, part) => loads.load(source, part)).results[0];
  };
  return lowerWith(new Lowering(g, formula, precision), mask, read, loads.interior);
}
