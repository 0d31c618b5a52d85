// A formula once it is parsed: JavaScript's operators over inputs, with no variables or branches left, and no types yet.

import { rangeError, typeError } from '../errors';

export type Constant = number | bigint | boolean;

/** A stretch of the source text. */
export interface Spot {
  readonly start: number;
  readonly end: number;
}

/** One array or scalar that a call supplies: an argument, or what lies under some keys of one. */
export interface Source {
  readonly name: string;
  readonly parameter: number;
  readonly keys: readonly string[];
  /** If the formula reads it by components: how many it needs at least. */
  components?: number;
}

export type Term =
  | { readonly kind: 'constant'; readonly value: Constant }
  | { readonly kind: 'input'; readonly source: number; readonly component: number }
  | { readonly kind: 'operation'; readonly operator: string; readonly args: readonly Term[]; readonly at: Spot };

export interface Formula {
  readonly text: string;
  readonly parameters: number;
  readonly sources: readonly Source[];
  /** Those that the results depend on, each after its own arguments. */
  readonly terms: readonly Term[];
  readonly results: readonly Term[];
}

export const LIMITS = { bytes: 2 ** 16, inputs: 64, results: 64, nesting: 200, operations: 4096 };

/** The most values that one partial result of a reduction takes in. */
export const RUN_ITEMS = 2 ** 15;

const X: Term = { kind: 'input', source: 0, component: 0 };

/** `(x) => x`, for which no parser is needed. */
export const IDENTITY: Formula = {
  text: '',
  parameters: 1,
  sources: [{ name: 'x', parameter: 0, keys: [] }],
  terms: [X],
  results: [X],
};

/** The line of the spot, or a part of it, above carets. */
function excerpt(text: string, { start, end }: Spot): string {
  const CONTEXT = 40;
  const before = text
    .slice(Math.max(0, start - CONTEXT), start)
    .replace(/^.*[\r\n]/s, '')
    .trimStart();
  const [rest] = text.slice(start, start + 2 * CONTEXT).split(/[\r\n]/);
  const carets = '^'.repeat(Math.max(1, Math.min(end - start, rest.length)));
  return `\n  ${(before + rest).replaceAll('\t', ' ')}\n  ${' '.repeat(before.length)}${carets}`;
}

export function badFormula(text: string, at: Spot, problem: string): TypeError {
  return typeError('vectorize', problem + excerpt(text, at));
}

export function pastLimit(limit: keyof typeof LIMITS): RangeError {
  const unit = { bytes: 'bytes of source', nesting: 'levels of nesting' }[limit as string] ?? limit;
  return rangeError('vectorize', `the formula has more than ${LIMITS[limit]} ${unit}; split it into several`);
}
