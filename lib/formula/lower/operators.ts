// JavaScript's operators on values of any kind.

import { Fault } from '../../host/enums';
import { badFormula, type Constant, type Formula, type Operation, type Spot, type Term } from '../formula';
import { type Facts, integers } from '../graph/facts';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import type { Inside } from '../interior/accesses';
import { COMPARISONS, type Comparison, EXACTLY, foldOf, type Relation } from '../operators';
import { ARITHMETIC, TESTS } from './arithmetic';
import {
  applyExactly,
  applyToBigints,
  asDouble,
  isTrueBigint,
  MAY_NOT_FIT,
  type Setting,
  toBigint,
  wrapBigint,
} from './big-operators';
import { type Big, isBigEqual, isBigLess, isHeld, orderOfBig } from './bigints';
import { NO_FAULTS, type Raised } from './faults';
import { approximate, type Precision } from './functions';
import { numberOfKey, read } from './tables';
import {
  areOfLikeKinds,
  areOfOneKind,
  asNumber,
  bigIn,
  choose,
  hasNumber,
  missingIn,
  numberOf,
  ofConstant,
  ofMask,
  ofNumber,
  ofUndefined,
  orElse,
  truthOf,
  type Value,
} from './values';

function relate(g: Graph, relation: Relation, a: Value, b: Value): Node {
  if (a.kind !== 'bigint' && b.kind !== 'bigint') return g.op(relation, numberOf(g, a), numberOf(g, b));
  const [left, right] = [bigIn(g, a), bigIn(g, b)];
  if (left && right) {
    if (relation === 'equal') return isBigEqual(g, left, right);
    return relation === 'less' ? isBigLess(g, left, right) : g.not(isBigLess(g, right, left));
  }
  const order = orderOfBig(g, (left ?? right) as Big, numberOf(g, left ? b : a));
  const less = left ? order.less : order.greater;
  return { less, equal: order.equal, lessOrEqual: g.op('or', less, order.equal) }[relation];
}

/** The operators that ask only whether their first operand is truthy. */
function branch(g: Graph, operator: string, args: Value[]): Value | undefined {
  const { 0: a, 1: b, 2: c } = args;
  switch (operator) {
    case 'unary !':
      return ofMask(g.not(truthOf(g, a)));
    case '?:':
      return choose(g, truthOf(g, a), b, c);
    case '&&':
      return choose(g, truthOf(g, a), b, a, g.op('and', truthOf(g, a), truthOf(g, b)));
    case '||':
      return choose(g, truthOf(g, a), a, b, g.op('or', truthOf(g, a), truthOf(g, b)));
    default:
      return undefined;
  }
}

const INSPECTING = new Set(['read', 'asSubscript', 'Number']);

/** On the way to a bigint that fits, as in `2n ** 64n - 1n`, a constant may be this large. */
const MAX_FOLDED = 1n << 1024n;

/** Undefined where JavaScript would throw, or where a bigint could outgrow memory. */
function fold(operator: string, args: Constant[]): Constant | undefined {
  const grows = ['**', 'Math.pow', '<<', '>>'].includes(operator);
  if (grows && typeof args[1] === 'bigint' && (args[1] > 64n || args[1] < 0n)) return undefined;
  if (args.some((arg) => typeof arg === 'bigint' && (arg > MAX_FOLDED || arg < -MAX_FOLDED))) return undefined;
  try {
    return foldOf(operator)?.(...(args as number[]));
  } catch {
    return undefined;
  }
}

/** What is known of the number that a term passes to `BigInt`, and its node in the last pass. */
export interface Converted {
  facts: Facts;
  number: Node;
}

/** It widens from this until it holds. */
const FIRST_GUESS: Facts = integers(0, 0);

export class Lowering implements Setting {
  readonly converted = new Map<Term, Converted>();
  /** The spot that is being lowered, and the faults that have arisen there. */
  #at: Spot = { start: 0, end: 0 };
  #raised = NO_FAULTS;

  constructor(
    readonly g: Graph,
    readonly formula: Formula,
    readonly precision: Precision,
  ) {}

  get isOfArrow(): boolean {
    return this.formula.bigintsAreNumbers === true;
  }

  readonly refuse = (problem: string): never => {
    throw badFormula(this.formula, this.#at, problem);
  };

  readonly raise = (fault: Fault, mask: Node): void => {
    const known = this.#raised.get(fault);
    if (!mask.isAll(0)) this.#raised = new Map(this.#raised).set(fault, known ? this.g.op('or', known, mask) : mask);
  };

  /** Gives the faults that have arisen since the last call. */
  takeRaised(): Raised {
    const raised = this.#raised;
    this.#raised = NO_FAULTS;
    return raised;
  }

  /** For what depends on all of a value, and not just on its low bits. */
  requireHeld(value: Value, at = this.#at): void {
    if (value.kind !== 'bigint' || isHeld(value.big)) return;
    this.#at = at;
    this.refuse(
      value.constant === undefined
        ? MAY_NOT_FIT
        : 'this has a bigint beyond 64 bits; use a number, or wrap it in BigInt.asIntN(64, …)',
    );
  }

  /** A result, as an array can hold it. */
  finish(value: Value, at: Spot): Value {
    this.#at = at;
    if (value.kind === 'mixed') return this.rounded(asDouble(this, value));
    if (value.kind !== 'bigint' || !value.missing) return value;
    this.raise(Fault.undefined, value.missing);
    return { ...value, missing: undefined };
  }

  /** Under 'float32', every number is rounded as by `Math.fround`. */
  rounded(value: Value): Value {
    const { g } = this;
    if (this.precision === 'float64' || value.kind !== 'number' || value.table) return value;
    if (typeof value.constant === 'number') return ofConstant(g, Math.fround(value.constant));
    const { missing, orZero } = value;
    return {
      ...ofNumber(g.op('toFloat64', g.op('toFloat32', value.number))),
      missing,
      orZero: orZero && this.rounded(orZero),
    };
  }

  #areOfOneKind(a: Value, b: Value): Node {
    return (this.isOfArrow ? areOfLikeKinds : areOfOneKind)(this.g, a, b);
  }

