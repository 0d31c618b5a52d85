// Tells the functions that a program makes once from its closures, which it makes again and again.

import type { AnyNode, Function as FunctionNode } from 'acorn';
import { isFunction, isLoop, type Tree } from './tree';

/** A function of so many characters is a module in all but name. */
const MODULE_CHARACTERS = 2 ** 16;

/** Whether it only wraps a module: `(function () { … })()`, the same by `call`, or the factory that such a function is given. */
function isWrapper(tree: Tree, node: AnyNode & FunctionNode): boolean {
  const [parent, outer] = tree.ancestorsOf(node);
  const isByMethod = parent.type === 'MemberExpression' && /^(call|apply)$/.test(tree.textOf(parent.property));
  const isCalled = isByMethod
    ? outer.type === 'CallExpression'
    : parent.type === 'CallExpression' && isFunction(parent.callee);
  return node.body.type === 'BlockStatement' && (isCalled || node.end - node.start >= MODULE_CHARACTERS);
}

/** A wrong guess costs only time. Within `with`, even the file's own name could call a getter. */
export const isMadeOnce = (tree: Tree, node: AnyNode): boolean =>
  tree
    .ancestorsOf(node)
    .every((outer) =>
      isFunction(outer) ? isWrapper(tree, outer) : !isLoop(outer) && !/^(With|PropertyDefinition)/.test(outer.type),
    );
