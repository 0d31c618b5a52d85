// Calls a program.

import type { Columns, Handle } from '../../binding';
import { noMemory, rangeError } from '../errors';
import { addon } from '../host/addon';
import { settings } from '../host/settings';
import { Fixed } from './fixed';
import { MAX_TURNS } from './formula';

export interface Program {
  /** Two views of the words that a call writes its scalars to. */
  readonly numbers: Float64Array;
  readonly bigints: BigInt64Array;
  /** That of all its operations. */
  readonly weight: number;
  /** The addon's name for it, or 0 if it has none. */
  handle: Handle;
  words(): Uint32Array;
  text(): string;
}

/** The least sums that native/formula/call.h gives for these refusals. */
const [NO_MEMORY, TOO_MANY_TURNS, UNKNOWN_PROGRAM] = [2 ** 10, 2 ** 20, 2 ** 30];

export function requireDone(fn: string, refusal: number): void {
  if (refusal === 0) return;
  if (refusal >= NO_MEMORY && refusal < TOO_MANY_TURNS) throw noMemory(fn, 'no memory to run the formula');
  if (refusal >= TOO_MANY_TURNS && refusal < UNKNOWN_PROGRAM)
    throw rangeError(
      fn,
      `a loop of the formula has turned more than ${MAX_TURNS} times for one item; ` +
        'if it does end, give it a counter with a bound, as in for (let k = 0; k < 1e9 && …; k++)',
      'ERR_LANEWISE_LOOP_LIMIT',
    );
  throw new Error('lanewise: the addon refused a program of its own compiler, which is a bug');
}

export function handleOf(program: Program): Handle {
  // Each binding has its own kind, and off x86-64 a thread may change between them.
  const isOfOther = (typeof program.handle === 'object') !== (settings.tier === 'wasm');
  if (program.handle === 0 || isOfOther) program.handle = addon.prepare(program.words());
  return program.handle;
}

/** Whether a call must be repeated, since the addon keeps only so many programs. Throws for any other refusal. */
export function wasForgotten(fn: string, program: Program, refusal: number): boolean {
  if (refusal < UNKNOWN_PROGRAM) requireDone(fn, refusal);
  else program.handle = 0;
  return refusal !== 0;
}

/** Takes the scalars among `values`. */
export function setScalars(
  { numbers, bigints }: Pick<Program, 'numbers' | 'bigints'>,
  values: readonly unknown[],
): void {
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
    } else if (scalar instanceof Fixed) {
      for (const number of scalar.words) numbers[word++] = number;
    }
  }
}

/** Handing over an array takes time, even if it is empty. */
export const unlessEmpty = <T extends ArrayLike<number>>(array: T): T | 0 => (array.length > 0 ? array : 0);

export const NO_TABLES: Columns = [];

export function evaluate(
  fn: string,
  program: Program,
  items: number,
  outputs: Columns,
  inputs: Columns,
  tables = NO_TABLES,
): void {
  const { weight } = program;
  const numbers = unlessEmpty(program.numbers);
  const kernel = addon.evaluate;
  const handle = handleOf(program);
  const count = inputs.length / 2;
  // V8 passes one spread straight on, but builds an array for two, and none is faster still.
  const refusal =
    outputs.length > 2 || tables.length > 0
      ? kernel(
          items,
          handle,
          outputs.length / 2,
          count,
          tables.length / 2,
          weight,
          numbers,
          ...outputs.concat(inputs, tables),
        )
      : count === 1
        ? kernel(items, handle, 1, 1, 0, weight, numbers, outputs[0], outputs[1], inputs[0], inputs[1])
        : kernel(items, handle, 1, count, 0, weight, numbers, outputs[0], outputs[1], ...inputs);
  if (wasForgotten(fn, program, refusal)) evaluate(fn, program, items, outputs, inputs, tables);
}

/** How `program` would run, and then its instructions. */
export function explain(program: Program): string {
  const { tier } = settings;
  program.handle = 0;
  const [lap, bytes] = addon.generates() ? addon.inspect(handleOf(program)).split(/\s/, 2) : [];
  const how = bytes
    ? `Generated for ${tier}: ${bytes} bytes of code, which take ${lap} items at a time`
    : `Interpreted on ${tier}`;
  return `${how}.\n${program.text()}`;
}
