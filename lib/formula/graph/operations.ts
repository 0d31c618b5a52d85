// The types of lanes, and what each operation of a graph takes and gives.

import type { LaneType } from '../../host/enums';
import { OPERATIONS } from '../../host/operations';

export type Type = keyof typeof LaneType;

interface Traits {
  readonly bits: 32 | 64;
  readonly kind: 'integer' | 'float' | 'mask' | 'table';
}

const TYPES: Record<Type, Traits> = {
  i32: { bits: 32, kind: 'integer' },
  i64: { bits: 64, kind: 'integer' },
  f32: { bits: 32, kind: 'float' },
  f64: { bits: 64, kind: 'float' },
  m32: { bits: 32, kind: 'mask' },
  m64: { bits: 64, kind: 'mask' },
  table: { bits: 32, kind: 'table' },
};

export const isWide = (type: Type): boolean => TYPES[type].bits === 64;
export const isMask = (type: Type): boolean => TYPES[type].kind === 'mask';
export const isFloat = (type: Type): boolean => TYPES[type].kind === 'float';
export const isInteger = (type: Type): boolean => TYPES[type].kind === 'integer';

/** By letter of a signature, its type in a narrow operation and in a wide one. native/contract/operations.def explains them. */
const LETTERS: Record<string, readonly [Type, Type] | undefined> = {
  M: ['m32', 'm64'],
  I: ['i32', 'i64'],
  F: ['f32', 'f64'],
  i: ['i32', 'i32'],
  l: ['i64', 'i64'],
  f: ['f32', 'f32'],
  d: ['f64', 'f64'],
  m: ['m32', 'm32'],
  w: ['m64', 'm64'],
  t: ['table', 'table'],
};

/** The type that a letter stands for, in an operation of type `own`. */
export const typeFor = (letter: string, own: Type): Type =>
  letter === 'T' ? own : (LETTERS[letter]?.[isWide(own) ? 1 : 0] ?? own);

/** An operation that the engines have. */
export type Instruction = keyof typeof OPERATIONS;

/** No engine has these. passes/expansions.ts spells them out. */
const COMPOSITES = {
  abs: 'T=T',
  negate: 'T=T',
  // `Math.min` and `Math.max`.
  minimum: 'T=TT',
  maximum: 'T=TT',
  // A value between two bounds. `clamp` takes NaN as 0, and `bound` as the lower bound.
  clamp: 'T=TTT',
  bound: 'T=TTT',
  leadingZeros: 'T=T',
  // A float that is no int32 gives -1.
  toIndex: 'i=T',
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
