// The types of lanes, and what each operation of a graph takes and gives.

import type { LaneType } from '../../host/enums';
import { OPERATIONS } from '../../host/operations';

export type Type = keyof typeof LaneType;

type Kind = 'integer' | 'float' | 'mask' | 'table';

const TYPES: Record<Type, readonly [bytes: number, Kind]> = {
  i8: [1, 'integer'],
  i16: [2, 'integer'],
  i32: [4, 'integer'],
  i64: [8, 'integer'],
  f32: [4, 'float'],
  f64: [8, 'float'],
  m8: [1, 'mask'],
  m16: [2, 'mask'],
  m32: [4, 'mask'],
  m64: [8, 'mask'],
  table: [4, 'table'],
  entries: [4, 'table'],
};

/** Of one lane. */
export const bytesOf = (type: Type): number => TYPES[type][0];
export const isWide = (type: Type): boolean => TYPES[type][0] === 8;
export const isShort = (type: Type): boolean => TYPES[type][0] < 4;
export const isMask = (type: Type): boolean => TYPES[type][1] === 'mask';
export const isFloat = (type: Type): boolean => TYPES[type][1] === 'float';
export const isInteger = (type: Type): boolean => TYPES[type][1] === 'integer';

const INTEGERS: Record<number, Type> = { 1: 'i8', 2: 'i16', 4: 'i32', 8: 'i64' };
const MASKS: Record<number, Type> = { 1: 'm8', 2: 'm16', 4: 'm32', 8: 'm64' };
const FIXED: Record<string, Type> = { i: 'i32', l: 'i64', f: 'f32', d: 'f64', m: 'm32', t: 'table', e: 'entries' };

export const integersOf = (bytes: number): Type => INTEGERS[bytes];
export const masksOf = (bytes: number): Type => MASKS[bytes];

/** The type that a letter stands for, in an operation of type `own`. native/contract/operations.def explains them. */
export function typeFor(letter: string, own: Type): Type {
  if (letter === 'T') return own;
  const bytes = bytesOf(own);
  if (letter === 'W' || letter === 'H') return (isMask(own) ? MASKS : INTEGERS)[letter === 'W' ? 2 * bytes : bytes / 2];
  if (letter === 'F') return bytes === 8 ? 'f64' : 'f32';
  return letter === 'M' ? MASKS[bytes] : letter === 'I' ? INTEGERS[bytes] : (FIXED[letter] ?? own);
}

/** An operation that the engines have. */
export type Instruction = keyof typeof OPERATIONS;

/** No engine has these. lanes/ways.ts or passes/rules.ts spells them out. */
const COMPOSITES = {
  abs: 'T=T',
  negate: 'T=T',
  // `Math.min` and `Math.max`.
  minimum: 'T=TT',
  maximum: 'T=TT',
  // A value between two bounds. `clamp` takes NaN as 0, and `bound` as the lower bound.
  clamp: 'T=TTT',
  bound: 'T=TTT',
  // `Math.round`.
  round: 'T=T',
  leadingZeros: 'T=T',
  // `Math.floor(a / b)` of whole numbers, where `a` is a uint32, and `b` is uniform and positive.
  quotient: 'T=TT',
  // `a % b === 0`, of whole numbers under 2⁵⁰.
  isMultiple: 'M=TT',
  // A value that is only summed.
  addend: 'T=T',
  // A float that is no int32 gives -1.
  toIndex: 'i=T',
  // Whether an index lies outside a table, whose length is the last operand.
  isOutside: 'm=tii',
  // As `read`, for an index under the last number, which is a count that `entries` takes.
  entry: 'T=ti###',
};

/**
 * A loop is made of these, whose operands keep their own types. parse/loops.ts explains them.
 *
 *   loop(enters, outer?)
 *   carry(loop, first), with its `next`
 *   again(loop, goesOn, …), whose number is its counter's plus one, or 0
 *   exit(again, value)
 */
const STRUCTURES = ['loop', 'carry', 'again', 'exit'] as const;

export type Op = Instruction | keyof typeof COMPOSITES | (typeof STRUCTURES)[number];

export interface Operation {
  /** Tells it from all others. */
  readonly number: number;
  /** The letters of its result and of its operands. */
  readonly result: string;
  readonly operands: string;
  readonly role: (typeof OPERATIONS)[Instruction]['role'] | 'structure';
  readonly weight: number;
}

const rows = [
  ...Object.entries(OPERATIONS),
  ...Object.entries(COMPOSITES).map(([op, signature]) => [op, { signature, role: 'pure', weight: 1 }] as const),
  ...STRUCTURES.map((op) => [op, { signature: 'T=', role: 'structure', weight: 1 }] as const),
];

export const OPS = Object.fromEntries(
  rows.map(([op, { signature, role, weight }], number) => {
    const [result, parameters] = signature.split('=');
    return [op, { number, result, operands: parameters.replaceAll('#', ''), role, weight }];
  }),
) as Record<Op, Operation>;
