// Calls a program.

import type { Columns, Handle } from '../binding';
import { noMemory, rangeError } from './errors';
import { errorFor } from './faults';
import { addon } from './host/addon';
import {
  type Fault,
  FIRST_FAULT,
  MAX_TURNS,
  NO_MEMORY,
  NOT_SHORT,
  TOO_MANY_TURNS,
  UNKNOWN_PROGRAM,
} from './host/enums';
import { settings } from './host/settings';

export interface Program {
  /** The words of a call's scalars. */
  readonly numbers: Float64Array;
  /** The work of one item, as the bytes that a copy would move in that time. */
  readonly weight: number;
  /** The addon's name for it, or 0 if it has none. */
  handle: Handle;
  /** The fewest items that `runShort` is known to turn down. */
  shortBelow: number;
  words(): Uint32Array;
  text(): string;
  /** A sentence or two for each of its greatest costs. */
  costs(): string[];
}

export function requireDone(fn: string, refusal: number): void {
  if (refusal === 0) return;
  if (refusal >= NO_MEMORY && refusal < TOO_MANY_TURNS) throw noMemory(fn, 'no memory to run the formula');
  if (refusal >= FIRST_FAULT && refusal < UNKNOWN_PROGRAM) throw errorFor(fn, (refusal - FIRST_FAULT) as Fault);
  if (refusal === TOO_MANY_TURNS)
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

/** Handing over an array takes time, even if it is empty. */
export const unlessEmpty = <T extends ArrayLike<number>>(array: T): T | 0 => (array.length > 0 ? array : 0);

export const NO_TABLES: Columns = [];

function callShort(program: Program, items: number, c: Columns): number {
  const handle = handleOf(program);
  const numbers = unlessEmpty(program.numbers);
  const { weight } = program;
  // Here and in `callKernel`, a spread would cost a call on few items an eighth of its time.
  if (c.length === 2) return addon.runShort(items, handle, weight, numbers, c[0]);
  if (c.length === 4) return addon.runShort(items, handle, weight, numbers, c[0], c[2]);
  if (c.length === 6) return addon.runShort(items, handle, weight, numbers, c[0], c[2], c[4]);
  const arrays: Columns = [];
  for (let i = 0; i < c.length; i += 2) arrays.push(c[i]);
  return addon.runShort(items, handle, weight, numbers, ...arrays);
}

/** Tries the addon's cheapest way to run a program. False, with nothing written, if the call is not for that. */
export function ranShort(fn: string, program: Program, items: number, columns: Columns): boolean {
  if (items >= program.shortBelow || items === 0) return false;
  const refusal = callShort(program, items, columns);
  if (refusal !== NOT_SHORT) return !wasForgotten(fn, program, refusal);
  program.shortBelow = items;
  return false;
}

function callKernel(program: Program, items: number, outputs: number, inputs: number, c: Columns): number {
  const handle = handleOf(program);
  const numbers = unlessEmpty(program.numbers);
  const { weight } = program;
  const tables = c.length / 2 - outputs - inputs;
  if (c.length === 4)
    return addon.evaluate(items, handle, outputs, inputs, tables, weight, numbers, c[0], c[1], c[2], c[3]);
  if (c.length === 6)
    return addon.evaluate(items, handle, outputs, inputs, tables, weight, numbers, c[0], c[1], c[2], c[3], c[4], c[5]);
  return addon.evaluate(items, handle, outputs, inputs, tables, weight, numbers, ...c);
}

/** `columns` has so many outputs, then so many inputs, and then the tables. */
export function evaluate(
  fn: string,
  program: Program,
  items: number,
  outputs: number,
  inputs: number,
  columns: Columns,
): void {
  if (ranShort(fn, program, items, columns)) return;
  while (wasForgotten(fn, program, callKernel(program, items, outputs, inputs, columns)));
}

/** As the addon's function of that name, for the items from `first` on. `columns` has the outputs, and then the tables. */
export function update(
  program: Program,
  first: number,
  items: number,
  outputs: number,
  columns: Columns,
  isInPlace: boolean,
): void {
  const tables = columns.length / 2 - outputs;
  const { weight, numbers } = program;
  let refusal: number;
  do
    refusal = addon.update(
      items,
      handleOf(program),
      outputs,
      tables,
      weight,
      first,
      isInPlace ? 1 : 0,
      numbers,
      ...columns,
    );
  while (wasForgotten('lanewise', program, refusal));
}

function wayToGenerate(): string {
  if (settings.tier === 'scalar') return 'Only the other tiers generate code, and x86-64 needs AVX2 for those.';
  return addon.generates()
    ? 'This program gets no code, since it is very large or has nothing to compute.'
    : 'Generated code needs the setting jit, and a system that allows it.';
}

/** How `program` would run, what costs most, and then its instructions. `more` has the costs of the call's arguments. */
export function explain(program: Program, more: readonly string[] = []): string {
  const { tier } = settings;
  program.handle = 0;
  const [lap, bytes] = addon.generates() ? addon.inspect(handleOf(program)).split(/\s/, 2) : [];
  const how = bytes
    ? `Generated for ${tier}: ${bytes} bytes of code, which take ${lap} items at a time.`
    : `Interpreted on ${tier}, which is several times slower than generated code. ${wayToGenerate()}`;
  return [how, ...more, ...program.costs(), program.text()].join('\n');
}
