// The one form of a program that every engine runs: typed instructions, each of which names those before it.
// native/contract/operations.def explains the operations, and native/program/program.h the words.

import { LaneType } from '../host/enums';
import { OPERATIONS } from '../host/operations';
import type { Instruction, Type } from './graph/operations';

export interface Line {
  readonly name: Instruction;
  readonly type: Type;
  /** The positions of its operands, and then its plain numbers. */
  readonly args: readonly number[];
}

export interface Form {
  /** The bytes per item of each column, or 0 for bits. */
  readonly outputs: readonly number[];
  readonly inputs: readonly number[];
  /** How many words of 64 bits a call gives. */
  readonly scalars: number;
  readonly ownTables: readonly Uint32Array[];
  /** How many tables a call gives. */
  readonly tables: number;
  /** How many of those it may write to. They come last. */
  readonly targets?: number;
  readonly maxTurns: number;
  readonly axes: number;
  readonly counters: number;
  /** With it, each output of a call is `rows` of these. */
  readonly block?: { readonly axis: number; readonly rows: number };
  /** `counters` has a bit for each that moves it. */
  readonly accesses: readonly {
    readonly table: number;
    readonly itemBytes: number;
    readonly counters: number;
    readonly isSteep?: boolean;
  }[];
  readonly instructions: readonly Line[];
}

const INSTRUCTION_WORDS = 8;

export function encode(form: Form): Uint32Array {
  const { outputs, inputs, ownTables, accesses, instructions } = form;
  const header = [
    ...[outputs.length, inputs.length, form.scalars, ownTables.length, form.tables, form.maxTurns],
    ...[form.axes, form.counters, accesses.length, form.targets ?? 0],
    ...[form.block?.rows ?? 1, form.block?.axis ?? 0],
    ...outputs,
    ...inputs,
    ...accesses.flatMap(({ table, itemBytes, counters, isSteep }) => [table, itemBytes, counters, isSteep ? 1 : 0]),
  ];
  const start = header.length + 256 * ownTables.length;
  const words = new Uint32Array(start + INSTRUCTION_WORDS * instructions.length);
  words.set(header);
  for (const [i, table] of ownTables.entries()) words.set(table, header.length + 256 * i);
  for (let i = 0, at = start; i < instructions.length; i++, at += INSTRUCTION_WORDS) {
    const { name, type, args } = instructions[i];
    words[at] = OPERATIONS[name].opcode;
    words[at + 1] = LaneType[type];
    words.set(args, at + 2);
  }
  return words;
}
