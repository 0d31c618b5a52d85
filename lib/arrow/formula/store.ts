// Stores a formula's results in a new vector, with one call of the addon for each batch.

import type { Vector } from 'apache-arrow';
import type { Compiled } from '../../formula/compile';
import { tablesAmong } from '../../formula/fixed';
import { loopsAmong } from '../../formula/formula';
import { evaluate } from '../../formula/run';
import type { Definition } from '../../kernels/vectorize/definition';
import { compileStorer } from '../../kernels/vectorize/programs';
import { Arena } from '../layout/arena';
import { bothValid, type Validity } from '../layout/bits';
import { build } from '../layout/build';
import { libraryOf } from '../layout/library';
import { vectorOrEmpty } from '../vectors';
import { type Job, maskJoiner } from './batches';
import { arrowTypeOf, classOf, listOf } from './results';

/** What lies under a null must not run a loop. */
const skipsNulls = ({ formula }: Definition): boolean => loopsAmong(formula.terms).length > 0;

export function storerFor(fn: string, definition: Definition, { programs, scalars }: Job): Compiled {
  const { formula, feeds } = programs;
  programs.storer ??= compileStorer(
    fn,
    { ...definition, formula },
    [...feeds.map(({ input }) => input), ...(skipsNulls(definition) ? ['bits' as const] : [])],
    definition.named,
    skipsNulls(definition),
  );
  return programs.storer.programFor(scalars);
}

export function store(fn: string, definition: Definition, job: Job): Vector {
  const { scalars, batches, model } = job;
  const [program, tables] = [storerFor(fn, definition, job), tablesAmong(scalars)];
  const join = skipsNulls(definition) ? maskJoiner(batches) : undefined;

  const { components } = definition.shape;
  const library = libraryOf(model);
  const itemType = arrowTypeOf(fn, library, program.type);
  const type = listOf(library, itemType, components);
  const arena = new Arena(batches.length);
  const chunks = batches.map((batch) => {
    const [{ items, inputs, masks }, valid] = [batch, join?.(batch)];
    const { type: stored } = program;
    const values = stored === 'bits' ? arena.mask(items).bits : arena.array(classOf(stored), items * components);
    evaluate(
      program,
      items,
      [values, stored === 'bits' ? 0 : stored.width * components],
      valid ? [...inputs, valid.bits, -valid.offset] : inputs,
      tables,
    );
    const parts =
      components === 1 ? { values } : { children: [build(itemType, items * components, undefined, { values })] };
    return build(type, items, masks.reduce<Validity>(bothValid, undefined), parts, arena);
  });
  return vectorOrEmpty(type, chunks);
}
