// The rows in which some of a formula's results are not null.

import type { CheckedMask } from '../../checks/masks';
import { loopsAmong, type Term } from '../../formula/formula';
import { A, B } from '../../kernels/logic';
import { columnOfBits } from '../../reduce/masks';
import { evaluate } from '../../run';
import type { Bitmask } from '../../types';
import { Arena } from '../layout/arena';
import { bothValid, combine } from '../layout/bits';
import type { BatchJob } from './batches';
import type { Cohort } from './plan';

/** The inputs that must all be true for `mask` to be, if it says nothing else. */
function conjunctsOf(mask: Term): number[] | undefined {
  const [sources, wanted] = [new Set<number>(), new Map([[mask, true]])];
  for (const [term, isTrue] of wanted) {
    if (term.kind === 'input' && isTrue) sources.add(term.source);
    else if (term.kind !== 'operation' || !['unary !', isTrue ? '&&' : '||'].includes(term.operator)) return undefined;
    else {
      const ofArgs = isTrue !== (term.operator === 'unary !');
      if (term.args.some((arg) => wanted.get(arg) === !ofArgs)) return undefined;
      for (const arg of term.args) wanted.set(arg, ofArgs);
    }
  }
  return [...sources];
}

/** A mask for each batch, or undefined if no row is null. It means nothing where the option `mask` leaves a row out. */
export function validitiesOf(job: BatchJob, { validity }: Cohort): Bitmask[] | undefined {
  if (!validity) return undefined;
  const [{ fn, plan, batches }, { terms, results }] = [job, validity.formula];
  const arena = new Arena(batches.length);
  const feeds = conjunctsOf(results[0])?.map((source) => validity.feeds[source]);
  // Most formulas are null where any of some columns is. Whole words of their bits are joined faster than by a program.
  if (feeds?.every(({ input }) => input === 'bits')) {
    const positions = feeds.map((feed) => plan.feeds.indexOf(feed));
    return batches.map(({ items, columns }) => {
      const masks = positions.map((position): Bitmask => {
        const [bits, offset] = columns[position] as [Uint8Array, number];
        return { bits, offset: Math.abs(offset), length: items };
      });
      return masks.reduce((all, mask) => combine(A & B, all, mask, arena.mask(items)));
    });
  }
  // A row that is masked out must not run a loop, nor raise a fault.
  const isMasked = batches[0]?.mask !== undefined && (plan.mayFail || loopsAmong(terms).length > 0);
  const { program, tables, inputsOf } = job.bind(validity, (programs) =>
    (isMasked ? programs.after('bits', 1, 'mask') : programs).storing(fn, 'bits'),
  );
  return batches.map((batch) => {
    const [out, inputs] = [arena.mask(batch.items), inputsOf(batch)];
    if (isMasked) inputs.push(...columnOfBits(batch.mask as Bitmask));
    evaluate(fn, program, batch.items, 1, inputs.length / 2, [...columnOfBits(out), ...inputs, ...tables]);
    return out;
  });
}

/** For each batch, the rows that count in a reduction. Either all have a mask, or none. */
export function countedRowsOf(job: BatchJob, cohort: Cohort): (CheckedMask | undefined)[] {
  const validities = validitiesOf(job, cohort);
  return job.batches.map(({ mask }, i) => {
    const counted = bothValid(validities?.[i], mask);
    return counted && { name: 'mask', bytes: counted.bits, offset: counted.offset, length: counted.length };
  });
}
