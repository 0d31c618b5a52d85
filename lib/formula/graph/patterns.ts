// The notation of rules. A pattern is an operation on patterns, a wildcard, or a number that matches a constant.

import type { Graph, Operand, Rule } from './graph';
import type { Node } from './node';
import { OPS, type Op } from './operations';

const NAMES = ['x', 'y', 'z', 'a', 'b', 'm', 'c', 'k'] as const;

/** What each wildcard has matched, and the whole. */
export type Match = Record<(typeof NAMES)[number] | 'node', Node>;

interface Wildcard {
  readonly name: (typeof NAMES)[number];
}

/** A constant of any type whose bits are all as in this word. */
interface Bits {
  readonly word: 0 | -1;
}

export interface Tree {
  readonly op: Op;
  readonly args: readonly Pattern[];
}

export type Pattern = Tree | Wildcard | Bits | number;

/** `c` and `k` match only constants. A wildcard that stands twice matches the same node. */
export const WILDCARDS = Object.fromEntries(NAMES.map((name) => [name, { name }])) as Record<
  (typeof NAMES)[number],
  Wildcard
>;
const isOfConstants = ({ name }: Wildcard): boolean => name === 'c' || name === 'k';
export const [ZEROS, ONES]: Bits[] = [{ word: 0 }, { word: -1 }];

export const PATTERNS = Object.fromEntries(
  (Object.keys(OPS) as Op[]).map((op) => [op, (...args: Pattern[]): Tree => ({ op, args })]),
) as Record<Op, (...args: Pattern[]) => Tree>;

export const not = (mask: Pattern): Tree => PATTERNS.xor(mask, ONES);

/** What the wildcards have matched so far. Most tries fail, and those allocate nothing. */
const bound: Node[] = [];

const NONE = undefined as unknown as Node;

type Matcher = (node: Node) => boolean;

/** Gives the node that stands for one in a match. */
export type Lens = (node: Node) => Node;

/** `seen` has the places in NAMES of the wildcards that stand to the left of `pattern`, and gets its own. */
function matcherOf(pattern: Pattern, seen: number[], through?: Lens): Matcher {
  if (typeof pattern === 'number') return ({ op, value }) => op === 'constant' && Object.is(Number(value), pattern);
  if ('word' in pattern) return (node) => node.isAll(pattern.word);
  if ('op' in pattern) {
    const [first, second, third] = pattern.args.map((arg): Matcher => {
      const matches = matcherOf(arg, seen, through);
      return through ? (node) => matches(through(node)) : matches;
    });
    const wanted = pattern.op;
    return ({ op, args }) =>
      op === wanted && (!first || first(args[0])) && (!second || second(args[1])) && (!third || third(args[2]));
  }
  const [slot, isConstant] = [NAMES.indexOf(pattern.name), isOfConstants(pattern)];
  if (seen.includes(slot)) return (node) => node === bound[slot];
  seen.push(slot);
  return (node) => {
    bound[slot] = node;
    return !isConstant || node.op === 'constant';
  };
}

/** Gives undefined for a node that does not match. It sees each operand `through` that lens. */
export function finderOf(pattern: Tree, through?: Lens): (node: Node) => Match | undefined {
  const seen: number[] = [];
  let matches: Matcher | undefined;
  return (node) => {
    matches ??= matcherOf(pattern, seen, through);
    if (!matches(node)) return undefined;
    // All matches have one shape, which V8 reads fastest.
    const match = { node, x: NONE, y: NONE, z: NONE, a: NONE, b: NONE, m: NONE, c: NONE, k: NONE };
    for (let i = 0; i < seen.length; i++) match[NAMES[seen[i]]] = bound[seen[i]];
    return match;
  };
}

export function build(g: Graph, pattern: Pattern, match: Match): Operand {
  if (typeof pattern === 'number') return pattern;
  if ('word' in pattern) return pattern.word;
  return 'name' in pattern ? match[pattern.name] : g.op(pattern.op, ...pattern.args.map((arg) => build(g, arg, match)));
}

/** Undefined if it matches nodes of any operation. */
function opOf(pattern: Pattern | undefined): Op | undefined {
  if (typeof pattern !== 'object') return pattern === undefined ? undefined : 'constant';
  if ('op' in pattern) return pattern.op;
  return 'word' in pattern || isOfConstants(pattern) ? 'constant' : undefined;
}

/** Where `pattern` matches and `holds`, `replacement` has the same bits. A function may still decline. */
export function rule(
  pattern: Tree,
  replacement: Pattern | ((g: Graph, match: Match) => Operand | undefined),
  holds?: (match: Match) => boolean,
): Rule {
  const find = finderOf(pattern);
  const rewrite: Rule['rewrite'] = (g, node) => {
    const match = find(node);
    if (!match || (holds && !holds(match))) return undefined;
    const result = typeof replacement === 'function' ? replacement(g, match) : build(g, replacement, match);
    if (result === undefined) return undefined;
    return typeof result === 'object' ? g.as(node.type, result) : g.constant(node.type, result);
  };
  return { op: pattern.op, first: opOf(pattern.args[0]), second: opOf(pattern.args[1]), rewrite };
}

/** By the operation that they match, in their order. */
export function tableOf<Each extends { readonly op: Op }>(rules: readonly Each[]): Partial<Record<Op, Each[]>> {
  const table: Partial<Record<Op, Each[]>> = {};
  for (const each of rules) table[each.op] = [...(table[each.op] ?? []), each];
  return table;
}
