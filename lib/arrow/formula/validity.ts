// The rows in which some of a formula's results are not null.

import type { CheckedMask } from '../../checks/masks';
import { loopsAmong } from '../../formula/formula';
import { evaluate } from '../../formula/run';
import { compileStorer } from '../../kernels/vectorize/programs';
import { columnOfBits } from '../../reduce/masks';
import type { Bitmask } from '../../types';
import { Arena } from '../layout/arena';
import { bothValid } from '../layout/bits';
import type { Job } from './batches';
import type { Cohort } from './plan';

/** A mask for each batch, or undefined if no row is null. It means nothing where the option `mask` leaves a row out. */
export function validitiesOf(job: Job, { validity }: Cohort): Bitmask[] | undefined {
  if (!validity) return undefined;
  const [{ fn, plan, batches }, { terms, results }] = [job, validity.formula];
  if (terms.length === 1 && results[0].kind === 'input') {
    const position = plan.feeds.indexOf(validity.feeds[0]);
    return batches.map(({ items, columns }) => {
      const [bits, offset] = columns[position] as [Uint8Array, number];
      return { bits, offset: Math.abs(offset), length: items };
    });
  }
  // A row that is masked out must not run a loop.
  const isMasked = batches[0]?.mask !== undefined && loopsAmong(terms).length > 0;
  const { program, tables, inputsOf } = job.bind(validity, `validity ${isMasked}`, (definition, inputs) =>
    compileStorer(fn, definition, isMasked ? [...inputs, 'bits'] : inputs, 'bits', isMasked),
  );
  const arena = new Arena(batches.length);
  return batches.map((batch) => {
    const [out, inputs] = [arena.mask(batch.items), inputsOf(batch)];
    if (isMasked) inputs.push(...columnOfBits(batch.mask as Bitmask));
    evaluate(fn, program, batch.items, columnOfBits(out), inputs, tables);
    return out;
  });
}

/** For each batch, the rows that count in a reduction. Either all have a mask, or none. */
export function countedRowsOf(job: Job, cohort: Cohort): (CheckedMask | undefined)[] {
  const validities = validitiesOf(job, cohort);
  return job.batches.map(({ mask }, i) => {
    const counted = bothValid(validities?.[i], mask);
    return counted && { name: 'mask', bytes: counted.bits, offset: counted.offset, length: counted.length };
  });
}
