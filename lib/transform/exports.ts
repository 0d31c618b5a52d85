// Node finds the names that `import` may ask of a CommonJS file by looking for some idioms in its text. An addition within one
// would hide its names, and a probe's `exports.description === …` would pass for one more.

import type { AnyNode, Function as FunctionNode } from 'acorn';
import type { Tree } from './tree';

function isArgumentOf(tree: Tree, node: AnyNode, callee: RegExp): boolean {
  const parent = tree.parentOf(node);
  return parent.type === 'CallExpression' && callee.test(tree.textOf(parent.callee));
}

const isDescriptor = (tree: Tree, node: AnyNode): boolean => isArgumentOf(tree, node, /^Object\s*\.defineProperty$/);

/** For an object: `module.exports = { … }`, or `Object.defineProperty(exports, 'name', { … })`. */
export function showsExports(tree: Tree, node: AnyNode): boolean {
  const parent = tree.parentOf(node);
  const isAssigned = parent.type === 'AssignmentExpression' && /^module\s*\.\s*exports$/.test(tree.textOf(parent.left));
  return isAssigned || isDescriptor(tree, node);
}

/** Such a descriptor's getter, the callback in `Object.keys(other).forEach(…)`, or `function (exports)`. No loop inlines those. */
export function makesExports(tree: Tree, node: AnyNode & FunctionNode): boolean {
  if (node.params.length > 0 && tree.textOf(node.params[0]) === 'exports') return true;
  const parent = tree.parentOf(node);
  return parent.type === 'Property'
    ? tree.textOf(parent.key) === 'get' && isDescriptor(tree, tree.parentOf(parent))
    : isArgumentOf(tree, node, /^Object\s*\.keys\([^()]+\)\s*\.forEach$/);
}
