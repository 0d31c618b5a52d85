// What a call supplies for each source, and where a program finds that.

import type { Stored } from '../elements/stored';
import type { Formula } from './formula';

export interface ArrayInput {
  readonly type: Stored;
  readonly components: number;
  /** Gives an item's value from its components, in float64 whatever the precision. */
  readonly decoder?: Formula;
}

/**
 * Makes a table stand for an array, where the items are a matrix. It has an entry for each row (axis 0) or each
 * column (axis 1), which serves all the items there.
 */
export interface Along {
  readonly axis: 0 | 1;
  readonly components: number;
  /** Bytes that stand for a `Bitmask`. */
  readonly isMask: boolean;
}

/** The same for all items, but no scalar. Its `words` travel with the scalars. */
export type BoundInput = { readonly words: number } & (
  | { readonly is: 'list' }
  // Its word is its length. A far one has more bytes than an index of 32 bits reaches.
  | { readonly is: 'table'; readonly type: Stored; readonly isFar: boolean; readonly along?: Along }
  // Its words are the size of each axis, and then their product.
  | { readonly is: 'index' }
);

type ShapeInput = Extract<BoundInput, { is: 'index' }>;
export type TableInput = Extract<BoundInput, { is: 'table' }>;

/** A bigint scalar is of the first of these that holds it. Its bounds prove what else fits 64 bits, as in `x >> (64n - count)`. */
export const BIGINT_KINDS = {
  'bigint count': { min: 0n, max: 64n },
  'bigint 31': { min: 0n, max: (1n << 31n) - 1n },
  'bigint 32': { min: 0n, max: (1n << 32n) - 1n },
  'bigint 63': { min: 0n, max: (1n << 63n) - 1n },
  'bigint 64': { min: 1n << 63n, max: (1n << 64n) - 1n },
  'bigint -31': { min: -(1n << 31n), max: -1n },
  'bigint -63': { min: -(1n << 63n), max: -1n },
};

type BigintKind = keyof typeof BIGINT_KINDS;

const BIGINT_NAMES = Object.keys(BIGINT_KINDS) as BigintKind[];

/** Undefined beyond 64 bits. */
export const kindOfBigint = (value: bigint): BigintKind | undefined =>
  BIGINT_NAMES.find((kind) => value >= BIGINT_KINDS[kind].min && value <= BIGINT_KINDS[kind].max);

export type Input = ArrayInput | BoundInput | 'bits' | 'number' | 'boolean' | BigintKind;

/**
 * The inputs that are none of the formula's own, each with its place among all. `mask` has the items that count, and no
 * other runs a loop. `matrix` is the shape by which tables serve whole rows or columns.
 */
export type Roles = Partial<Record<'mask' | 'keys' | 'groups' | 'matrix', number>>;

/** By word of the scalars: the least and the greatest that it may be, if it is sure to be a whole number. */
export type Ranges = readonly (readonly [min: number, max: number] | undefined)[];

export const isBound = (input: Input): input is BoundInput => typeof input === 'object' && 'words' in input;
export const isArray = (input: Input): input is ArrayInput => typeof input === 'object' && 'components' in input;
export const isColumn = (input: Input): boolean => input === 'bits' || isArray(input);
export const isShape = (input: Input): input is ShapeInput => isBound(input) && input.is === 'index';
export const isTable = (input: Input): input is TableInput => isBound(input) && input.is === 'table';

const wordsOf = (input: Input): number => (isBound(input) ? input.words : isColumn(input) ? 0 : 1);

export const wordsIn = (inputs: readonly Input[]): number => inputs.reduce((words, input) => words + wordsOf(input), 0);

/** The first of a source's words among the scalars. */
export const firstWordOf = (inputs: readonly Input[], source: number): number => wordsIn(inputs.slice(0, source));

export const tableNumberOf = (inputs: readonly Input[], source: number): number =>
  inputs.slice(0, source).filter(isTable).length;

/** A range ends at one of these, so it widens only a few times. */
const BOUNDS = [4, 8, 12, 14, 18, 22, 26, 30, 40].map((bits) => 2 ** bits);

/** For a scalar that is only computed with. These are the ends of lanes, and 256, which is a usual weight. */
export const LANE_BOUNDS = [255, 256, 2 ** 15 - 1, 2 ** 16 - 1, 2 ** 22, 2 ** 31 - 1];

/** The least bound on the size of `value`. Undefined unless it is a whole number that one holds, and not -0. */
export function boundOf(value: unknown, bounds = BOUNDS): number | undefined {
  if (!Number.isInteger(value) || Object.is(value, -0)) return undefined;
  for (const bound of bounds) if (Math.abs(value as number) <= bound) return bound;
  return undefined;
}
