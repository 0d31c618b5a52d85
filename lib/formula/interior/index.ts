// Finds the interior of a call: where every read at a linear index is within its table, and every border test, clamp and
// wrap has one answer. Each answer is that of the box's centre, and is taken only if it holds for most of the items.

import { MAX_AXES, MAX_COUNTERS } from '../../host/enums';
import type { Box, Condition } from '../box';
import type { Formula, Operation, Term } from '../formula';
import { firstWordOf, type Input, isShape, type Ranges, type TableInput, tableNumberOf } from '../inputs';
import { FIRST_QUOTIENT, type Linear, VARIABLES } from '../linear';
import { type Assumptions, boxOf, placeQuotient } from '../nest';
import { COMPARISONS, type Comparison, foldOf, isExact, makesBigint } from '../operators';
import { Accesses, type Inside } from './accesses';
import { Progressions } from './counters';
import { Uniforms } from './uniforms';
import {
  constantOf,
  difference,
  isPlain,
  isUniform,
  keyOf,
  LINEAR_OPERATORS,
  multiply,
  negate,
  scaled,
  subtract,
  sumOf,
  uniformOf,
  variableOf,
  type Whole,
  wholeOf,
} from './wholes';

/** The call that a program is compiled for. */
export interface Call {
  readonly numbers: Float64Array;
  /** The words that a change of is noticed. */
  readonly steering: readonly number[];
  readonly ranges: Ranges;
  readonly mayHaveEdges: boolean;
}

/** In the interior, an operation is `factors[0] × a + factors[1] × b + …` of its operands. */
export type Factors = readonly number[];

export interface Counted {
  readonly counter: number;
  readonly loop: Term;
  /** The parts of the loop's test that the counter does not settle. */
  readonly others: readonly Term[];
}

const MAX_COUNTED_TURNS = 2 ** 30;
/** Of the terms that are looked at before their turn. */
const MAX_DEPTH = 64;

/** Of a quotient that is not negative, these give the floor. */
const DIVIDING = new Set(['Math.floor', 'Math.trunc', '|']);

const numberOf = (value: number): Whole | undefined =>
  Number.isInteger(value) ? wholeOf(constantOf(value), Math.abs(value), Object.is(value, -0)) : undefined;

export class Interior {
  readonly assumptions: Assumptions;
  readonly box: Box;
  readonly accesses: Accesses;
  /** What holds throughout the box, by term. */
  readonly truths = new Map<Term, boolean>();
  readonly factors = new Map<Term, Factors>();
  readonly reads = new Map<Term, Inside>();
  /** By counter. */
  readonly counted: Counted[] = [];

  readonly #uniforms: Uniforms;
  readonly #wholes = new Map<Term, Whole | undefined>();
  /** The terms that JavaScript can compute before the call. */
  readonly #shared = new Set<Term>();
  /** How many loops around a term it depends on. */
  readonly #depths = new Map<Term, number>();
  readonly #progressions = new Map<Term, Progressions>();
  /** The terms whose truth has been looked at, or must not be. */
  readonly #judged = new Set<Term>();
  readonly #tried = new Map<string, boolean>();

  constructor(
    readonly inputs: readonly Input[],
    readonly call: Call,
    hasRows: boolean,
  ) {
    const shape = inputs.findIndex(isShape);
    const [firstWord, axes] = [firstWordOf(inputs, shape), (inputs[shape] as { words: number }).words - 1];
    this.assumptions = {
      firstWord,
      axes,
      mayHaveEdges: call.mayHaveEdges && hasRows,
      uniforms: [],
      counters: [],
      quotients: [],
      conditions: [],
    };
    this.box = boxOf(this.assumptions, call.numbers);
    this.accesses = new Accesses(this.box, (condition) => this.#assume(condition), hasRows, this.assumptions.counters);
    this.#uniforms = new Uniforms(
      this.assumptions.uniforms,
      this.box,
      call.numbers,
      (term) => this.#wordOf(term) as number,
    );
  }

