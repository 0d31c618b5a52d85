// From some of a plan's expressions to a formula, and from there to the programs of the one compiler.

import type { Columns } from '../../../binding';
import { STORED, type Stored } from '../../elements/stored';
import type { Nested, Variant } from '../../formula/compile';
import { storedAs } from '../../formula/conversions';
import type { Formula, Source, Term } from '../../formula/formula';
import { type Input, isTable, kindOfBigint } from '../../formula/inputs';
import type { TypedFormula } from '../../formula/lower/index';
import { MAX_REACH } from '../../host/enums';
import { BoundArgument } from '../../launch/bound';
import { Variants } from '../../launch/variants';
import { sizeOf } from '../../strided/view';
import type { Plan } from '../plan/index';
import { mayBeMinusZero } from '../plan/nest';
import { type Carry, type Expression, isCarry, type Loop, NOWHERE, reachOf } from '../read/expressions';
import type { Table } from '../read/tables';
import { decline, quote } from '../read/world';
import type { Window } from './layout';

/** The items that a program runs over. */
export interface Space {
  readonly axes: readonly Loop[];
  /** As in a layout. */
  readonly order: readonly number[];
  readonly flips: readonly boolean[];
  /** Whether a call may start after the marked loop's first turn. */
  readonly isChunked: boolean;
  /** The steps of the entry that hold a call's first turn of the marked loop, and its last. */
  readonly chunk: readonly [first: number, last: number];
  readonly windows: readonly (Window & { readonly table: Table })[];
}

/** Reads that are components of an input column. */
export interface Column {
  readonly type: Stored;
  readonly components: number;
  readonly reads: ReadonlyMap<Expression, number>;
}

const SHAPE: Source = { name: 'the turn', parameter: 0, keys: [], role: 'index' };

function conversionOf({ expressions }: Plan, value: Expression, type: Stored): Expression {
  if (type === STORED.float16) decline(`${quote(value.at)} is read back from a Float16Array`);
  return storedAs(type, value, (operator, ...args) =>
    expressions.make(
      operator,
      args.map((arg) => (typeof arg === 'number' ? expressions.constant(arg) : arg)),
    ),
  );
}

/** As a program takes a scalar. */
function inputOf(value: unknown): Input {
  if (value === undefined) decline('it computes with a value that is undefined');
  if (typeof value !== 'bigint') return typeof value as Input;
  return kindOfBigint(value) ?? decline('it computes with a bigint of more than 64 bits');
}

class Writer {
  readonly terms = new Set<Term>();
  /** By source after the shape and any column: the step of a scalar, or a table. */
  readonly operands: (number | Table)[] = [];
  readonly #termsOf = new Map<Expression | Loop | string, Term>();
  readonly #reached: ReadonlySet<Expression>;
  readonly #firstOperand: number;

  constructor(
    readonly plan: Plan,
    readonly space: Space,
    results: readonly Expression[],
    readonly column: Column | undefined,
  ) {
    this.#reached = reachOf(results, (loop) => space.axes.includes(loop));
    this.#firstOperand = column ? 2 : 1;
  }

