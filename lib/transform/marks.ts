// Which parts of a file are marked.

import type { AnyNode } from 'acorn';
import { isFunction, type Tree } from './tree';

export const DIRECTIVE = 'use lanewise';

export type Mark = 'exact' | 'approximate';

/** The strings that a file or a function starts with. */
export function directivesOf(node: AnyNode): (AnyNode & { directive?: string })[] {
  const block = isFunction(node) ? node.body : node;
  const statements = block.type === 'Program' || (block !== node && block.type === 'BlockStatement') ? block.body : [];
  const count = statements.findIndex((each) => !('directive' in each && each.directive !== undefined));
  return statements.slice(0, count < 0 ? undefined : count);
}

function ownMarkOf(node: AnyNode): Mark | undefined {
  const texts = directivesOf(node).map(({ directive }) => directive);
  return texts.includes(`${DIRECTIVE} approximate`) ? 'approximate' : texts.includes(DIRECTIVE) ? 'exact' : undefined;
}

/** The innermost directive around a node decides. Within `with`, even a guard's own name could call a getter. */
export function markAt(tree: Tree, node: AnyNode, marksAll: boolean): Mark | undefined {
  const around = [node, ...tree.ancestorsOf(node)];
  if (around.some(({ type }) => type === 'WithStatement')) return undefined;
  return around.map(ownMarkOf).find(Boolean) ?? (marksAll ? 'exact' : undefined);
}
