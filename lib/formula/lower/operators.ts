// JavaScript's operators on values of any kind.

import { badFormula, type Constant, type Formula, type Operation } from '../formula';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import type { Inside } from '../interior/accesses';
import { COMPARISONS, type Comparison, foldOf, type Relation } from '../operators';
import { ARITHMETIC, TESTS } from './arithmetic';
import { type Big, fitsBig, isBigEqual, isBigLess, orderOfBig } from './bigints';
import { approximate, type Precision } from './functions';
import { read } from './tables';
import {
  areOfLikeKinds,
  areOfOneKind,
  asNumber,
  bigIn,
  choose,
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

export const BEYOND_64_BITS = 'this has a bigint beyond 64 bits; use a number';
export const MAY_BE_UNDEFINED =
  'this 64-bit integer may be undefined; give it another value there, as in table[k] ?? 0n';
export const MIXED = 'this is a 64-bit integer for some items and a number for others; pass the integer to Number()';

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

export class Lowering {
  constructor(
    readonly g: Graph,
    readonly formula: Formula,
    readonly precision: Precision,
  ) {}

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
    return (this.formula.bigintsAreNumbers ? areOfLikeKinds : areOfOneKind)(this.g, a, b);
  }

  #compare({ relation, isSwapped, isNegated, isStrict }: Comparison, a: Value, b: Value): Value {
    const { g } = this;
    const related = isSwapped ? relate(g, relation, b, a) : relate(g, relation, a, b);
    const strict = isStrict ? g.op('and', related, this.#areOfOneKind(a, b)) : related;
    const holds =
      relation === 'equal' && a.missing && b.missing ? g.op('or', strict, g.op('and', a.missing, b.missing)) : strict;
    return ofMask(isNegated ? g.not(holds) : holds);
  }

  /** For a read, `inside` and `loops` are as `read` takes them. */
  apply({ operator, at }: Operation, args: Value[], inside?: Inside, loops?: readonly Node[]): Value {
    const { g } = this;
    const refuse = (problem: string): never => {
      throw badFormula(this.formula, at, problem);
    };
    if (operator === 'undefined') return ofUndefined(g);
    if (operator === 'isUndefined') return ofMask(missingIn(g, args[0]));
    const hasBigints = args.some(({ kind }) => kind === 'bigint');
    if (args.every(({ constant }) => constant !== undefined)) {
      const asksKind = hasBigints && (COMPARISONS[operator]?.isStrict || TESTS[operator]?.isStrict);
      const constants = args.map(({ constant }) => constant as Constant);
      const folded = asksKind && this.formula.bigintsAreNumbers ? undefined : fold(operator, constants);
      if (folded !== undefined) return this.rounded(ofConstant(g, folded));
    }
    if (hasBigints && args.some(({ constant }) => typeof constant === 'bigint' && !fitsBig(constant)))
      refuse(BEYOND_64_BITS);

    if (operator === '??') return orElse(g, args[0], args[1]);
    const used = operator === '?:' ? args.slice(0, 1) : args;
    if (hasBigints && used.some(({ kind, missing }) => kind === 'bigint' && missing)) refuse(MAY_BE_UNDEFINED);
    const branched = branch(g, operator, args);
    if (branched) return branched;
    if (args.some(({ kind }) => kind === 'mixed')) refuse(MIXED);
    const { 0: a, 1: b } = args;
    if (operator === 'read')
      return this.rounded(read(g, a, b.kind === 'bigint' ? ofNumber(asNumber(g, b)) : b, inside, loops));
    const comparison = COMPARISONS[operator];
    if (comparison) return this.#compare(comparison, a, b);

    const test = TESTS[operator];
    if (operator !== 'Number' && !test?.isStrict && hasBigints)
      refuse('a formula does no arithmetic on a 64-bit integer; compare it, or pass it to Number() first');
    const numbers = args.map((arg) => asNumber(g, arg));
    const isNumber = (): Node => g.op('and', this.#areOfOneKind(a, ofNumber(numbers[0])), g.not(missingIn(g, a)));
    if (test)
      return ofMask(test.isStrict ? g.op('and', test.holds(g, numbers[0]), isNumber()) : test.holds(g, numbers[0]));
    return this.rounded(
      ofNumber(ARITHMETIC[operator]?.(g, ...numbers) ?? approximate(g, operator, numbers, this.precision)),
    );
  }
}