  explore({ terms }: Formula): void {
    const agains = new Map<Term, Operation>();
    for (const term of terms) {
      this.#classify(term);
      if (term.kind === 'operation' && term.operator === 'again') agains.set(term.args[0], term);
    }
    for (const term of terms) {
      if (term.kind !== 'operation' || this.#shared.has(term)) continue;
      if (term.operator === 'loop') this.#count(term, agains.get(term) as Operation);
      else if (term.operator === 'read') this.#read(term);
      else if (this.#isOfIndices(term) && !this.#wholeOf(term) && term.operator !== '?:') this.#truthOf(term);
    }
    this.accesses.dropSparseWays();
  }

  /** For a table that has an entry for each row or each column of the shape. */
  along(source: number, axis: number, components: number, component: number): Inside | undefined {
    return this.#find(source, sumOf(scaled(variableOf(axis), components), constantOf(component)));
  }

  #wordOf(term: Term): number | undefined {
    if (term.kind !== 'input' || isShape(this.inputs[term.source])) return undefined;
    const input = this.inputs[term.source];
    const word = firstWordOf(this.inputs, term.source) + term.component;
    const isNumber = input === 'number' || (typeof input === 'object' && 'is' in input && input.is === 'list');
    return isNumber && this.call.steering.includes(word) ? word : undefined;
  }

  #classify(term: Term): void {
    if (term.kind !== 'operation') {
      const isShared = term.kind === 'constant' ? typeof term.value !== 'bigint' : this.#wordOf(term) !== undefined;
      if (isShared) this.#shared.add(term);
      return;
    }
    const { operator, args } = term;
    if (foldOf(operator) && isExact(operator) && !makesBigint(operator) && args.every((arg) => this.#shared.has(arg)))
      this.#shared.add(term);
    const depthOf = (arg: Term | undefined): number => this.#depths.get(arg as Term) ?? 0;
    const depth =
      operator === 'loop'
        ? depthOf(args[1]) + 1
        : operator === 'exit'
          ? depthOf((args[0] as Operation).args[0]) - 1
          : args.reduce((deepest, arg) => Math.max(deepest, depthOf(arg)), 0);
    if (depth > 0) this.#depths.set(term, depth);
  }

  /** Whether some operand is linear or settled. Most terms are of the items' data, and need no further look. */
  #isOfIndices({ operator, args }: Operation): boolean {
    const isKnown = (arg: Term): boolean =>
      arg.kind === 'operation' ? this.#wholes.get(arg) !== undefined || this.truths.has(arg) : arg.kind === 'input';
    return operator === 'carry' || args.some(isKnown);
  }

  #assume(condition: Condition): boolean {
    const key = condition.map(keyOf).join();
    if (!this.#tried.has(key)) {
      const isAssumed = this.box.assume(condition);
      this.#tried.set(key, isAssumed);
      this.assumptions.conditions.push({ condition, isAssumed });
    }
    return this.#tried.get(key) as boolean;
  }

  #find(source: number, index: Linear): Inside | undefined {
    const length = uniformOf(this.#uniforms.ofWord(firstWordOf(this.inputs, source)));
    return this.accesses.find(tableNumberOf(this.inputs, source), this.inputs[source] as TableInput, length, index);
  }

  #read(term: Operation): void {
    const [table, index] = [term.args[0], this.#wholeOf(term.args[1])];
    const inside = index && table.kind === 'input' && this.#find(table.source, index.linear);
    if (inside) this.reads.set(term, inside);
  }

  #count(loop: Term, again: Operation): void {
    const counter = this.counted.length;
    const depth = this.#depths.get(loop) as number;
    const invariantOf = (term: Term): Whole | undefined =>
      (this.#depths.get(term) ?? 0) < depth ? this.#wholeOf(term) : undefined;
    const progressionsFor = (turns: number): Progressions =>
      new Progressions(again, invariantOf, MAX_AXES + counter, turns);
    const count = counter < MAX_COUNTERS && progressionsFor(1).count();
    if (!count) return;
    const uniform = this.#uniforms.ofTurns(`${keyOf(count.gap)}, ${keyOf(count.closing)}`, count.gap, count.closing);
    const turns = this.#uniforms.asWhole(uniform, MAX_COUNTED_TURNS);
    // With so many turns, the sums in the test might no longer be exact.
    if (!turns || progressionsFor(turns.size).count()?.test !== count.test) return;
    this.#progressions.set(loop, progressionsFor(turns.size));
    this.#judged.add(count.test);
    this.box.end[MAX_AXES + counter] = this.box.values[uniform];
    this.assumptions.counters.push(uniform);
    this.counted.push({ counter, loop, others: count.others });
  }

