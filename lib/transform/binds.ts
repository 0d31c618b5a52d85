// Notes what `const visit = callback.bind(image)` binds, since no probe could find that out.

import type { AnyNode, CallExpression } from 'acorn';
import type { Additions } from './additions';
import { isPlainValue } from './shapes';
import type { Tree } from './tree';

/** It may be read twice. */
const isPlain = ({ type }: AnyNode): boolean => /^(Identifier|ThisExpression|Literal)$/.test(type);

/** For `a.b` or `a[b]`, the texts of the owner and of the key. */
function partsOfMember(tree: Tree, node: AnyNode): string[] | undefined {
  if (node.type !== 'MemberExpression' || !isPlain(node.object) || !isPlain(node.property)) return undefined;
  const key = node.computed ? tree.textOf(node.property) : JSON.stringify((node.property as { name: string }).name);
  return [tree.textOf(node.object), key];
}

export function addBindNote(tree: Tree, additions: Additions, file: string, node: CallExpression): void {
  const { callee } = node;
  if (callee.type !== 'MemberExpression' || callee.computed || tree.textOf(callee.property) !== 'bind') return;
  const [member, target] = [partsOfMember(tree, callee.object), tree.textOf(callee.object)];
  const args = node.arguments.map((each) => tree.textOf(each));
  const isKnown = tree
    .referencesIn(node.start, node.end)
    .every(({ resolved, identifier }) => resolved || identifier.name === 'undefined');
  const fits = isPlainValue(tree, node) && (member || isPlain(callee.object)) && node.arguments.every(isPlain);
  if (!fits || !isKnown || /[\r\n\u2028\u2029]/.test(`${target}${args}`)) return;
  const call = `${target}.bind(${args.join(', ')})`;
  const noted = member
    ? `lanewiseNoter(${member.join(', ')})(${[call, ...args].join(', ')})`
    : `lanewiseBound(${[call, target, ...args].join(', ')})`;
  additions.wrap(node, `(typeof ${file} === 'object' ? ${file}.${noted} : `, ')');
}
