// The second stage: gives each term a type from those of the arguments, and the plainest lanes that hold it.

import { badFormula, type Constant, type Formula, spotOf, type Term } from '../formula';
import type { Graph, Node } from '../graph';
import { FUNCTIONS, OPERATORS } from '../operators';
import { ARITHMETIC, TESTS } from './arithmetic';
import { type Big, fitsBig, isBigEqual, isBigLess, numberOfBig, orderOfBig } from './bigints';
import { approximate, type Precision } from './functions';
import { type Input, load } from './loads';
import { areOfOneKind, bigIn, choose, numberOf, ofConstant, ofMask, ofNumber, truthOf, type Value } from './values';

type Operation = Extract<Term, { kind: 'operation' }>;
type Relation = 'less' | 'lessOrEqual' | 'equal';

const BEYOND_64_BITS = 'this has a bigint beyond 64 bits; use a number';
const MIXED = 'this is a 64-bit integer for some items and a number for others; pass the integer to Number()';

/** Each comparison as a relation, and whether that has its sides swapped. */
const COMPARISONS: Record<string, [Relation, boolean] | undefined> = {
  '<': ['less', false],
  '<=': ['lessOrEqual', false],
  '>': ['less', true],
  '>=': ['lessOrEqual', true],
  '==': ['equal', false],
  '===': ['equal', false],
  '!=': ['equal', false],
  '!==': ['equal', false],
};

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

function compare(g: Graph, operator: string, [relation, swaps]: [Relation, boolean], a: Value, b: Value): Value {
  const related = swaps ? relate(g, relation, b, a) : relate(g, relation, a, b);
  const holds = operator.length === 3 ? g.op('and', related, areOfOneKind(g, a, b)) : related;
  return ofMask(operator[0] === '!' ? g.not(holds) : holds);
}

/** The operators that ask only whether their first operand is truthy. */
function branch(g: Graph, operator: string, [a, b, c]: Value[]): Value | undefined {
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

/** Undefined where JavaScript would throw, or where a bigint could outgrow memory. */
function fold(operator: string, args: Constant[]): Constant | undefined {
  const grows = operator === '**' || operator === '<<' || operator === '>>';
  if (grows && typeof args[1] === 'bigint' && (args[1] > 64n || args[1] < 0n)) return undefined;
  try {
    return (OPERATORS.get(operator) ?? FUNCTIONS.get(operator)?.fold)?.(...(args as number[]));
  } catch {
    return undefined;
  }
}

class Lowering {
  constructor(
    readonly g: Graph,
    readonly formula: Formula,
    readonly precision: Precision,
  ) {}

  /** Under 'float32', every number is rounded as by `Math.fround`. */
  rounded(value: Value): Value {
    const { g } = this;
    if (this.precision === 'float64' || value.kind !== 'number') return value;
    if (typeof value.constant === 'number') return ofConstant(g, Math.fround(value.constant));
    return ofNumber(g.op('toFloat64', g.op('toFloat32', value.number)));
  }

  apply({ operator, at }: Operation, args: Value[]): Value {
    const { g } = this;
    const refuse = (problem: string): never => {
      throw badFormula(this.formula.text, at, problem);
    };
    const constants = args.map(({ constant }) => constant);
    const folded = constants.includes(undefined) ? undefined : fold(operator, constants as Constant[]);
    if (folded !== undefined) return this.rounded(ofConstant(g, folded));
    if (constants.some((constant) => typeof constant === 'bigint' && !fitsBig(constant))) refuse(BEYOND_64_BITS);

    const branched = branch(g, operator, args);
    if (branched) return branched;
    if (args.some(({ kind }) => kind === 'mixed')) refuse(MIXED);
    const [a, b] = args;
    const comparison = COMPARISONS[operator];
    if (comparison) return compare(g, operator, comparison, a, b);

    const isLenient = operator.startsWith('Number');
    if (!isLenient && args.some(({ kind }) => kind === 'bigint'))
      refuse('a formula does no arithmetic on a 64-bit integer; compare it, or pass it to Number() first');
    const numbers = args.map((arg) => (arg.kind === 'bigint' ? numberOfBig(g, arg.big) : numberOf(g, arg)));
    const test = TESTS[operator.replace('Number.', '')]?.(g, numbers[0]);
    if (test) return ofMask(isLenient ? g.op('and', test, areOfOneKind(g, a, ofNumber(numbers[0]))) : test);
    return this.rounded(
      ofNumber(ARITHMETIC[operator]?.(g, ...numbers) ?? approximate(g, operator, numbers, this.precision)),
    );
  }
}

type Read = (source: number, component: number) => Value;

function resultsOf(g: Graph, formula: Formula, precision: Precision, read: Read): Value[] {
  const lowering = new Lowering(g, formula, precision);
  const values = new Map<Term, Value>();
  const valueFor = (term: Term): Value => values.get(term) as Value;
  for (const term of formula.terms) {
    if (term.kind === 'operation') values.set(term, lowering.apply(term, term.args.map(valueFor)));
    else
      values.set(
        term,
        lowering.rounded(term.kind === 'constant' ? ofConstant(g, term.value) : read(term.source, term.component)),
      );
  }
  return formula.results.map((term) => {
    const value = valueFor(term);
    const problem =
      value.kind === 'mixed' ? MIXED : typeof value.constant === 'bigint' && !fitsBig(value.constant) && BEYOND_64_BITS;
    if (problem) throw badFormula(formula.text, spotOf(formula, term), problem);
    return value;
  });
}

/** The value of each result. */
export function lower(g: Graph, formula: Formula, inputs: readonly Input[], precision: Precision): Value[] {
  return resultsOf(g, formula, precision, (source, component) => {
    const input = inputs[source];
    if (typeof input !== 'object' || !input.decoder) return load(g, inputs, source, component);
    return resultsOf(g, input.decoder, 'float64', (_, part) => load(g, inputs, source, part))[0];
  });
}
