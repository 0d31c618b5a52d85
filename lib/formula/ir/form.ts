// The one form of a program that every engine runs: typed instructions, each of which names those before it.
// native/contract/operations.def explains the operations, and native/program/program.h the words.

import { LaneType } from '../../host/enums';
import { OPERATIONS } from '../../host/operations';

export type Name = keyof typeof OPERATIONS;
export type Type = Exclude<keyof typeof LaneType, 'table'>;

export interface Instruction {
  readonly name: Name;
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
  readonly maxTurns: number;
  readonly axes: number;
  readonly counters: number;
  /** `counters` has a bit for each that moves it. */
  readonly accesses: readonly { readonly table: number; readonly itemBytes: number; readonly counters: number }[];
  readonly instructions: readonly Instruction[];
}

const INSTRUCTION_WORDS = 8;

export const isWideType = (type: Type): boolean => type.endsWith('64');
export const isMaskType = (type: Type): boolean => type[0] === 'm';

/** The type that a letter of a signature stands for, in an instruction of type `own`. */
export function typeFor(letter: string, own: Type): Type {
  const fixed: Record<string, Type> = { i: 'i32', l: 'i64', f: 'f32', d: 'f64', m: 'm32', w: 'm64' };
  return fixed[letter] ?? ('MIF'.includes(letter) ? (`${letter.toLowerCase()}${own.slice(1)}` as Type) : own);
}

/** A letter for each argument. */
export const parametersOf = (name: Name): string => OPERATIONS[name].signature.split('=')[1];

export function encode(form: Form): Uint32Array {
  const { outputs, inputs, ownTables, accesses, instructions } = form;
  const header = [
    ...[outputs.length, inputs.length, form.scalars, ownTables.length, form.tables, form.maxTurns],
    ...[form.axes, form.counters, accesses.length],
    ...outputs,
    ...inputs,
    ...accesses.flatMap(({ table, itemBytes, counters }) => [table, itemBytes, counters]),
  ];
  const start = header.length + 256 * ownTables.length;
  const words = new Uint32Array(start + INSTRUCTION_WORDS * instructions.length);
  words.set(header);
  for (const [i, table] of ownTables.entries()) words.set(table, header.length + 256 * i);
  for (const [i, { name, type, args }] of instructions.entries())
    words.set([OPERATIONS[name].opcode, LaneType[type], ...args], start + INSTRUCTION_WORDS * i);
  return words;
}
