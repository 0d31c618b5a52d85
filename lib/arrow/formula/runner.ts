// Runs a formula over vectors, with one call of the machine for each stretch in which none changes chunk.

import type { Data, DataType, Vector } from 'apache-arrow';
import type { Columns } from '../../../binding';
import type { CheckedMask } from '../../checks/masks';
import { readFlag } from '../../checks/options';
import { typeError } from '../../errors';
import type { Compiled, CompiledReduction } from '../../formula/compile';
import type { ReductionName } from '../../formula/lower/reductions';
import { evaluate, setScalars } from '../../formula/run';
import { reduceStretches, requestFor } from '../../kernels/internal/reduction';
import { A, B } from '../../kernels/logic';
import { compileReducer, compileStorer, type Definition } from '../../kernels/vectorize/definition';
import type { Bitmask, Scalar } from '../../types';
import { Arena } from '../layout/arena';
import { bothValid, combine, constantBits, type Validity } from '../layout/bits';
import { build } from '../layout/build';
import { bitsOf, validityOf } from '../layout/chunks';
import { libraryOf } from '../layout/library';
import { decoded, isVector, readCondition, requireSameLengths, stretchesOf, vectorOrEmpty } from '../vectors';
import { addColumn } from './columns';
import type { Operand } from './operands';
import { type Plan, planFor } from './plan';
import { arrowTypeOf, classOf } from './results';

interface Programs extends Plan {
  storer?: Compiled;
  readonly reducers: Map<number, CompiledReduction>;
}

interface Batch {
  readonly items: number;
  readonly inputs: Columns;
  /** A row counts if all of these are true for it. */
  readonly masks: Bitmask[];
}

interface Job {
  readonly programs: Programs;
  readonly scalars: readonly unknown[];
  readonly batches: readonly Batch[];
  /** The type of an operand, whose copy of the library a result is built from. */
  readonly model: DataType;
}

/** Gives the batches' masks as one each, in memory that the next call reuses. */
function maskJoiner(batches: readonly Batch[]): (batch: Batch) => Bitmask {
  const longest = batches.reduce((most, { items, masks }) => (masks.length === 1 ? most : Math.max(most, items)), 0);
  const [ones, scratch] = [constantBits(longest, true).bits, constantBits(longest, false).bits];
  return ({ items: length, masks }) =>
    masks.length === 0
      ? { bits: ones, offset: 0, length }
      : masks.reduce((all, next) => combine(A & B, all, next, { bits: scratch, offset: 0, length }));
}

export class Runner {
  readonly #programs = new Map<string, Programs>();

  constructor(readonly definition: Definition) {}

  #programsFor(fn: string, operands: readonly Operand[]): Programs {
    const key = operands.map(({ kind }) => kind).join();
    const programs: Programs = this.#programs.get(key) ?? {
      ...planFor(fn, this.definition, operands),
      reducers: new Map(),
    };
    this.#programs.set(key, programs);
    return programs;
  }

  #jobFor(fn: string, operands: readonly Operand[], mask?: unknown): Job {
    const named = operands.flatMap(({ name, value }): [string, Vector][] => (isVector(value) ? [[name, value]] : []));
    if (named.length === 0)
      throw typeError(fn, 'at least one argument that the formula names must be a Vector, but all are scalars');
    const conditions = mask === undefined ? [] : [readCondition(fn, 'mask', mask)];
    requireSameLengths(fn, [...named, ...conditions.map((condition) => ['mask', condition] as const)]);

    const programs = this.#programsFor(fn, operands);
    const { feeds } = programs;
    const values = feeds.map((feed) => feed.valueFrom(fn, operands));
    const inputs = feeds.flatMap(({ input }, i) => (isVector(values[i]) ? [input] : []));
    const parents = new Set(feeds.flatMap(({ sources }) => sources.flatMap((source) => operands[source].parents)));
    const vectors = [...values.filter(isVector), ...parents, ...conditions];
    const isAllNull = values.includes(null);

    const batches = stretchesOf(vectors.length > 0 ? vectors : [named[0][1]]).map((chunks): Batch => {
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

  store(fn: string, operands: readonly Operand[]): Vector {
    const { programs, scalars, batches, model } = this.#jobFor(fn, operands);
    const { formula, feeds } = programs;
    programs.storer ??= compileStorer(
      fn,
      { ...this.definition, formula },
      feeds.map(({ input }) => input),
      this.definition.named,
    );
    const program = programs.storer;
    setScalars(program, scalars);

    const { components } = this.definition.shape;
    const library = libraryOf(model);
    const itemType = arrowTypeOf(fn, library, program.type);
    const type =
      components === 1 ? itemType : new library.FixedSizeList(components, new library.Field('item', itemType, true));
    const arena = new Arena(batches.length);
    const chunks = batches.map(({ items, inputs, masks }) => {
      const { type: stored } = program;
      const values = stored === 'bits' ? arena.mask(items).bits : arena.array(classOf(stored), items * components);
      evaluate(program, items, [values, stored === 'bits' ? 0 : stored.width * components], inputs);
      const parts =
        components === 1 ? { values } : { children: [build(itemType, items * components, undefined, { values })] };
      return build(type, items, masks.reduce<Validity>(bothValid, undefined), parts, arena);
    });
    return vectorOrEmpty(type, chunks);
  }

  /** Null if there are no entries. */
  reduce(
    name: ReductionName,
    operands: readonly Operand[],
    { mask, skipNaN }: { mask?: unknown; skipNaN?: unknown },
  ): Scalar | null {
    const skipsNaN = readFlag(name, 'skipNaN', skipNaN);
    const { programs, scalars, batches } = this.#jobFor(name, operands, mask);
    const { formula, feeds, reducers } = programs;
    const join = batches.some(({ masks }) => masks.length > 0) ? maskJoiner(batches) : undefined;
    const maskOf = (batch: Batch): CheckedMask | undefined => {
      const joined = join?.(batch);
      return joined && { name: 'mask', bytes: joined.bits, offset: joined.offset, length: joined.length };
    };
    const run = (how: ReductionName): ReturnType<typeof reduceStretches> => {
      const request = requestFor(how, join && maskOf(batches[0]), skipsNaN);
      const program =
        reducers.get(request.key) ??
        compileReducer(
          { ...this.definition, formula },
          feeds.map(({ input }) => input),
          request,
        );
      reducers.set(request.key, program);
      setScalars(program, scalars);
      return reduceStretches(
        program,
        batches.map((batch) => ({ items: batch.items, read: () => ({ inputs: batch.inputs, mask: maskOf(batch) }) })),
      );
    };
    const { result, entries } = run(name);
    // A sum does not count the NaNs that it skips, but a mean does.
    const isOfNone = (name === 'sum' && skipsNaN && result === 0 ? run('mean').entries : entries) === 0;
    return isOfNone ? null : (result ?? null);
  }
}
