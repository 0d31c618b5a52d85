// Lines a call's vectors up, in batches of rows in which none changes chunk.

import type { Data, DataType, Vector } from 'apache-arrow';
import type { Columns } from '../../../binding';
import { typeError } from '../../errors';
import type { Compiled, CompiledGrouping, CompiledReduction } from '../../formula/compile';
import type { Variants } from '../../formula/variants';
import { A, B } from '../../kernels/logic';
import type { Definition } from '../../kernels/vectorize/definition';
import type { Bitmask } from '../../types';
import { combine, constantBits } from '../layout/bits';
import { bitsOf, validityOf } from '../layout/chunks';
import { batchesOf, decoded, isVector, readCondition, requireSameLengths } from '../vectors';
import { addColumn, type Reading } from './columns';
import type { CheckedArgument } from './operands';
import { type Plan, planFor } from './plan';

interface Programs extends Plan {
  storer?: Variants<Compiled>;
  readonly reducers: Map<number, Variants<CompiledReduction>>;
  readonly groupers: Map<number, Variants<CompiledGrouping>>;
}

export interface Batch {
  readonly items: number;
  readonly inputs: Columns;
  /** A row counts if all of these are true for it. */
  readonly masks: Bitmask[];
}

export interface Job {
  readonly programs: Programs;
  readonly scalars: readonly unknown[];
  readonly batches: readonly Batch[];
  /** The type of an operand, whose copy of the library a result is built from. */
  readonly model: DataType;
}

/** Gives the batches' masks as one each, in memory that the next call reuses. */
export function maskJoiner(batches: readonly Batch[]): (batch: Batch) => Bitmask {
  const longest = batches.reduce((most, { items, masks }) => (masks.length === 1 ? most : Math.max(most, items)), 0);
  const [ones, scratch] = [constantBits(longest, true).bits, constantBits(longest, false).bits];
  return ({ items: length, masks }) =>
    masks.length === 0
      ? { bits: ones, offset: 0, length }
      : masks.reduce((all, next) => combine(A & B, all, next, { bits: scratch, offset: 0, length }));
}

/** A formula, with its programs for each mix of Arrow's types. */
export class Planner {
  readonly #programs = new Map<string, Programs>();

  constructor(readonly definition: Definition) {}

  #programsFor(fn: string, operands: readonly CheckedArgument[], reading: Reading): Programs {
    const key = `${reading} ${operands.map(({ kind }) => kind)}`;
    const programs: Programs = this.#programs.get(key) ?? {
      ...planFor(fn, this.definition, operands, reading),
      reducers: new Map(),
      groupers: new Map(),
    };
    this.#programs.set(key, programs);
    return programs;
  }

  jobFor(fn: string, operands: readonly CheckedArgument[], reading: Reading, mask?: unknown): Job {
    const named = operands.flatMap(({ name, value }): [string, Vector][] => (isVector(value) ? [[name, value]] : []));
    if (named.length === 0)
      throw typeError(fn, 'at least one argument that the formula names must be a Vector, but all are scalars');
    const conditions = mask === undefined ? [] : [readCondition(fn, 'mask', mask)];
    requireSameLengths(fn, [...named, ...conditions.map((condition) => ['mask', condition] as const)]);

    const programs = this.#programsFor(fn, operands, reading);
    const { feeds } = programs;
    const values = feeds.map((feed) => feed.valueFrom(fn, operands));
    const inputs = feeds.flatMap(({ input }, i) => (isVector(values[i]) ? [input] : []));
    const parents = new Set(feeds.flatMap(({ sources }) => sources.flatMap((source) => operands[source].parents)));
    const vectors = [...values.filter(isVector), ...parents, ...conditions];
    const isAllNull = values.includes(null);

    const batches = batchesOf(vectors.length > 0 ? vectors : [named[0][1]]).map((chunks): Batch => {
      const batch: Batch = { items: chunks[0].length, inputs: [], masks: [] };
      for (let i = 0; i < vectors.length; i++) {
        const validity =
          i < inputs.length ? addColumn(batch.inputs, decoded(fn, chunks[i]), inputs[i]) : validityOf(chunks[i]);
        if (validity) batch.masks.push(validity);
      }
      if (mask !== undefined) batch.masks.push(bitsOf(chunks.at(-1) as Data));
      if (isAllNull) batch.masks.push(constantBits(batch.items, false));
      return batch;
    });
    const scalars = values.map((value, i) => (value === null ? feeds[i].input === 'number' && NaN : value));
    return { programs, scalars, batches, model: named[0][1].type };
  }
}