  #add(key: Expression | Loop | string, make: () => Term): Term {
    if (!this.#termsOf.has(key)) {
      const term = make();
      this.terms.add(term);
      this.#termsOf.set(key, term);
    }
    return this.#termsOf.get(key) as Term;
  }

  #input(source: number, component = 0): Term {
    return this.#add(`${source} ${component}`, () => ({ kind: 'input', source, component }));
  }

  #operand(operand: number | Table): Term {
    if (!this.operands.includes(operand)) this.operands.push(operand);
    return this.#input(this.#firstOperand + this.operands.indexOf(operand));
  }

  #coordinateOf(axis: number): Expression {
    return this.plan.expressions.make('coordinate', [], NOWHERE, { loop: this.space.axes[axis], value: axis });
  }

  #turnOf(loop: Loop): Expression {
    const [{ expressions, counters }, { axes, flips, isChunked, chunk }] = [this.plan, this.space];
    const axis = axes.indexOf(loop);
    const coordinate = this.#coordinateOf(axis);
    if (!flips[axis])
      return axis === 0 && isChunked ? expressions.make('+', [expressions.given(chunk[0]), coordinate]) : coordinate;
    const last =
      axis === 0
        ? expressions.given(chunk[1])
        : expressions.make('-', [counters.countOf(loop)?.turns as Expression, expressions.constant(1)]);
    return expressions.make('-', [last, coordinate]);
  }

  /** A counter of an axis, by the item's turn. */
  #closedFormOf(carry: Carry): Expression {
    const { expressions, counters } = this.plan;
    const [{ first }, step, turn] = [carry, counters.steppingOf(carry)?.step as Expression, this.#turnOf(carry.loop)];
    const constant = step.operator === 'constant' ? (step.value as number) : NaN;
    const travel =
      Math.abs(constant) === 1
        ? turn
        : expressions.make('*', [turn, constant < 0 ? expressions.constant(-constant) : step]);
    if (constant < 0) return expressions.make('-', [first, travel]);
    if (mayBeMinusZero(first))
      return expressions.make('-', [first, expressions.make('-', [expressions.constant(0), travel])]);
    return constant > 0 && first.operator === 'constant' && first.value === 0
      ? travel
      : expressions.make('+', [first, travel]);
  }

  /** Among the items of a call, in the order of their turns. */
  #position(): Expression {
    const { expressions, counters } = this.plan;
    return this.space.axes
      .slice(1)
      .reduce(
        (outer, loop, i) =>
          expressions.make('+', [
            expressions.make('*', [outer, counters.countOf(loop)?.turns as Expression]),
            this.#coordinateOf(i + 1),
          ]),
        this.#coordinateOf(0),
      );
  }

  #throughWindow(read: Expression): [Table, index: Expression] | undefined {
    const { expressions, ways, axes } = this.plan;
    for (const { way, stride, table } of this.space.windows) {
      const use = ways[way].reads.find((each) => each.read === read);
      if (!use) continue;
      const travel = expressions.make('*', [this.#turnOf(axes[0]), expressions.constant(stride)]);
      return [table, expressions.make('+', [travel, expressions.constant(use.constant - ways[way].least)])];
    }
    return undefined;
  }

  #loop(loop: Loop): Term {
    return this.#add(loop, () => {
      const outer = this.space.axes.includes(loop.outer as Loop) ? [] : [this.#loop(loop.outer as Loop)];
      return { kind: 'operation', operator: 'loop', args: [this.termOf(loop.enters), ...outer], at: NOWHERE };
    });
  }

  #end(loop: Loop): Term {
    return this.#add(`end ${loop.number}`, () => {
      const pairs = loop.carries.flatMap((carry) => (this.#reached.has(carry) ? [carry, carry.next] : []));
      const args = [this.#loop(loop), ...[loop.goesOn, ...pairs].map((each) => this.termOf(each))];
      return { kind: 'operation', operator: 'again', args, at: NOWHERE };
    });
  }

  termOf(expression: Expression): Term {
    return this.#add(expression, () => this.#write(expression));
  }

  #write(expression: Expression): Term {
    const { operator, args, at, value, table, left, loop } = expression;
    const component = this.column?.reads.get(expression);
    const apply = (...operands: Term[]): Term => ({ kind: 'operation', operator, args: operands, at });
    if (component !== undefined) return this.#input(1, component);
    if (operator === 'constant') return { kind: 'constant', value: value as number };
    if (operator === 'undefined') return apply();
    if (!loop) return this.#operand(this.plan.expressions.stepOf(expression));
    if (operator === 'coordinate') return this.#input(0, this.space.order.indexOf(value as number));
    if (operator === 'position') return this.termOf(this.#position());
    if (operator === 'stored') return this.termOf(conversionOf(this.plan, args[0], (table as Table).type));
    if (operator === 'read') {
      const [from, index] = this.#throughWindow(expression) ?? [table as Table, args[0]];
      return apply(this.#operand(from), this.termOf(index));
    }
    if (left) return apply(this.#end(left), this.termOf(args[0]));
    if (!isCarry(expression)) return apply(...args.map((arg) => this.termOf(arg)));
    return this.space.axes.includes(loop)
      ? this.termOf(this.#closedFormOf(expression))
      : apply(this.#loop(loop), this.termOf(expression.first));
  }
}

export interface Making<P extends Nested> {
  readonly results: readonly Expression[];
  readonly column?: Column | undefined;
  /** The tables that are written by index. They come after all others. */
  readonly targets?: readonly Table[];
  /** Whether the caller runs the edges of a call. */
  readonly hasEdges: boolean;
  compile(typed: TypedFormula, variant: Variant, tables: number): P;
  now(): number;
}

export class Program<P extends Nested> {
  readonly #formula: Formula;
  readonly #operands: readonly (number | Table)[];
  /** By the kinds of the scalars that are no numbers. */
  readonly #variants = new Map<string, Variants<P>>();

  constructor(
    plan: Plan,
    space: Space,
    readonly making: Making<P>,
  ) {
    const writer = new Writer(plan, space, making.results, making.column);
    const results = making.results.map((result) => writer.termOf(result));
    this.#operands = [...writer.operands, ...(making.targets ?? [])];
    const sources = [
      { ...SHAPE, components: space.axes.length },
      ...(making.column ? [{ name: 'the item', parameter: 0, keys: [] }] : []),
      ...this.#operands.map(
        (operand): Source => ({
          name: 'a value',
          parameter: 0,
          keys: [],
          role: typeof operand === 'number' ? 'scalar' : 'table',
        }),
      ),
    ];
    this.#formula = {
      fn: 'lanewise',
      text: '',
      parameters: sources.length,
      sources,
      terms: [...writer.terms],
      results,
      ignoresFaults: true,
    };
  }

  /** Chooses the program for a call, and gives it its scalars. Appends its tables to `columns`, as the addon takes them. */
  prepare(values: readonly unknown[], sizes: readonly number[], items: number, columns: Columns): Variants<P> {
    const operands = this.#operands;
    const words: unknown[] = [];
    for (let axis = 0; axis < sizes.length; axis++) words.push(sizes[axis]);
    words.push(items);
    let kinds = '';
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (typeof operand === 'number') {
        if (typeof values[operand] !== 'number') kinds += `${i}${inputOf(values[operand])}`;
        words.push(values[operand]);
        continue;
      }
      const array = operand.arrayIn(values);
      if (array.byteLength > MAX_REACH) decline('one of its arrays has more than 2 GiB');
      words.push(array.length);
      columns.push(array, 1);
    }
    const variants = this.#variants.get(kinds) ?? this.#addVariants(kinds, values, sizes);
    variants.programFor(words);
    return variants;
  }

  #addVariants(kinds: string, values: readonly unknown[], sizes: readonly number[]): Variants<P> {
    const { column, hasEdges, compile, now, targets = [] } = this.making;
    const inputs = [
      BoundArgument.shape(sizes, sizeOf(sizes)).input,
      ...(column ? [{ type: column.type, components: column.components }] : []),
      ...this.#operands.map((operand) => {
        if (typeof operand === 'number') return inputOf(values[operand]);
        const array = operand.arrayIn(values);
        return BoundArgument.table({ array, type: operand.type, length: array.length }).input;
      }),
    ];
    const typed: TypedFormula = { formula: this.#formula, inputs, precision: 'float64', roles: {} };
    const compileOrDecline = (variant: Variant): P => {
      try {
        return compile(typed, variant, inputs.filter(isTable).length - targets.length);
      } catch (error) {
        // Only the types show what lanes cannot do with bigints.
        const { code, message } = error as Error & { code?: string };
        if (code === 'ERR_INVALID_ARG_TYPE') decline(message.split('\n')[0].replace(/^lanewise: (this )?/, 'a turn '));
        throw error;
      }
    };
    const variants = new Variants(typed, compileOrDecline, hasEdges, now);
    this.#variants.set(kinds, variants);
    return variants;
  }
}
