// Reduces a formula's values by groups, into a vector with a row for each.

import type { Vector } from 'apache-arrow';
import { readArray, requireSameLength } from '../../checks/arrays';
import { allocate } from '../../elements/allocate';
import { STORED, type Stored } from '../../elements/stored';
import { classNameOf } from '../../elements/types';
import { rangeError, wrongKind } from '../../errors';
import { compare } from '../../kernels/compare';
import { reduceRows } from '../../kernels/internal/strided';
import { typeOfResults } from '../../kernels/reduce/results';
import { requireWithin } from '../../kernels/take';
import { type GroupJob, reduceGroups, requireCells } from '../../reduce/groups';
import { KINDS, type Kind, type ReductionName } from '../../reduce/kinds';
import { columnOf } from '../../reduce/masks';
import { requestFor } from '../../reduce/request';
import type { Scalar, TypedArray } from '../../types';
import { GROUP_COUNTS } from '../group-by';
import { build, vectorOf } from '../layout/build';
import { libraryOf } from '../layout/library';
import type { BatchJob } from './batches';
import type { Cohort } from './plan';
import { arrowTypeOf, contentsOfAll, listOf } from './results';
import { countedRowsOf } from './validity';

interface Keys {
  readonly indices: TypedArray;
  readonly groups: number;
}

function readGrouping({ fn, batches }: BatchJob, by: unknown): Keys {
  const { indices, counts } = Object(by);
  if (classNameOf(indices) !== 'Uint32Array' || !classNameOf(counts))
    throw wrongKind(fn, 'by', "what groupBy returns, as in { by: groupBy(table, ['origin']) }", by);
  const [keys, groups] = [readArray(fn, 'by', indices), readArray(fn, 'by.counts', counts).length];
  requireSameLength(fn, keys, { name: 'the vector', length: batches.reduce((rows, { items }) => rows + items, 0) });
  if (GROUP_COUNTS.get(indices) !== groups) requireWithin(fn, keys, groups);
  return { indices, groups };
}

function jobOf(
  name: ReductionName,
  job: BatchJob,
  cohort: Cohort,
  skipsNaN: boolean,
  { indices, groups }: Keys,
): GroupJob {
  const masks = countedRowsOf(job, cohort);
  const request = requestFor(name, masks[0], skipsNaN);
  // Every group has a row, so only a mask or a NaN can leave it empty.
  const counts = request.kind.divides || request.mask !== undefined || skipsNaN;
  const { program, tables, inputsOf } = job.bind(
    cohort.values,
    (programs) =>
      programs.after(STORED.uint32, 1, 'keys').after('number', 1, 'groups').masked(request).grouping(request, counts),
    [groups],
  );
  let first = 0;
  const chunks = job.batches.map((batch, i) => {
    const [keys, own] = [indices.subarray(first, first + batch.items), masks[i]];
    first += batch.items;
    return { items: batch.items, read: () => [...inputsOf(batch), keys, 4, ...(own ? columnOf(own) : [])] };
  });
  return { fn: job.fn, program, tables, chunks, groups, columns: 1, hasRows: false };
}

/** The results of all groups, and a byte for each that says whether it had entries. */
type Results = [values: TypedArray, present: Uint8Array];

/** `type` is that of all cohorts' results. */
function resultsOf(job: GroupJob, kind: Kind, skipsNaN: boolean, type: Stored): Results {
  const { fn, program, groups } = job;
  const length = groups * program.contents.length;
  const own = kind.gives === 'value' ? typeOfResults(kind, program) : type;
  const [values, present] = [allocate(own.className, length), new Uint8Array(length)];
  const sums = kind.gives === 'number' && own.kind !== 'float' ? new Array<bigint>(length) : undefined;
  reduceGroups(job, kind, skipsNaN, sums ?? values, own, present);
  for (const [i, sum] of sums?.entries() ?? []) {
    values[i] = sum;
    if (values[i] === sum) continue;
    const group = Math.floor(i / program.contents.length);
    throw rangeError(
      fn,
      `the sum of group ${group} is ${sum}, which does not fit ${own.name}; to round it, sum Number(value) in a formula`,
    );
  }
  return [values, present];
}

function sideBySide(cohorts: readonly Cohort[], parts: readonly Results[], type: Stored, groups: number): Results {
  const results = cohorts.reduce((count, { positions }) => count + positions.length, 0);
  const [values, present] = [allocate(type.className, groups * results), new Uint8Array(groups * results)];
  for (const [i, { positions }] of cohorts.entries()) {
    for (let group = 0, from = 0; group < groups; group++) {
      for (const position of positions) {
        const value: Scalar = parts[i][0][from];
        values[group * results + position] = type.kind === 'float' ? Number(value) : value;
        present[group * results + position] = parts[i][1][from++];
      }
    }
  }
  return [values, present];
}

export function reduceByGroups(name: ReductionName, job: BatchJob, skipsNaN: boolean, by: unknown): Vector {
  const [{ fn, plan, definition, model }, kind] = [job, KINDS[name]];
  const [keys, results] = [readGrouping(job, by), definition.formula.results.length];
  const { groups } = keys;
  requireCells(fn, groups, results);
  const jobs = plan.cohorts.map((cohort) => jobOf(name, job, cohort, skipsNaN, keys));
  const { wide } = contentsOfAll(jobs.map(({ program }) => program));
  const type = wide && kind.gives !== 'position' && !kind.divides ? STORED[wide] : STORED.float64;
  const parts = jobs.map((each) => resultsOf(each, kind, skipsNaN, type));
  const [values, present] = parts.length === 1 ? parts[0] : sideBySide(plan.cohorts, parts, type, groups);

  const library = libraryOf(model);
  const items = build(arrowTypeOf(fn, library, type), values.length, compare(present, '!=', 0), { values });
  if (results === 1) return vectorOf([items]);
  const hasAny = new Uint8Array(groups);
  if (groups > 0) reduceRows('any', present, hasAny);
  return vectorOf([
    build(listOf(library, items.type, results), groups, compare(hasAny, '!=', 0), { children: [items] }),
  ]);
}
