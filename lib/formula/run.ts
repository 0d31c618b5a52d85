// Calls of the formula machine.

import type { Columns } from '../../binding';
import { addon } from '../host/addon';
import type { Scalar } from '../types';
import type { Program } from './emit';

/** The sum that native/formula/machine.h gives for any want of memory. */
const NO_MEMORY = 2 ** 20;

function requireDone(refusal: number): void {
  if (refusal === 0) return;
  if (refusal < NO_MEMORY)
    throw new Error('lanewise: the machine refused a program of its own compiler, which is a bug');
  throw Object.assign(new RangeError('lanewise: no memory to run the formula'), {
    code: 'ERR_MEMORY_ALLOCATION_FAILED',
  });
}

export function setScalars({ numbers, bigints }: Program, scalars: readonly (Scalar | boolean)[]): void {
  let word = 0;
  for (const scalar of scalars) {
    if (typeof scalar === 'number') {
      numbers[word++] = scalar;
    } else if (typeof scalar === 'boolean') {
      bigints[word++] = scalar ? -1n : 0n;
    } else {
      bigints[word++] = scalar;
      bigints[word++] = scalar < 0n ? -1n : 0n;
    }
  }
}

export function evaluate({ words, weight }: Program, items: number, outputs: Columns, inputs: Columns): void {
  requireDone(addon.evaluate(items, outputs.length / 2, inputs.length / 2, weight, words, ...outputs, ...inputs));
}

/** How items are dealt to partial results. native/formula/endings.h explains it. */
export interface Runs {
  readonly items: number;
  readonly period: number;
  readonly components: number;
}

/** `partials` has room for `rings` results for each component of each run. */
export function reduce(
  { words, weight }: Program,
  items: number,
  runs: Runs,
  rings: number,
  partials: Float64Array,
  inputs: Columns,
): void {
  requireDone(
    addon.reduce(
      items,
      inputs.length / 2,
      weight,
      runs.items,
      runs.period,
      runs.components,
      rings,
      words,
      partials,
      ...inputs,
    ),
  );
}
