// What a call supplies for each source, and where a program finds that.

import type { Stored } from '../../elements/stored';
import type { Formula } from '../formula';

export interface ArrayInput {
  readonly type: Stored;
  readonly components: number;
  /** Gives an item's value from its components, in float64 whatever the precision. */
  readonly decoder?: Formula;
}

/**
 * Makes a table stand for an array, where the items are a matrix. It has an entry for each row (axis 0) or each
 * column (axis 1), which serves all the items there. The last shape among the inputs is the matrix's.
 */
export interface Along {
  readonly axis: 0 | 1;
  readonly components: number;
  /** Bytes that stand for a `Bitmask`. */
  readonly isMask: boolean;
}

/** The same for all items, but no scalar. Its `words` travel with the scalars. */
export type FixedInput = { readonly words: number } & (
  | { readonly is: 'list' }
  // Its word is its length. A far one has more bytes than an index of 32 bits reaches.
  | { readonly is: 'table'; readonly type: Stored; readonly isFar: boolean; readonly along?: Along }
  // Its words are the size of each axis, and then their product. With rows, the last axis is long.
  | { readonly is: 'index'; readonly hasRows: boolean }
);

type ShapeInput = Extract<FixedInput, { is: 'index' }>;
export type TableInput = Extract<FixedInput, { is: 'table' }>;

export type Input = ArrayInput | FixedInput | 'bits' | 'number' | 'bigint' | 'boolean';

/** By word of the scalars: the least and the greatest that it may be, if it is sure to be a whole number. */
export type Ranges = readonly (readonly [min: number, max: number] | undefined)[];

export const isFixed = (input: Input): input is FixedInput => typeof input === 'object' && 'words' in input;
export const isArray = (input: Input): input is ArrayInput => typeof input === 'object' && 'components' in input;
export const isColumn = (input: Input): boolean => input === 'bits' || isArray(input);
export const isShape = (input: Input): input is ShapeInput => isFixed(input) && input.is === 'index';
export const isTable = (input: Input): input is TableInput => isFixed(input) && input.is === 'table';

/** A bigint is its low 64 bits, and then a mask of whether it is negative. */
const wordsOf = (input: Input): number =>
  isFixed(input) ? input.words : isColumn(input) ? 0 : input === 'bigint' ? 2 : 1;

export const wordsIn = (inputs: readonly Input[]): number => inputs.reduce((words, input) => words + wordsOf(input), 0);
