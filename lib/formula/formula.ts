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

/** The `parameter` of a source that no call supplies: a string in the formula, which is its one key. */
export const LITERAL = -1;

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

/** Those of `terms` that the results depend on. */
export function neededBy(results: readonly Term[], terms: readonly Term[]): Term[] {
  const needed = new Set(results);
  for (const term of terms.toReversed())
    if (term.kind === 'operation' && needed.has(term)) for (const arg of term.args) needed.add(arg);
  return terms.filter((term) => needed.has(term));
}

/** The formula, with the input or constant that `replace` gives for a term in its place. */
export function rewrite(formula: Formula, replace: (term: Term) => Term | undefined): Formula {
  const copies = new Map<Term, Term>();
  const copyOf = (term: Term): Term => copies.get(term) as Term;
  for (const term of formula.terms)
    copies.set(term, replace(term) ?? (term.kind === 'operation' ? { ...term, args: term.args.map(copyOf) } : term));
  const results = formula.results.map(copyOf);
  return { ...formula, terms: neededBy(results, [...copies.values()]), results };
}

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

/** A term that is no operation has no spot of its own. */
export function spotOf({ text }: Formula, term: Term): Spot {
  return term.kind === 'operation' ? term.at : { start: 2, end: text.length };
}

export function pastLimit(limit: keyof typeof LIMITS): RangeError {
  const unit = { bytes: 'bytes of source', nesting: 'levels of nesting' }[limit as string] ?? limit;
  return rangeError('vectorize', `the formula has more than ${LIMITS[limit]} ${unit}; split it into several`);
}