  #compare({ relation, isSwapped, isNegated, isStrict }: Comparison, a: Value, b: Value): Value {
    const { g } = this;
    // An undefined number is NaN, which relates to nothing, but an undefined bigint has some bits.
    const related = [a, b].reduce(
      (holds, { kind, missing }) => (kind === 'bigint' && missing ? g.op('and', holds, g.not(missing)) : holds),
      isSwapped ? relate(g, relation, b, a) : relate(g, relation, a, b),
    );
    const strict = isStrict ? g.op('and', related, this.#areOfOneKind(a, b)) : related;
    const holds =
      relation === 'equal' && a.missing && b.missing ? g.op('or', strict, g.op('and', a.missing, b.missing)) : strict;
    return ofMask(isNegated ? g.not(holds) : holds);
  }

  #fold({ operator }: Operation, args: readonly Value[]): Value | undefined {
    if (args.some(({ constant }) => constant === undefined)) return undefined;
    const asksKind = COMPARISONS[operator]?.isStrict || TESTS[operator]?.isStrict;
    if (asksKind && this.isOfArrow && args.some(({ kind }) => kind === 'bigint')) return undefined;
    const folded = fold(
      operator,
      args.map(({ constant }) => constant as Constant),
    );
    return folded === undefined ? undefined : this.rounded(ofConstant(this.g, folded));
  }

  #toBigint(term: Operation, value: Value): Value {
    if (bigIn(this.g, value) || !hasNumber(value)) return toBigint(this, value);
    const facts = this.converted.get(term)?.facts ?? FIRST_GUESS;
    this.converted.set(term, { facts, number: asNumber(this.g, value) });
    return toBigint(this, value, facts);
  }

  /** The operators that take a bigint as it is, and give none. */
  #inspect(operator: string, args: Value[], inside?: Inside, loops?: readonly Node[]): Value | undefined {
    const { g } = this;
    const comparison = COMPARISONS[operator];
    const test = TESTS[operator];
    if (!comparison && !test?.isStrict && !INSPECTING.has(operator)) return undefined;
    for (const arg of args) this.requireHeld(arg);
    const isRounded = operator === 'Number' && hasNumber(args[0]);
    const { 0: a, 1: b } = args.map((arg) => (arg.kind === 'mixed' && !isRounded ? asDouble(this, arg) : arg));
    if (operator === 'read') return this.rounded(read(g, a, b, inside, loops));
    if (operator === 'asSubscript') return ofNumber(numberOfKey(g, a));
    if (comparison) return this.#compare(comparison, a, b);
    const number = ofNumber(asNumber(g, a));
    if (!test) return this.rounded(number);
    const isNumber = g.op('and', this.#areOfOneKind(a, number), g.not(missingIn(g, a)));
    return ofMask(g.op('and', test.holds(g, numberOf(g, number)), isNumber));
  }

  #calculate(term: Operation, args: Value[]): Value {
    const { g } = this;
    const isExact = term.operator.startsWith(EXACTLY);
    const operator = isExact ? term.operator.slice(EXACTLY.length) : term.operator;
    const exact = isExact && applyExactly(this, operator, args);
    if (exact) return exact;
    if (operator === 'BigInt') return this.#toBigint(term, args[0]);
    if (operator.startsWith('BigInt.')) return wrapBigint(this, term, args);
    if (args.some(isTrueBigint)) return applyToBigints(this, { ...term, operator }, args);
    const numbers = args.map((arg) => numberOf(g, arg.kind === 'number' ? arg : this.rounded(asDouble(this, arg))));
    const test = TESTS[operator];
    if (test) return ofMask(test.holds(g, numbers[0]));
    return this.rounded(
      ofNumber(ARITHMETIC[operator]?.(g, ...numbers) ?? approximate(g, operator, numbers, this.precision)),
    );
  }

  /** For a read, `inside` and `loops` are as `read` takes them. */
  apply(term: Operation, args: Value[], inside?: Inside, loops?: readonly Node[]): Value {
    const { g } = this;
    const { operator } = term;
    this.#at = term.at;
    switch (operator) {
      case 'undefined':
        return ofUndefined(g);
      case 'isUndefined':
        return ofMask(missingIn(g, args[0]));
      case 'outsideArray':
        this.raise(Fault.outsideArray, truthOf(g, args[0]));
        return ofUndefined(g);
      case 'hazard':
      case 'unlessNull':
        return args[0];
      case '??':
        return orElse(g, args[0], args[1]);
      default: {
        const folded = this.#fold(term, args);
        const branched = folded ? undefined : branch(g, operator, args);
        if (branched) this.requireHeld(args[0]);
        return folded ?? branched ?? this.#inspect(operator, args, inside, loops) ?? this.#calculate(term, args);
      }
    }
  }
}
