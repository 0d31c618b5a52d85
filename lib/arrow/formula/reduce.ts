// Reduces a formula's values. Each result skips its own nulls, so each cohort of results takes a pass.

import { readFlag, readInteger } from '../../checks/options';
import { allocate } from '../../elements/allocate';
import { typeError } from '../../errors';
import type { CompiledReduction } from '../../formula/compile';
import { reduceFlat, typeOfResults } from '../../kernels/reduce/results';
import { flatJob } from '../../reduce/driver';
import { emptyIn, KINDS, type ReductionName } from '../../reduce/kinds';
import { firstOf } from '../../reduce/masks';
import { REDUCE_OPTIONS, requestFor } from '../../reduce/request';
import type { Scalar, TypedArray } from '../../types';
import { reduceAlongRows } from './axis';
import type { BatchJob, Planner } from './batches';
import { reduceByGroups } from './groups';
import type { CheckedArgument } from './operands';
import type { Cohort } from './plan';
import { contentsOfAll } from './results';
import { countedRowsOf } from './validity';

export type Options = Partial<Record<'mask' | 'skipNaN' | 'by' | 'axis', unknown>>;

export const OPTIONS = [...REDUCE_OPTIONS, 'by'];

/** How times are read for each thing that a reduction can give. */
const READINGS = { number: 'value', value: 'order', position: 'ticks' } as const;

interface Outcome {
  readonly program: CompiledReduction;
  /** Null if there are no entries. */
  readonly result: Scalar | TypedArray | null;
}

function reduceCohort(name: ReductionName, job: BatchJob, cohort: Cohort, skipsNaN: boolean): Outcome {
  const [{ batches }, masks] = [job, countedRowsOf(job, cohort)];
  const run = (how: ReductionName): [CompiledReduction, Scalar | TypedArray | undefined] => {
    const request = requestFor(how, masks[0], skipsNaN);
    const { program, tables, inputsOf } = job.bind(cohort.values, (programs) => programs.reducing(request));
    const chunks = batches.map((batch, i) => ({
      items: batch.items,
      read: () => ({ inputs: inputsOf(batch), mask: masks[i] }),
    }));
    return [program, reduceFlat(request, flatJob(request, program, chunks, tables))];
  };
  const hasRows = (): boolean => masks.some((mask, i) => (mask ? firstOf(mask, 1) : 0) < batches[i].items);
  const [[program, result], { gives }] = [run(name), KINDS[name]];
  const hasEntries = (): boolean => {
    if (typeof result === 'object') return hasRows();
    if (gives !== 'number') return result !== undefined && !(gives === 'position' && result === -1);
    // Only a total of 0 or NaN can come from no entries.
    return Boolean(result) || (skipsNaN ? run('max')[1] !== undefined : hasRows());
  };
  return { program, result: hasEntries() ? (result as Scalar | TypedArray) : null };
}

function reduceAll(name: ReductionName, job: BatchJob, skipsNaN: boolean): Outcome['result'] {
  const [{ cohorts }, kind] = [job.plan, KINDS[name]];
  const outcomes = cohorts.map((cohort) => reduceCohort(name, job, cohort, skipsNaN));
  if (cohorts.length === 1 || outcomes.every(({ result }) => result === null)) return outcomes[0].result;
  const type = typeOfResults(kind, contentsOfAll(outcomes.map(({ program }) => program)));
  const all = allocate(type.className, job.definition.formula.results.length);
  for (const [i, { result }] of outcomes.entries()) {
    for (const [j, position] of cohorts[i].positions.entries()) {
      const entry = result === null ? emptyIn(type, kind) : typeof result === 'object' ? result[j] : result;
      all[position] = type.kind === 'float' ? Number(entry) : entry;
    }
  }
  return all;
}

export function reduce(
  name: ReductionName,
  planner: Planner,
  operands: readonly CheckedArgument[],
  { mask, skipNaN, by, axis = 0 }: Options,
  fn: string = name,
): unknown {
  const skipsNaN = readFlag(fn, 'skipNaN', skipNaN);
  const reading = READINGS[KINDS[name].gives];
  if (readInteger(fn, 'axis', axis, 0, 1) === 1) {
    if (by !== undefined) throw typeError(fn, 'by has a key for each row, so it goes with axis 0 only');
    return reduceAlongRows(name, planner, operands, reading, skipsNaN, mask);
  }
  const job = planner.jobFor(fn, operands, reading, mask);
  return by === undefined ? reduceAll(name, job, skipsNaN) : reduceByGroups(name, job, skipsNaN, by);
}
