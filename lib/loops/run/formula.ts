// From some of a plan's expressions to a formula.

import { STORED, type Stored } from '../../elements/stored';
import { storedAs } from '../../formula/conversions';
import type { Formula, Source, Term } from '../../formula/formula';
import type { Plan } from '../plan/index';
import { mayBeMinusZero } from '../plan/nest';
import type { Prelude } from '../plan/prelude';
import { type Carry, type Expression, isCarry, type Loop, NOWHERE, reachOf } from '../read/expressions';
import type { Table } from '../read/tables';
import { decline, quote } from '../read/world';
import { type Meanings, type TermWriter, writeInterchanged } from './interchange';
import type { Window } from './layout';

/** The items that a program runs over. */
export interface Space {
  readonly axes: readonly Loop[];
  /** As in a layout. */
  readonly order: readonly number[];
  readonly flips: readonly boolean[];
  readonly interchanged: readonly number[];
  /** Whether a call may start after the marked loop's first turn. */
  readonly isChunked: boolean;
  /** The steps of the entry that hold a call's first turn of the marked loop, and its last. */
  readonly chunk: readonly [first: number, last: number];
  readonly windows: readonly (Window & { readonly table: Table })[];
  /** The table that has the values of the plan's prelude, if the program is to read them there. */
  readonly shared: Table | undefined;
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

class Writer implements TermWriter {
  readonly terms = new Set<Term>();
  readonly operands: Operand[] = [];
  #termsOf = new Map<Expression | Loop | string, Term>();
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
    if (space.interchanged.length === 0) return;
    const turnings = space.interchanged.map((axis) => {
      const last = this.termOf(this.#lastOf(axis));
      const first = axis === 0 ? plan.expressions.given(space.chunk[0]) : plan.expressions.constant(0);
      return { coordinate: this.#coordinateOf(axis), last: this.apply('-', last, this.termOf(first)) };
    });
    for (const [expression, term] of writeInterchanged(this, plan, turnings)) this.#termsOf.set(expression, term);
  }

  apply(operator: string, ...args: Term[]): Term {
    const term: Term = { kind: 'operation', operator, args, at: NOWHERE };
    this.terms.add(term);
    return term;
  }

  termsWith(known: Meanings, wanted: readonly Expression[]): Term[] {
    const outside = this.#termsOf;
    this.#termsOf = new Map(known);
    const terms = wanted.map((each) => this.termOf(each));
    this.#termsOf = outside;
    return terms;
  }

  /** The last turn of a call along an axis. */
  #lastOf(axis: number): Expression {
    const [{ expressions, counters }, { axes, chunk }] = [this.plan, this.space];
    if (axis === 0) return expressions.given(chunk[1]);
    return expressions.make('-', [counters.countOf(axes[axis])?.turns as Expression, expressions.constant(1)]);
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

  #operand(operand: Operand): Term {
    if (!this.operands.includes(operand)) this.operands.push(operand);
    return this.#input(this.#firstOperand + this.operands.indexOf(operand));
  }

  #coordinateOf(axis: number): Expression {
    return this.plan.expressions.make('coordinate', [], NOWHERE, { loop: this.space.axes[axis], value: axis });
  }

  #turnOf(loop: Loop): Expression {
    const [{ expressions }, { axes, flips, isChunked, chunk }] = [this.plan, this.space];
    const axis = axes.indexOf(loop);
    const coordinate = this.#coordinateOf(axis);
    if (!flips[axis])
      return axis === 0 && isChunked ? expressions.make('+', [expressions.given(chunk[0]), coordinate]) : coordinate;
    return expressions.make('-', [this.#lastOf(axis), coordinate]);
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

  /** Of one of the prelude's values, in its table. */
  #sharedIndexOf(number: number): Expression {
    const [{ expressions, counters, prelude }, { axes, isChunked, chunk }] = [this.plan, this.space];
    const { depth, values } = prelude as Prelude;
    const [turn, ...within] = axes.slice(0, depth).map((loop) => this.#turnOf(loop));
    const times = (a: Expression, b: Expression, more: Expression): Expression =>
      expressions.make('+', [expressions.make('*', [a, b]), more]);
    const position = within.reduce(
      (outer, own, i) => times(outer, counters.countOf(axes[i + 1])?.turns as Expression, own),
      isChunked ? expressions.make('-', [turn, expressions.given(chunk[0])]) : turn,
    );
    return times(position, expressions.constant(values.length), expressions.constant(number));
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
    const shared = this.space.shared ? (this.plan.prelude as Prelude).values.indexOf(expression) : -1;
    if (shared >= 0)
      return this.apply('read', this.#operand(this.space.shared as Table), this.termOf(this.#sharedIndexOf(shared)));
    if (operator === 'constant') return { kind: 'constant', value: value as number };
    if (operator === 'undefined') return apply();
    if (!loop) return this.#operand(this.plan.expressions.stepOf(expression));
    if (operator === 'coordinate') {
      // Outside its loop, an interchanged axis is at its first turn.
      const axis = this.space.order.indexOf(value as number);
      return axis >= 0 ? this.#input(0, axis) : { kind: 'constant', value: 0 };
    }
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

/** By source after the shape and any column: the step of a scalar, or a table. */
export type Operand = number | Table;

/** `targets` are the tables that are written by index. They come after all others. */
export function formulaOf(
  plan: Plan,
  space: Space,
  results: readonly Expression[],
  column: Column | undefined,
  targets: readonly Table[],
): [Formula, Operand[]] {
  const writer = new Writer(plan, space, results, column);
  const ends = results.map((result) => writer.termOf(result));
  const operands = [...writer.operands, ...targets];
  const sourceOf = (operand: Operand): Source => ({
    name: 'a value',
    parameter: 0,
    keys: [],
    role: typeof operand === 'number' ? 'scalar' : 'table',
  });
  const sources = [
    { ...SHAPE, components: space.order.length },
    ...(column ? [{ name: 'the item', parameter: 0, keys: [] }] : []),
    ...operands.map(sourceOf),
  ];
  const terms = [...writer.terms];
  return [
    { fn: 'lanewise', text: '', parameters: sources.length, sources, terms, results: ends, ignoresFaults: true },
    operands,
  ];
}
