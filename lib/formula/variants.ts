// The programs for one mix of types. Subscripts and counters are far faster in 32-bit lanes, which needs bounds on
// the scalars that steer them. So a program is compiled for ranges of those, and again when a call exceeds them.

import type { Formula, Term } from './formula';
import { type Input, isFixed, isShape, type Ranges, wordsIn } from './lower/inputs';
import { type Program, setScalars } from './run';

/** A range ends at one of these, so it widens only a few times. */
const BOUNDS = [4, 8, 12, 14, 18, 22, 26, 30, 40].map((bits) => 2 ** bits);
/** The programs differ in which scalars are whole. The last takes all further mixes. */
const MAX_PROGRAMS = 3;
/** A whole number says nothing of what these make of it. */
const BLURRING = /^(\*\*|Math\.(?!min|max|abs|floor|ceil|round|trunc|imul))/;

/** The words of the scalars that reach a subscript, a loop's test or a comparison with an index, and those of a shape. */
function steeringWords({ terms }: Formula, inputs: readonly Input[]): number[] {
  const reached = new Set<Term>();
  const nexts = new Map<Term, Term>();
  const isIndex = (term: Term): boolean => term.kind === 'input' && isShape(inputs[term.source]);
  for (const term of terms) {
    if (term.kind !== 'operation') continue;
    if (term.operator === 'read' || term.operator === 'again') reached.add(term.args[1]);
    if (/^[<>=!]/.test(term.operator) && term.args.some(isIndex)) for (const arg of term.args) reached.add(arg);
    if (term.operator === 'again')
      for (let i = 2; i < term.args.length; i += 2) nexts.set(term.args[i], term.args[i + 1]);
  }
  const words = new Set<number>();
  for (const term of reached) {
    const input = term.kind === 'input' ? inputs[term.source] : undefined;
    if (term.kind === 'input' && input && (input === 'number' || (isFixed(input) && input.is === 'list')))
      words.add(wordsIn(inputs.slice(0, term.source)) + term.component);
    if (term.kind !== 'operation' || term.operator === 'read' || BLURRING.test(term.operator)) continue;
    const skipsFirst = ['carry', 'exit', '?:'].includes(term.operator);
    for (const arg of [...term.args.slice(Number(skipsFirst)), nexts.get(term)]) if (arg) reached.add(arg);
  }
  for (const [source, input] of inputs.entries())
    if (isShape(input)) for (let i = 0; i < input.words; i++) words.add(wordsIn(inputs.slice(0, source)) + i);
  return [...words];
}

const isWhole = (value: number): boolean =>
  Number.isInteger(value) && Math.abs(value) <= (BOUNDS.at(-1) as number) && !Object.is(value, -0);

/** The least range that holds both. */
function widened([min, max]: readonly [number, number], value: number): [number, number] {
  const bound = Math.max(max, BOUNDS.find((each) => each >= Math.abs(value)) as number);
  return [min < 0 || value < 0 ? -bound : Math.min(min, value), bound];
}

export class Variants<P extends Program> {
  readonly #steering: readonly number[];
  readonly #compiled: { readonly ranges: Ranges; readonly program: P }[] = [];
  readonly #scalars: Pick<Program, 'numbers' | 'bigints'>;

  constructor(
    formula: Formula,
    inputs: readonly Input[],
    readonly compile: (ranges: Ranges) => P,
  ) {
    this.#steering = steeringWords(formula, inputs);
    const numbers = new Float64Array(new ArrayBuffer(this.isSingle ? 0 : 8 * wordsIn(inputs)));
    this.#scalars = { numbers, bigints: new BigInt64Array(numbers.buffer) };
  }

  /** Whether one program serves all values. */
  get isSingle(): boolean {
    return this.#steering.length === 0;
  }

  /** The one for these values, with its scalars set. */
  programFor(values: readonly unknown[]): P {
    if (!this.isSingle) setScalars(this.#scalars, values);
    const program = (this.isSingle && this.#compiled[0]?.program) || this.#choose(this.#scalars.numbers);
    setScalars(program, values);
    return program;
  }

  #choose(numbers: Float64Array): P {
    const [steering, compiled] = [this.#steering, this.#compiled];
    const alike = compiled.findIndex(({ ranges }) =>
      steering.every((word) => !ranges[word] !== isWhole(numbers[word])),
    );
    const at = alike >= 0 ? alike : Math.min(compiled.length, MAX_PROGRAMS - 1);
    const old = compiled[at]?.ranges;
    const holds = (word: number, range = old[word]): boolean =>
      !range || (isWhole(numbers[word]) && numbers[word] >= range[0] && numbers[word] <= range[1]);
    if (old && steering.every((word) => holds(word))) return compiled[at].program;

    const ranges: Ranges[number][] = [];
    for (const word of steering) {
      const range = old ? old[word] : ([1, 0] as const);
      if (range && isWhole(numbers[word])) ranges[word] = widened(range, numbers[word]);
    }
    compiled[at] = { ranges, program: this.compile(ranges) };
    return compiled[at].program;
  }
}
