// The notation of rules. A pattern is an operation on patterns, a wildcard, or a number that matches a constant.

import type { Graph, Operand, Rule, Rules } from './graph';
import type { Node } from './node';
import { OPS, type Op } from './operations';

const NAMES = ['x', 'y', 'z', 'a', 'b', 'm', 'c', 'k'] as const;

/** What each wildcard has matched, and the whole. */
export type Match = Record<(typeof NAMES)[number] | 'node', Node>;

interface Wildcard {
  readonly name: keyof Match;
}

/** A constant of any type whose bits are all as in this word. */
interface Bits {
  readonly word: 0 | -1;
}

interface Tree {
  readonly op: Op;
  readonly args: readonly Pattern[];
}

type Pattern = Tree | Wildcard | Bits | number;

/** `c` and `k` match only constants. A wildcard that stands twice matches the same node. */
export const WILDCARDS = Object.fromEntries(NAMES.map((name) => [name, { name }])) as Record<
  (typeof NAMES)[number],
  Wildcard
>;
export const [ZEROS, ONES]: Bits[] = [{ word: 0 }, { word: -1 }];

export const PATTERNS = Object.fromEntries(
  (Object.keys(OPS) as Op[]).map((op) => [op, (...args: Pattern[]): Tree => ({ op, args })]),
) as Record<Op, (...args: Pattern[]) => Tree>;

export const not = (mask: Pattern): Tree => PATTERNS.xor(mask, ONES);

/** Whether `node` has the operations and constants of `pattern`. Most do not, and this allocates nothing. */
function hasShape(pattern: Pattern, node: Node): boolean {
  if (typeof pattern === 'number') return node.op === 'constant' && Object.is(Number(node.value), pattern);
  if ('word' in pattern) return node.isAll(pattern.word);
  if ('name' in pattern) return node.op === 'constant' || (pattern.name !== 'c' && pattern.name !== 'k');
  if (pattern.op !== node.op) return false;
  for (let i = 0; i < pattern.args.length; i++) if (!hasShape(pattern.args[i], node.args[i])) return false;
  return true;
}

function bind(pattern: Pattern, node: Node, match: Partial<Match>): boolean {
  if (typeof pattern === 'number' || 'word' in pattern) return true;
  if ('op' in pattern) return pattern.args.every((arg, i) => bind(arg, node.args[i], match));
  match[pattern.name] ??= node;
  return match[pattern.name] === node;
}

function build(g: Graph, pattern: Pattern, match: Match): Operand {
  if (typeof pattern === 'number') return pattern;
  if ('word' in pattern) return pattern.word;
  return 'name' in pattern ? match[pattern.name] : g.op(pattern.op, ...pattern.args.map((arg) => build(g, arg, match)));
}

/** Where `pattern` matches and `holds`, `replacement` has the same bits. A function may still decline. */
export function rule(
  pattern: Tree,
  replacement: Pattern | ((g: Graph, match: Match) => Operand | undefined),
  holds?: (match: Match) => boolean,
): Rule {
  const rewrite: Rule['rewrite'] = (g, node) => {
    if (!hasShape(pattern, node)) return undefined;
    const match = { node } as Match;
    if (!bind(pattern, node, match) || (holds && !holds(match))) return undefined;
    const result = typeof replacement === 'function' ? replacement(g, match) : build(g, replacement, match);
    if (result === undefined) return undefined;
    return typeof result === 'object' ? g.as(node.type, result) : g.constant(node.type, result);
  };
  return { op: pattern.op, rewrite };
}

/** The first rule that fits a node is taken. */
export function tableOf(rules: readonly Rule[]): Rules {
  const table: Partial<Record<Op, Rule[]>> = {};
  for (const each of rules) table[each.op] = [...(table[each.op] ?? []), each];
  return table;
}
