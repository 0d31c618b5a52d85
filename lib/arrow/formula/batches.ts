// Lines a call's vectors up, in batches of rows in which none changes chunk.

import type { Data, DataType, Vector } from 'apache-arrow';
import type { Columns } from '../../../binding';
import { show, typeError } from '../../errors';
import type { Nested } from '../../formula/compile';
import type { Definition } from '../../kernels/vectorize/definition';
import { tablesAmong } from '../../launch/bound';
import { Programs } from '../../launch/programs';
import type { Variants } from '../../launch/variants';
import type { Bitmask } from '../../types';
import { constantBits } from '../layout/bits';
import { truthOf } from '../layout/chunks';
import { batchesOf, isVector, readCondition, requireSameLengths } from '../vectors';
import { columnOf, type Reading } from './columns';
import type { CheckedArgument } from './operands';
import { type Feed, type Part, type Plan, planFor } from './plan';

export interface Batch {
  readonly items: number;
  /** By feed of the plan. A scalar has an empty one. */
  readonly columns: readonly Columns[];
  /** The rows that the option `mask` lets count. */
  readonly mask: Bitmask | undefined;
}

/** A program with its scalars set, and what else its calls take. */
export interface Bound<P> {
  readonly program: P;
  readonly tables: Columns;
  inputsOf(batch: Batch): Columns;
}

const PROGRAMS = new WeakMap<Part, Programs>();

export class BatchJob {
  constructor(
    readonly fn: string,
    readonly definition: Definition,
    readonly plan: Plan,
    /** By feed of the plan. */
    readonly values: readonly unknown[],
    readonly batches: readonly Batch[],
    /** The type of an operand, whose copy of the library a result is built from. */
    readonly model: DataType,
  ) {}

  /** `choose` picks among the part's programs. `scalars` are those of any inputs that it adds. */
  bind<P extends Nested>(
    part: Part,
    choose: (programs: Programs) => Variants<P>,
    scalars: readonly unknown[] = [],
  ): Bound<P> {
    const { formula, feeds } = part;
    if (!PROGRAMS.has(part))
      PROGRAMS.set(
        part,
        new Programs(
          { ...this.definition, formula },
          feeds.map(({ input }) => input),
        ),
      );
    const variants = choose(PROGRAMS.get(part) as Programs);
    const positions = feeds.map((feed) => this.plan.feeds.indexOf(feed));
    const values = positions.map((position) => this.values[position]);
    return {
      program: variants.programFor([...values, ...scalars]),
      tables: tablesAmong(values),
      inputsOf({ columns }) {
        const inputs: Columns = [];
        for (const position of positions) inputs.push(...columns[position]);
        return inputs;
      },
    };
  }
}

/** `rows` is the mask, or without one any operand. */
function batchesFor(
  fn: string,
  feeds: readonly Feed[],
  values: readonly unknown[],
  rows: Pick<Vector, 'data'>,
  isMasked: boolean,
): Batch[] {
  const vectors = [...new Set(values.filter(isVector))];
  const positions = values.map((value) => vectors.indexOf(value as Vector));
  const lists = batchesOf(vectors.length > 0 && !isMasked ? vectors : [...vectors, rows]);
  let allOnes: Uint8Array | undefined;
  const ones = (): Uint8Array =>
    (allOnes ??= constantBits(
      lists.reduce((most, [{ length }]) => Math.max(most, length), 0),
      true,
    ).bits);
  return lists.map((chunks) => ({
    items: chunks[0].length,
    columns: feeds.map(({ aspect, input }, i) =>
      positions[i] < 0 ? [] : columnOf(fn, chunks[positions[i]], aspect, input, ones),
    ),
    mask: isMasked ? truthOf(chunks.at(-1) as Data) : undefined,
  }));
}

/** A formula, with its plans for each mix of Arrow's types. */
export class Planner {
  readonly #plans = new Map<string, Plan>();

  constructor(readonly definition: Definition) {}

  /** `time` is the type that the results are stored in, if that is a time. */
  planFor(fn: string, operands: readonly CheckedArgument[], reading: Reading, time?: DataType): Plan {
    const key = `${reading} ${Boolean(time)} ${operands.map(({ kind }) => kind)}`;
    if (!this.#plans.has(key)) this.#plans.set(key, planFor(fn, this.definition, operands, reading, time));
    return this.#plans.get(key) as Plan;
  }

  jobFor(
    fn: string,
    operands: readonly CheckedArgument[],
    reading: Reading,
    mask?: unknown,
    time?: DataType,
  ): BatchJob {
    const row = operands.find(({ kind }) => kind === 'row');
    if (row)
      throw typeError(
        fn,
        `${row.name} must be an Arrow Vector or a scalar, but it is ${show(row.value)}; wrap it by makeVector, or if it is one row for all of a FixedSizeList, reduce with { axis: 1 }`,
      );
    const named = operands.flatMap(({ name, value }): [string, Vector][] => (isVector(value) ? [[name, value]] : []));
    if (named.length === 0)
      throw typeError(fn, 'at least one argument that the formula names must be a Vector, but all are scalars');
    const condition = mask === undefined ? undefined : readCondition(fn, 'mask', mask);
    requireSameLengths(fn, condition ? [...named, ['mask', condition]] : named);

    const plan = this.planFor(fn, operands, reading, time);
    const values = plan.feeds.map((feed) => feed.valueFrom(fn, operands));
    const batches = batchesFor(fn, plan.feeds, values, condition ?? named[0][1], condition !== undefined);
    return new BatchJob(fn, this.definition, plan, values, batches, named[0][1].type);
  }
}