  /** Undefined unless the term is a whole number that is linear throughout the box. */
  #wholeOf(term: Term, depth = 0): Whole | undefined {
    if (!this.#wholes.has(term) && depth < MAX_DEPTH) this.#wholes.set(term, this.#derive(term, depth + 1));
    return this.#wholes.get(term);
  }

  #derive(term: Term, depth: number): Whole | undefined {
    if (term.kind === 'constant') return numberOf(term.value as number);
    if (term.kind === 'input') return this.#ofInput(term);
    const { operator, args } = term;
    if (operator === 'carry') return this.#progressions.get(args[0])?.ofCarried(term);
    if (this.#shared.has(term)) {
      const parts = LINEAR_OPERATORS[operator] ? args.map((arg) => this.#wholeOf(arg, depth)) : [undefined];
      const whole = parts.every(Boolean) && LINEAR_OPERATORS[operator]?.(parts[0] as Whole, parts[1] as Whole);
      return whole || this.#uniforms.asWhole(this.#uniforms.ofTerm(term));
    }
    if (operator === '?:') {
      const truth = this.#truthOf(args[0], depth);
      return truth === undefined ? undefined : this.#wholeOf(args[truth ? 1 : 2], depth);
    }
    const divided = DIVIDING.has(operator) && args[0].kind === 'operation' && args[0].operator === '/' && args[0];
    if (divided && (operator !== '|' || (args[1].kind === 'constant' && args[1].value === 0))) {
      const [above, below] = this.#wholesOf(divided.args, depth) ?? [];
      return above && this.#ofQuotient(above, below);
    }
    const wholes = foldOf(operator) || operator === '??' ? this.#wholesOf(args, depth) : undefined;
    return wholes && (LINEAR_OPERATORS[operator]?.(wholes[0], wholes[1]) ?? this.#ofPiecewise(term, wholes));
  }

  /** The shared terms come last, since a call has to compute and check those that are asked for. */
  #wholesOf(args: readonly Term[], depth: number): Whole[] | undefined {
    if (args.some((arg) => !this.#shared.has(arg) && !this.#wholeOf(arg, depth))) return undefined;
    const wholes = args.map((arg) => this.#wholeOf(arg, depth));
    return wholes.includes(undefined) ? undefined : (wholes as Whole[]);
  }

  #ofInput(term: Extract<Term, { kind: 'input' }>): Whole | undefined {
    const { firstWord } = this.assumptions;
    const isIndex = isShape(this.inputs[term.source]);
    const word = isIndex ? firstWord + term.component : this.#wordOf(term);
    const range = this.call.ranges[word ?? -1];
    if (!range) return undefined;
    return wholeOf(isIndex ? variableOf(term.component) : uniformOf(this.#uniforms.ofWord(word as number)), range[1]);
  }

  /** The operators that are linear on either side of some value. */
  #ofPiecewise(term: Operation, args: readonly Whole[]): Whole | undefined {
    const [a, b] = args;
    const constant = b?.linear.every(isPlain) ? (b.linear[0]?.factor ?? 0) : NaN;
    const asInt32 = (whole: Whole | undefined): Whole | undefined =>
      whole && whole.size < 2 ** 31 ? { ...whole, mayBeMinusZero: false } : undefined;
    switch (term.operator) {
      case '|':
        return constant === 0 ? asInt32(a) : undefined;
      case '>>':
      case '>>>':
        if (constant === 0) return term.operator === '>>' ? asInt32(a) : undefined;
        return constant > 0 && constant < 31 ? this.#ofQuotient(a, numberOf(2 ** constant) as Whole) : undefined;
      case '<<':
        return constant >= 0 && constant < 31 ? asInt32(multiply(a, numberOf(2 ** constant) as Whole)) : undefined;
      case 'Math.imul':
        return asInt32(multiply(a, b));
      case 'Math.min':
        return this.#ofExtreme(term, args, -1);
      case 'Math.max':
        return this.#ofExtreme(term, args, 1);
      case 'Math.abs':
        return this.#ofMagnitude(term, a);
      case '%':
        return this.#ofRemainder(term, a, b);
      default:
        return undefined;
    }
  }

  /** A new variable, which proves that a read is within its table, as in a resize. */
  #ofQuotient({ linear: above, size, mayBeMinusZero }: Whole, { linear: below }: Whole): Whole | undefined {
    const { quotients } = this.assumptions;
    const known = quotients.findIndex(
      (each) => keyOf(each.above) === keyOf(above) && keyOf(each.below) === keyOf(below),
    );
    const variable = FIRST_QUOTIENT + (known < 0 ? quotients.length : known);
    if (size >= 2 ** 31 || !isUniform(below) || variable >= VARIABLES) return undefined;
    if (known < 0 && !placeQuotient(this.box, quotients.length, { above, below })) return undefined;
    if (known < 0) quotients.push({ above, below });
    return wholeOf(variableOf(variable), size, mayBeMinusZero);
  }

  #ofExtreme(term: Term, args: readonly Whole[], sign: number): Whole | undefined {
    const centres = args.map(({ linear }) => sign * this.box.valueAtCentre(linear));
    const at = centres.indexOf(Math.max(...centres));
    // In a tie of two zeros, it matters which is taken.
    const lead = args.some(({ mayBeMinusZero }) => mayBeMinusZero) ? 1 : 0;
    const margins = args.flatMap(({ linear }, i) =>
      i === at ? [] : [difference(scaled(args[at].linear, sign), scaled(linear, sign), -lead)],
    );
    if (!this.#assume(margins)) return undefined;
    this.factors.set(
      term,
      args.map((_, i) => Number(i === at)),
    );
    return args[at];
  }

  #ofMagnitude(term: Term, a: Whole): Whole | undefined {
    const sign = this.box.valueAtCentre(a.linear) < 0 ? -1 : 1;
    if (!this.#assume([difference(scaled(a.linear, sign), [], sign < 0 || a.mayBeMinusZero ? -1 : 0)]))
      return undefined;
    this.factors.set(term, [sign]);
    return sign < 0 ? negate(a) : a;
  }

  #ofRemainder(term: Term, a: Whole, b: Whole): Whole | undefined {
    const [dividend, divisor] = [a, b].map(({ linear }) => this.box.valueAtCentre(linear));
    const times = dividend >= 0 && divisor > 0 && isUniform(b.linear) && numberOf(Math.floor(dividend / divisor));
    const multiple = times && times.size <= 2 && multiply(b, times);
    const rest = multiple && subtract(a, multiple);
    if (!rest || !this.#assume([rest.linear, difference(b.linear, rest.linear, -1)])) return undefined;
    this.factors.set(term, [1, -times.size]);
    return { ...rest, size: b.size };
  }

  /** Undefined unless the term is truthy throughout the box, or nowhere in it. */
  #truthOf(term: Term, depth = 0): boolean | undefined {
    if (term.kind === 'constant') return Boolean(term.value);
    if (this.#shared.has(term) || depth > MAX_DEPTH) return undefined;
    if (!this.#judged.has(term)) {
      this.#judged.add(term);
      const truth = this.#judge(term, depth + 1);
      if (truth !== undefined) this.truths.set(term, truth);
    }
    return this.truths.get(term);
  }

  #judge(term: Term, depth: number): boolean | undefined {
    const whole = this.#wholeOf(term, depth);
    if (whole) return this.#compare({ relation: 'equal', isNegated: true }, whole.linear, []);
    if (term.kind !== 'operation') return undefined;
    const { operator, args } = term;
    const comparison = COMPARISONS[operator];
    const sides = comparison && this.#wholesOf(args, depth);
    if (sides) return this.#compare(comparison, sides[0].linear, sides[1].linear);
    if (operator !== 'unary !' && operator !== '&&' && operator !== '||') return undefined;
    const [a, b] = args.map((arg) => this.#truthOf(arg, depth));
    if (operator === 'unary !') return a === undefined ? a : !a;
    const decisive = operator === '||';
    return a === decisive || b === decisive ? decisive : a === b ? a : undefined;
  }

  #compare({ relation, isSwapped, isNegated = false }: Comparison, a: Linear, b: Linear): boolean | undefined {
    const gap = isSwapped ? difference(a, b) : difference(b, a);
    const centre = this.box.valueAtCentre(gap);
    const atLeast = (least: number): Linear => difference(gap, [], -least);
    const atMost = (most: number): Linear => difference([], gap, most);
    if (relation === 'equal') {
      const condition = centre === 0 ? [atLeast(0), atMost(0)] : [centre > 0 ? atLeast(1) : atMost(-1)];
      return this.#assume(condition) ? (centre === 0) !== isNegated : undefined;
    }
    const least = relation === 'less' ? 1 : 0;
    return this.#assume([centre >= least ? atLeast(least) : atMost(least - 1)]) ? centre >= least : undefined;
  }
}
