// The programs of one plan and one layout. Each is a pass over the items of a chunk.

import { readStoring } from '../../checks/stored';
import { STORED, type Stored } from '../../elements/stored';
import type { CompiledReduction, Nested, Write } from '../../formula/compile';
import { compiler } from '../../launch/compiler';
import { KINDS, type ReductionName } from '../../reduce/kinds';
import type { Plan } from '../plan/index';
import type { Prelude } from '../plan/prelude';
import type { Choice, Fold } from '../plan/totals';
import type { Expression } from '../read/expressions';
import { isOfBits } from './folding';
import type { Column, Space } from './formula';
import { lastsOf } from './interchange';
import type { Item, Layout } from './layout';
import { type Making, Program, type Workshop } from './program';

/** An output, with three results for each element, as formula/lower/writes.ts explains. */
interface Output {
  readonly type: Stored;
  readonly elements: readonly (readonly Expression[])[];
}

export type Total = Fold | Choice;

/** A program that fills columns. */
interface Filling {
  readonly totals: readonly Total[];
  readonly program: Program<Nested>;
  readonly itemBytes: readonly number[];
}

/** A program that reduces. Its results are good until it runs again. */
interface Reduction {
  readonly total: Total;
  readonly name: ReductionName;
  readonly program: Program<CompiledReduction>;
  readonly results: Float64Array;
}

const writeOf = ({ type, elements }: Output): Write => ({
  storing: readStoring('lanewise', type, {}),
  elements: elements.length,
});

export class Passes {
  /** The sums whose addends are no whole numbers, so that no reduction gives them. */
  readonly areInexact = new Set<Total>();
  readonly #reductions: Reduction[] = [];
  readonly #fillings: Filling[] = [];
  #search: Program<Nested> | undefined;
  #scatter: Program<Nested> | undefined;
  #ofPrelude: Filling | undefined;

  constructor(
    readonly plan: Plan,
    readonly space: Space,
    readonly layout: Layout,
    readonly workshop: Workshop,
    /** Those of the layout's prelude. */
    readonly prelude: Passes | undefined,
  ) {}

  #programOf<P extends Nested>(making: Making<P>): Program<P> {
    return new Program(this.plan, this.space, making, this.workshop);
  }

  #whole(type: Stored, values: readonly Expression[]): Output {
    const always = this.plan.expressions.constant(true);
    return { type, elements: values.map((value) => [value, always, always]) };
  }

  #outputOf({ way: number, first, length }: Item, reads: Map<Expression, number>): Output {
    const [{ expressions }, { table, writes, packing }] = [this.plan, this.plan.ways[number]];
    const elementAt = (constant: number): readonly Expression[] => {
      const write = writes.find((each) => each.constant === constant);
      if (write && this.layout.interchanged.length > 0) {
        const [value, when] = lastsOf(this.plan, write.read, write.when);
        return [value, when, when.value === true ? when : write.read];
      }
      if (write && (packing || write.when.value === true)) return this.#whole(table.type, [write.value]).elements[0];
      const index = expressions.make('+', [
        writes[0].read.args[0],
        expressions.constant(constant - writes[0].constant),
      ]);
      const old = write?.read ?? expressions.make('read', [index], writes[0].at, { table });
      reads.set(old, constant - first);
      return write ? [write.value, write.when, old] : [old, expressions.constant(false), old];
    };
    return { type: table.type, elements: Array.from({ length }, (_, i) => elementAt(first + i)) };
  }

  #writing(outputs: readonly Output[], column?: Column): Program<Nested> {
    return this.#programOf({
      results: outputs.flatMap(({ elements }) => elements.flat()),
      column,
      hasEdges: !column,
      compile: (typed, variant) => compiler().compileWrites(typed, variant, outputs.map(writeOf)),
    });
  }

  /** A byte for each item, which is 1 where `test` is truthy. */
  #flags(test: Expression): Output {
    const { expressions } = this.plan;
    return this.#whole(STORED.uint8, [expressions.make('unary !', [expressions.make('unary !', [test])])]);
  }

  search(): Program<Nested> {
    this.#search ??= this.#writing([this.#flags(this.plan.stop as Expression)]);
    return this.#search;
  }

  /** Its outputs are the layout's items, then for each packing which items that takes, and then the totals. */
  columns(totals: readonly Total[]): Filling {
    const known = this.#fillings.find(
      (each) => each.totals.length === totals.length && totals.every((total, i) => total === each.totals[i]),
    );
    return known ?? this.#addFilling(totals);
  }

  #addFilling(totals: readonly Total[]): Filling {
    const [{ ways, packings }, { items, overlap }] = [this.plan, this.layout];
    const isColumn = overlap === 'column';
    const reads = new Map<Expression, number>();
    const outputs = [
      ...items.map((item) => this.#outputOf(item, reads)),
      ...packings.map(({ when }) => this.#flags(when)),
      ...totals.map((total) =>
        'key' in total
          ? this.#whole(STORED.float64, [total.key])
          : this.#whole(isOfBits(total) ? STORED.int32 : STORED.float64, total.operands),
      ),
    ];
    for (const { read, constant } of isColumn ? ways[items[0].way].reads : [])
      reads.set(read, constant - items[0].first);
    const column = isColumn ? { type: outputs[0].type, components: items[0].length, reads } : undefined;
    this.#fillings.unshift(this.#filling(totals, outputs, column));
    return this.#fillings[0];
  }

  #filling(totals: readonly Total[], outputs: readonly Output[], column?: Column): Filling {
    const itemBytes = outputs.map(({ type, elements }) => type.width * elements.length);
    return { totals, program: this.#writing(outputs, column), itemBytes };
  }

  /** For the layout of a prelude. Its outputs are the items, and then the values, if there are any. */
  columnsOfPrelude(): Filling {
    const { values } = this.plan.prelude as Prelude;
    this.#ofPrelude ??= this.#filling(
      [],
      [
        ...this.layout.items.map((item) => this.#outputOf(item, new Map())),
        ...(values.length > 0 ? [this.#whole(STORED.float64, values)] : []),
      ],
    );
    return this.#ofPrelude;
  }

  reduction(total: Total, name: ReductionName): Reduction {
    const known = this.#reductions.find((each) => each.total === total && each.name === name);
    if (known) return known;
    const { expressions } = this.plan;
    const reducing = { ending: KINDS[name].ending, skipsNaN: 'key' in total, counts: false };
    const program = this.#programOf<CompiledReduction>({
      results: ('key' in total ? [total.key] : total.operands).map((each) => expressions.make('unary +', [each])),
      hasEdges: false,
      compile: (typed, variant) => compiler().compileReduction(typed, variant, reducing),
    });
    this.#reductions.unshift({ total, name, program, results: new Float64Array(program.making.results.length) });
    return this.#reductions[0];
  }

  scatter(): Program<Nested> {
    if (this.#scatter) return this.#scatter;
    const stores = this.plan.ways.flatMap(({ table, writes, isFixed }) =>
      isFixed ? [] : writes.map((write) => ({ ...write, table })),
    );
    const targets = [...new Set(stores.map(({ table }) => table))];
    this.#scatter = this.#programOf({
      results: stores.flatMap(({ value, when, read }) => [value, when, read.args[0]]),
      targets,
      hasEdges: false,
      compile(typed, variant, tables) {
        const writes = stores.map(({ table }) => ({
          ...writeOf({ type: table.type, elements: [[]] }),
          table: tables + targets.indexOf(table),
        }));
        return compiler().compileWrites(typed, variant, writes);
      },
    });
    return this.#scatter;
  }
}
