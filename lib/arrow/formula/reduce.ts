// Reduces a formula's values, of all rows or by groups. A null row does not count.

import type { Vector } from 'apache-arrow';
import { readArray, requireSameLength } from '../../checks/arrays';
import type { CheckedMask } from '../../checks/masks';
import { readFlag } from '../../checks/options';
import { allocate } from '../../elements/allocate';
import { STORED } from '../../elements/stored';
import { classNameOf } from '../../elements/types';
import { wrongKind } from '../../errors';
import { tablesAmong } from '../../formula/fixed';
import type { Input } from '../../formula/lower/inputs';
import { compare } from '../../kernels/compare';
import { reduceRows } from '../../kernels/internal/strided';
import { compileGrouper, compileReducer } from '../../kernels/reduce/programs';
import { reduceFlat, typeOfResults } from '../../kernels/reduce/results';
import type { Definition } from '../../kernels/vectorize/definition';
import { flatJob } from '../../reduce/driver';
import { reduceGroups, requireCells } from '../../reduce/groups';
import { KINDS, type ReductionName } from '../../reduce/kinds';
import { columnOf, firstOf } from '../../reduce/masks';
import { REDUCE_OPTIONS, requestFor } from '../../reduce/request';
import type { Scalar, TypedArray } from '../../types';
import { build, vectorOf } from '../layout/build';
import { libraryOf } from '../layout/library';
import { type Batch, type Job, maskJoiner, type Planner } from './batches';
import type { CheckedArgument } from './operands';
import { arrowTypeOf, listOf } from './results';

export type Options = Partial<Record<'mask' | 'skipNaN' | 'by', unknown>>;

export const OPTIONS = [...REDUCE_OPTIONS, 'by'];

/** How times are read for each thing that a reduction can give. */
const READINGS = { number: 'value', value: 'order', position: 'ticks' } as const;

/** Gives each batch's mask, or none if all rows count. */
function masksOf({ batches }: Job): (batch: Batch) => CheckedMask | undefined {
  if (batches.every(({ masks }) => masks.length === 0)) return () => undefined;
  const join = maskJoiner(batches);
  return (batch) => {
    const { bits, offset, length } = join(batch);
    return { name: 'mask', bytes: bits, offset, length };
  };
}

/** Null if there are no entries. */
function reduceAll(
  name: ReductionName,
  definition: Definition,
  job: Job,
  skipsNaN: boolean,
): Scalar | TypedArray | null {
  const { programs, scalars, batches } = job;
  const { formula, feeds, reducers } = programs;
  const maskOf = masksOf(job);
  const run = (how: ReductionName): Scalar | TypedArray | undefined => {
    const request = requestFor(how, batches[0] && maskOf(batches[0]), skipsNaN);
    const variants =
      reducers.get(request.key) ??
      compileReducer(
        { ...definition, formula },
        feeds.map(({ input }) => input),
        request,
      );
    reducers.set(request.key, variants);
    const chunks = batches.map((batch) => ({
      items: batch.items,
      read: () => ({ inputs: [...batch.inputs], mask: maskOf(batch) }),
    }));
    return reduceFlat(request, flatJob(request.kind, variants.programFor(scalars), chunks, tablesAmong(scalars)));
  };
  const hasRows = (batch: Batch, mask = maskOf(batch)): boolean => (mask ? firstOf(mask, 1) : 0) < batch.items;
  const [result, { gives }] = [run(name), KINDS[name]];
  if (typeof result === 'object') return batches.some((batch) => hasRows(batch)) ? result : null;
  if (gives !== 'number') return result === undefined || (gives === 'position' && result === -1) ? null : result;
  // Only a total of 0 or NaN can come from no entries.
  if (result) return result;
  return (skipsNaN ? run('max') !== undefined : batches.some((batch) => hasRows(batch))) ? (result as Scalar) : null;
}

function readGrouping(fn: string, by: unknown, { batches }: Job): { indices: TypedArray; groups: number } {
  const { indices, counts } = Object(by);
  if (classNameOf(indices) !== 'Uint32Array' || !classNameOf(counts))
    throw wrongKind(fn, 'by', "what groupBy returns, as in { by: groupBy(table, ['origin']) }", by);
  const length = batches.reduce((rows, { items }) => rows + items, 0);
  requireSameLength(fn, readArray(fn, 'by', indices), { name: 'the vector', length });
  return { indices, groups: readArray(fn, 'by.counts', counts).length };
}

function reduceByGroups(name: ReductionName, definition: Definition, job: Job, skipsNaN: boolean, by: unknown): Vector {
  const { programs, scalars, batches, model } = job;
  const { formula, feeds, groupers } = programs;
  const [{ indices, groups }, results] = [readGrouping(name, by, job), formula.results.length];
  requireCells(name, groups, results);
  const maskOf = masksOf(job);
  const { kind, mask, key, inputs: maskInputs } = requestFor(name, batches[0] && maskOf(batches[0]), skipsNaN);
  const inputs: Input[] = [
    ...feeds.map(({ input }) => input),
    { type: STORED.uint32, components: 1 },
    'number',
    ...maskInputs,
  ];
  // Every group has a row, so only a mask or a NaN can leave it empty.
  const reducing = { ending: kind.ending, skipsNaN, counts: kind.divides || mask !== undefined || skipsNaN };
  const variants =
    groupers.get(key) ?? compileGrouper({ ...definition, formula }, inputs, mask !== undefined, reducing);
  groupers.set(key, variants);
  const program = variants.programFor([...scalars, groups]);

  let first = 0;
  const chunks = batches.map((batch) => {
    const keys = indices.subarray(first, first + batch.items);
    first += batch.items;
    return {
      items: batch.items,
      read: (own = maskOf(batch)) => [...batch.inputs, keys, 4, ...(own ? columnOf(own) : [])],
    };
  });
  const type = typeOfResults(kind, program);
  const [values, present] = [allocate(type.className, groups * results), new Uint8Array(groups * results)];
  reduceGroups(
    { program, tables: tablesAmong(scalars), chunks, groups, columns: 1, hasRows: false },
    kind,
    skipsNaN,
    values,
    type,
    present,
  );

  const library = libraryOf(model);
  const items = build(arrowTypeOf(name, library, type), values.length, compare(present, '!=', 0), { values });
  if (results === 1) return vectorOf([items]);
  const hasAny = new Uint8Array(groups);
  if (groups > 0) reduceRows('any', present, hasAny);
  return vectorOf([
    build(listOf(library, items.type, results), groups, compare(hasAny, '!=', 0), { children: [items] }),
  ]);
}

export function reduce(
  name: ReductionName,
  planner: Planner,
  operands: readonly CheckedArgument[],
  { mask, skipNaN, by }: Options,
): unknown {
  const skipsNaN = readFlag(name, 'skipNaN', skipNaN);
  const job = planner.jobFor(name, operands, READINGS[KINDS[name].gives], mask);
  return by === undefined
    ? reduceAll(name, planner.definition, job, skipsNaN)
    : reduceByGroups(name, planner.definition, job, skipsNaN, by);
}
