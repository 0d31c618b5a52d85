// The parts of a loop or a function that run whenever lanes would run it. Any other part may never be reached.

import type { AnyNode, WhileStatement } from 'acorn';
import { childrenOf, isFunction, nodesIn, type Tree } from './tree';

const ENDS_FUNCTION = /^(Return|Break|Continue|Throw)Statement$/;

/** Lanes run no turn that leaves its loop, so the rest of a turn is skipped only by what goes on to the next, or to a label. */
const endsTurn = (node: AnyNode): boolean =>
  node.type === 'ContinueStatement' || (node.type === 'BreakStatement' && Boolean(node.label));

/** Whether it is an `&&` that a loop needs to be true. Each turn has then run both its sides. */
function holdsInEachTurn(tree: Tree, node: AnyNode): boolean {
  if (node.type !== 'LogicalExpression' || node.operator !== '&&') return false;
  const parent = tree.parentOf(node);
  return /^(For|While)Statement$/.test(parent.type)
    ? (parent as WhileStatement).test === node
    : holdsInEachTurn(tree, parent);
}

/** The parts that run whenever the node does, up to the first that may jump. */
function sureChildrenOf(tree: Tree, node: AnyNode, isJump: (node: AnyNode) => boolean): AnyNode[] {
  if (node.type === 'IfStatement' || node.type === 'ConditionalExpression') return [node.test];
  if (node.type === 'LogicalExpression' && !holdsInEachTurn(tree, node)) return [node.left];
  if (node.type === 'SwitchStatement') return [node.discriminant];
  if (node.type === 'ThrowStatement' || isFunction(node)) return [];
  if (node.type !== 'BlockStatement') return childrenOf(node);
  const last = node.body.findIndex((statement) => nodesIn(statement, isFunction).some(isJump));
  return last < 0 ? node.body : node.body.slice(0, last + 1);
}

/** Each comes before its children. What a `return` of a loop gives is JavaScript's own work. */
export function sureNodesIn(tree: Tree, parts: readonly AnyNode[], isOfLoop: boolean): AnyNode[] {
  const isOfFunction = parts.some((part) => isFunction(tree.parentOf(part)));
  const isJump = isOfFunction ? ({ type }: AnyNode) => ENDS_FUNCTION.test(type) : endsTurn;
  const sure = [...parts];
  for (const node of sure)
    if (!isOfLoop || node.type !== 'ReturnStatement') sure.push(...sureChildrenOf(tree, node, isJump));
  return sure;
}
