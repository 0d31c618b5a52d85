// Stores a formula's results in a new vector, with one call of the addon for each batch.

import type { Vector } from 'apache-arrow';
import type { Compiled } from '../../formula/compile';
import { interleave } from '../../kernels/interleave';
import { logicalOr, packMask, unpackMask } from '../../kernels/logic';
import { evaluate } from '../../run';
import type { Bitmask } from '../../types';
import { Arena } from '../layout/arena';
import { constantBits, type Validity } from '../layout/bits';
import { build } from '../layout/build';
import { libraryOf } from '../layout/library';
import { vectorOrEmpty } from '../vectors';
import type { BatchJob, Bound } from './batches';
import type { Cohort } from './plan';
import { arrowTypeOf, classOf, listOf } from './results';
import { validitiesOf } from './validity';

export function storerFor(job: BatchJob): Bound<Compiled> {
  return job.bind(job.plan.values, (programs) => programs.storing(job.fn, job.definition.named));
}

/** The validity of the rows, which are null if all their results are, and of their items. `masks` has one for each cohort. */
function validitiesOfList(cohorts: readonly Cohort[], masks: readonly Validity[], rows: number): [Validity, Validity] {
  if (cohorts.length === 1) return [masks[0], undefined];
  const planes: Uint8Array[] = [];
  for (const [i, { positions }] of cohorts.entries()) {
    const bytes = unpackMask(masks[i] ?? constantBits(rows, true));
    for (const position of positions) planes[position] = bytes;
  }
  const ofRows = masks.every(Boolean) ? (masks as Bitmask[]).reduce((any, next) => logicalOr(any, next)) : undefined;
  return [ofRows, packMask(interleave(planes))];
}

export function store(job: BatchJob): Vector {
  const { fn, definition, plan, batches, model } = job;
  const validities = plan.cohorts.map((cohort) => validitiesOf(job, cohort));
  const { program, tables, inputsOf } = storerFor(job);
  const [{ type: stored }, components] = [program, definition.formula.results.length];
  const library = libraryOf(model);
  const itemType = plan.time ?? arrowTypeOf(fn, library, stored);
  const type = listOf(library, itemType, components);
  const arena = new Arena(batches.length);
  const chunks = batches.map((batch, i) => {
    const { items } = batch;
    const values = stored === 'bits' ? arena.mask(items).bits : arena.array(classOf(stored), items * components);
    const [inputs, itemBytes] = [inputsOf(batch), stored === 'bits' ? 0 : stored.width * components];
    evaluate(fn, program, items, 1, inputs.length / 2, [values, itemBytes, ...inputs, ...tables]);
    const [ofRows, ofItems] = validitiesOfList(
      plan.cohorts,
      validities.map((masks) => masks?.[i]),
      items,
    );
    const parts =
      components === 1 ? { values } : { children: [build(itemType, items * components, ofItems, { values })] };
    return build(type, items, ofRows, parts, arena);
  });
  return vectorOrEmpty(type, chunks);
}
