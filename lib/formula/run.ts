// Calls of the formula machine.

import type { Columns } from '../../binding';
import { noMemory } from '../errors';
import { addon } from '../host/addon';
import type { Program } from './emit';

/** The sum that native/formula/machine.h gives for any want of memory. */
const NO_MEMORY = 2 ** 20;

function requireDone(refusal: number): void {
  if (refusal === 0) return;
  if (refusal < NO_MEMORY)
    throw new Error('lanewise: the machine refused a program of its own compiler, which is a bug');
  throw noMemory('no memory to run the formula');
}

/** Takes the scalars among `values`. */
export function setScalars({ numbers, bigints }: Program, values: readonly unknown[]): void {
  let word = 0;
  for (let i = 0; i < values.length; i++) {
    const scalar = values[i];
    if (typeof scalar === 'number') {
      numbers[word++] = scalar;
    } else if (typeof scalar === 'boolean') {
      bigints[word++] = scalar ? -1n : 0n;
    } else if (typeof scalar === 'bigint') {
      bigints[word++] = scalar;
      bigints[word++] = scalar < 0n ? -1n : 0n;
    }
  }
}

export function evaluate({ words, weight }: Program, items: number, outputs: Columns, inputs: Columns): void {
  const count = inputs.length / 2;
  // V8 passes one spread straight on, but builds an array for two.
  requireDone(
    outputs.length === 2
      ? addon.evaluate(items, 1, count, weight, words, outputs[0], outputs[1], ...inputs)
      : addon.evaluate(items, outputs.length / 2, count, weight, words, ...outputs.concat(inputs)),
  );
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
