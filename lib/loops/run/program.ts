// A formula of a marked loop, as programs of the one compiler.

import type { Columns } from '../../../binding';
import { STORED, type Stored } from '../../elements/stored';
import type { CompiledReduction, Nested, Variant } from '../../formula/compile';
import { type Formula, loopsAmong } from '../../formula/formula';
import { type Input, isTable, kindOfBigint } from '../../formula/inputs';
import type { TypedFormula } from '../../formula/lower/index';
import type { RowSums } from '../../formula/row-sums';
import { MAX_REACH } from '../../host/enums';
import { addsExactly, isWorthSplitting, readsFloats, Summer } from '../../kernels/reduce/row-sums';
import { BoundArgument } from '../../launch/bound';
import { compiler } from '../../launch/compiler';
import { type Snapshot, Variants } from '../../launch/variants';
import { sizeOf } from '../../strided/view';
import type { TypedArray } from '../../types';
import type { Plan } from '../plan/index';
import type { Entry } from '../read/entry';
import type { Expression } from '../read/expressions';
import type { Table } from '../read/tables';
import { decline } from '../read/world';
import { type Column, formulaOf, type Operand, type Space } from './formula';

/** What the programs of a loop share. `beforeCompiling` may throw. */
export interface Workshop {
  now(): number;
  beforeCompiling(): void;
}

interface Compiling<P extends Nested> {
  readonly column?: Column | undefined;
  /** The tables that are written by index. */
  readonly targets?: readonly Table[];
  /** Whether the caller runs the edges of a call. */
  readonly hasEdges: boolean;
  compile(typed: TypedFormula, variant: Variant, tables: number): P;
}

export interface Making<P extends Nested> extends Compiling<P> {
  readonly results: readonly Expression[];
}

/** As a program takes a scalar. */
function inputOf(value: unknown): Input {
  if (value === undefined) decline('it computes with a value that is undefined');
  if (typeof value !== 'bigint') return typeof value as Input;
  return kindOfBigint(value) ?? decline('it computes with a bigint of more than 64 bits');
}

const inputOfTable = (array: TypedArray, type: Stored): Input =>
  BoundArgument.table({ array, type, length: array.length }).input;

/** The programs of one formula. */
class Family<P extends Nested> {
  /** By the kinds of the scalars that are no numbers. */
  readonly #variants = new Map<string, Variants<P>>();

  /** `types` has that of each operand that is a table. */
  constructor(
    readonly formula: Formula,
    readonly types: readonly (Stored | undefined)[],
    readonly compiling: Compiling<P>,
    readonly workshop: Workshop,
  ) {}

  prepare(args: readonly unknown[], sizes: readonly number[], items: number, columns: Columns): Variants<P> {
    const words: unknown[] = [];
    for (let axis = 0; axis < sizes.length; axis++) words.push(sizes[axis]);
    words.push(items);
    let kinds = '';
    for (let i = 0; i < args.length; i++) {
      if (!this.types[i]) {
        if (typeof args[i] !== 'number') kinds += `${i}${inputOf(args[i])}`;
        words.push(args[i]);
        continue;
      }
      const array = args[i] as TypedArray;
      if (array.byteLength > MAX_REACH) decline('one of its arrays has more than 2 GiB');
      words.push(array.length);
      columns.push(array, 1);
    }
    const variants = this.#variants.get(kinds) ?? this.#addVariants(kinds, args, sizes);
    variants.programFor(words);
    return variants;
  }

