// A formula once it is parsed: JavaScript's operators over inputs, with no variables, branches or calls left, and no types yet.

import { typeError } from '../errors';
import type { List } from './helpers';

export type Constant = number | bigint | boolean;

/** A part of the source text. */
export interface Spot {
  readonly start: number;
  readonly end: number;
  /** The text of the function that it lies in, which may be a helper's. The parser calls it so. */
  readonly sourceFile?: string;
  /** The kind of syntax that stands there. */
  readonly type?: string;
}

/** What the caller's kind of formula allows. */
export interface Dialect {
  /** Strings can be compared, and a null flows through operators, as in SQL. */
  readonly isOfArrow?: boolean;
  /** Whether an argument has its parts as columns, which no property lookup finds. */
  readonly hasColumns?: (value: unknown) => boolean;
  /** The first parameter is the index, and the other arrays are tables. */
  readonly isIndexed?: boolean;
  readonly precision?: 'float32' | 'float64';
  /** The text is a marked loop's. It must do all that JavaScript would, so no name is taken on trust, and nothing is skipped. */
  readonly isMarked?: boolean;
}

/** One array or scalar that a call supplies: an argument, or what lies under some keys of one. */
export interface Source {
  readonly name: string;
  readonly parameter: number;
  readonly keys: readonly string[];
  /** Without one, it may have a value for each item. Of a `presence`, only the nulls are read. */
  readonly role?: 'index' | 'table' | 'scalar' | 'presence' | undefined;
  /** If the formula reads it by components: how many it needs at least. */
  components?: number;
  /** Without an array pattern, a subscript may also be a key that has lost its quotes. */
  hasArrayPattern?: boolean;
}

/** The `parameter` of a source that no call supplies: a string in the formula, which is its one key. */
export const LITERAL = -1;
/** That of an outside value. Its keys start with the number of a list, and that of an entry. */
export const OUTSIDE = -2;

export type Term =
  | { readonly kind: 'constant'; readonly value: Constant }
  | { readonly kind: 'input'; readonly source: number; readonly component: number }
  | { readonly kind: 'operation'; readonly operator: string; readonly args: readonly Term[]; readonly at: Spot };

export type Operation = Extract<Term, { kind: 'operation' }>;

/** Whether it is a part of `++` or `--`, whose 1 is a bigint beside one. */
export const isUpdate = ({ at }: Operation): boolean => at.type === 'UpdateExpression';

/** Where a value lies among the arguments or the outside values. */
export type Path = Pick<Source, 'parameter' | 'keys'>;

export const idOf = ({ parameter, keys }: Path): string => [parameter, ...keys].join('\0');

/** One of the lists of the helper that lies under some keys of the outside values. */
export interface ListPlace {
  readonly keys: readonly string[];
  readonly position: number;
}

/** What the parser has found under some keys, and has built on. given.ts explains the sorts. */
export type Assumption =
  | (Path & { readonly sort: string })
  // Two helpers have one list, which the formula reads once.
  | { readonly place: ListPlace; readonly list: number };

export interface Formula {
  /** The function that was given the formula, for messages. */
  readonly fn: string;
  readonly text: string;
  readonly parameters: number;
  readonly sources: readonly Source[];
  /** Those that the results depend on, each after its own arguments. */
  readonly terms: readonly Term[];
  readonly results: readonly Term[];
  /** The option `uses`, and those of the helpers. */
  readonly lists?: readonly (List | ListPlace)[];
  /** A call for which one of these fails needs the text parsed again. */
  readonly assumptions?: readonly Assumption[];
  /** Whether an array pattern or a subscript takes some parameter apart. */
  readonly hasComponents?: boolean;
  /** Makes `1n === 1` hold, for a backend whose users do not see which of the two a column has. */
  readonly bigintsAreNumbers?: boolean;
  /** Its caller runs no item that would throw, or takes no notice of what that gives. */
  readonly ignoresFaults?: boolean;
}

export const LIMITS = { bytes: 2 ** 16, inputs: 64, results: 64, nesting: 200, loops: 16, operations: 4096 };

/** The most values that one partial result of a reduction takes in. */
export const RUN_ITEMS = 2 ** 15;

/** `([a, b, c]) => [a, b, c]` for so many components. No parser is needed. */
export function identityOf(components: number): Formula {
  const terms = Array.from({ length: components }, (_, component): Term => ({ kind: 'input', source: 0, component }));
  return {
    fn: 'lanewise',
    text: '',
    parameters: 1,
    sources: [{ name: 'x', parameter: 0, keys: [] }],
    terms,
    results: terms,
  };
}

/** `(x) => x`. */
export const IDENTITY = identityOf(1);

/** Those of `terms` that the results depend on. */
export function neededBy(results: readonly Term[], terms: readonly Term[]): Term[] {
  const needed = new Set(results);
  for (const term of terms.toReversed())
    if (term.kind === 'operation' && needed.has(term)) for (const arg of term.args) needed.add(arg);
  return terms.filter((term) => needed.has(term));
}

/** The end of each loop. parse/loops.ts explains those. */
export const loopsAmong = (terms: readonly Term[]): Term[] =>
  terms.filter((term) => term.kind === 'operation' && term.operator === 'again');

/** The formula with other results, and with those of `terms` that it then needs. */
export function withResults(formula: Formula, results: readonly Term[], terms: readonly Term[]): Formula {
  const hazards = terms.filter((term) => term.kind === 'operation' && term.operator === 'hazard');
  return { ...formula, terms: neededBy([...results, ...loopsAmong(terms), ...hazards], terms), results };
}

/** The formula, with the input or constant that `replace` gives for a term in its place. */
export function rewrite(formula: Formula, replace: (term: Term) => Term | undefined): Formula {
  const copies = new Map<Term, Term>();
  const copyOf = (term: Term): Term => copies.get(term) as Term;
  for (const term of formula.terms)
    copies.set(term, replace(term) ?? (term.kind === 'operation' ? { ...term, args: term.args.map(copyOf) } : term));
  return withResults(formula, formula.results.map(copyOf), [...copies.values()]);
}

/** The line of the spot, or a part of it, above carets. */
function excerpt(text: string, { start, end }: Spot): string {
  const CONTEXT = 40;
  if (text === '') return '';
  const before = text
    .slice(Math.max(0, start - CONTEXT), start)
    .replace(/^.*[\r\n]/s, '')
    .trimStart();
  const [rest] = text.slice(start, start + 2 * CONTEXT).split(/[\r\n]/);
  const carets = '^'.repeat(Math.max(1, Math.min(end - start, rest.length)));
  return `\n  ${(before + rest).replaceAll('\t', ' ')}\n  ${' '.repeat(before.length)}${carets}`;
}

export function badFormula({ fn, text }: Pick<Formula, 'fn' | 'text'>, at: Spot, problem: string): TypeError {
  return typeError(fn, problem + excerpt(at.sourceFile ?? text, at));
}

/** A term that is no operation has no spot of its own. */
export function spotOf({ text }: Formula, term: Term): Spot {
  return term.kind === 'operation' ? term.at : { start: 2, end: text.length };
}

/** The variables of the loop that `again` ends: each carried term, and what it is in the next turn. */
export function nextsOf({ args }: Operation): [carried: Term, next: Term][] {
  return Array.from({ length: args.length / 2 - 1 }, (_, i) => [args[2 * i + 2], args[2 * i + 3]]);
}