  #addVariants(kinds: string, args: readonly unknown[], sizes: readonly number[]): Variants<P> {
    const [{ column, hasEdges, compile, targets = [] }, { now, beforeCompiling }] = [this.compiling, this.workshop];
    const inputs = [
      BoundArgument.shape(sizes, sizeOf(sizes)).input,
      ...(column ? [{ type: column.type, components: column.components }] : []),
      ...this.types.map((type, i) => (type ? inputOfTable(args[i] as TypedArray, type) : inputOf(args[i]))),
    ];
    const typed: TypedFormula = { formula: this.formula, inputs, precision: 'float64', roles: {} };
    const compileOrDecline = (variant: Variant): P => {
      beforeCompiling();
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

/** A formula whose loop sums integers along rows, in the two parts that formula/row-sums.ts explains. */
class Split<P extends Nested> {
  readonly #addends: Family<CompiledReduction>;
  readonly #rest: Family<P>;
  readonly #summer = new Summer();

  constructor(
    readonly parts: RowSums,
    { types, compiling, workshop }: Family<P>,
  ) {
    const compile = (typed: TypedFormula, variant: Variant): CompiledReduction =>
      compiler().compileReduction(typed, variant, { ending: 'sum', skipsNaN: false, counts: false });
    this.#addends = new Family(parts.addends, types, { hasEdges: false, compile }, workshop);
    const sizes = Array.from({ length: parts.axes }, () => undefined);
    this.#rest = new Family(parts.rest, [...types, STORED.float64, ...sizes], compiling, workshop);
  }

  /** Adds up the rows, and prepares the rest. Undefined for a call that the whole formula serves. */
  prepare(
    args: readonly unknown[],
    sizes: readonly number[],
    items: number,
    columns: Columns,
  ): Variants<P> | undefined {
    const turns = this.parts.turnsFor([undefined, ...args], sizes);
    if (!isWorthSplitting(items, turns)) return undefined;
    const tables: Columns = [];
    const { chosen } = this.#addends.prepare(args, [...sizes, turns], items * turns, tables);
    if (!addsExactly(chosen)) return undefined;
    const addends = { items: items * turns, columns: [], tables, programFor: () => chosen };
    return this.#summer.withSums(addends, turns, items * chosen.contents.length, (sums) =>
      this.#rest.prepare([...args, sums, ...sizes], sizes, items, columns),
    );
  }
}

/** How a program has been prepared for one chunk, by entries of one version. */
export interface Preparation<P extends Nested> {
  readonly program: Program<P>;
  version: number;
  variants: Variants<P> | undefined;
  /** From the second such entry on, if the call can be repeated. */
  snapshot: Snapshot<P> | undefined;
}

export class Program<P extends Nested> {
  readonly #operands: readonly Operand[];
  readonly #tables: readonly Table[];
  readonly #whole: Family<P>;
  /** Null if the formula has no such loop. */
  #split: Split<P> | null | undefined;

  constructor(
    plan: Plan,
    space: Space,
    readonly making: Making<P>,
    workshop: Workshop,
  ) {
    const [formula, operands] = formulaOf(plan, space, making.results, making.column, making.targets ?? []);
    const types = operands.map((operand) => (typeof operand === 'number' ? undefined : operand.type));
    this.#operands = operands;
    this.#tables = operands.filter((operand) => typeof operand !== 'number');
    this.#whole = new Family(formula, types, making, workshop);
    if (making.column || making.targets || loopsAmong(formula.terms).length === 0) this.#split = null;
  }

  #findSplit(args: readonly unknown[]): Split<P> | null {
    const { formula, types, workshop } = this.#whole;
    workshop.beforeCompiling();
    const inputs = types.map((type, i) => type && inputOfTable(args[i] as TypedArray, type));
    const hasBigints = args.some((arg, i) => typeof (types[i]?.max ?? arg) === 'bigint');
    const parts = hasBigints ? undefined : compiler().rowSumsOf(formula);
    return parts && !readsFloats(parts, (source) => inputs[source - 1]) ? new Split(parts, this.#whole) : null;
  }

  /** Chooses the program for a call, and gives it its scalars. Appends its tables to `columns`, as the addon takes them. */
  prepare(
    { values, version }: Entry,
    last: Preparation<P>,
    sizes: readonly number[],
    items: number,
    columns: Columns,
  ): Variants<P> {
    const isRepeat = last.version === version;
    if (isRepeat && last.snapshot && last.variants?.restore(last.snapshot)) {
      const tables = this.#tables;
      for (let i = 0; i < tables.length; i++) columns.push(tables[i].operandIn(values), 1);
      return last.variants;
    }
    const args = this.#operands.map((operand) =>
      typeof operand === 'number' ? values[operand] : operand.arrayIn(values),
    );
    if (this.#split === undefined) this.#split = this.#findSplit(args);
    const rest = this.#split?.prepare(args, sizes, items, columns);
    last.variants = rest ?? this.#whole.prepare(args, sizes, items, columns);
    last.snapshot = isRepeat && !rest ? last.variants.snapshot() : undefined;
    last.version = version;
    return last.variants;
  }
}
