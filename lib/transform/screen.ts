// What a text alone shows of whether it could run on lanes. The engine decides all else, but it costs time to load.

import type { AnyNode } from 'acorn';
import { ARRAYS } from '../loops/description';
import { childrenOf, isFunction, nodesIn, type Tree } from './tree';

/** The engine parses no more at once. */
const MAX_CHARACTERS = 2 ** 15;

/** These mean something else, or nothing, once the text is taken out of its function. */
const BOUND_TO_PLACE = new Set([
  'AwaitExpression',
  'YieldExpression',
  'Super',
  'MetaProperty',
  'WithStatement',
  'ImportExpression',
]);
const FOREIGN = new Set([
  'TaggedTemplateExpression',
  'ForInStatement',
  'TryStatement',
  'ClassExpression',
  'ClassDeclaration',
]);
const FOREIGN_OPERATORS = new Set(['delete', 'in', 'instanceof']);
const FOREIGN_METHODS = new Set([
  'push',
  'pop',
  'shift',
  'unshift',
  'splice',
  'slice',
  'subarray',
  'charCodeAt',
  'charAt',
  'concat',
  'join',
  'random',
]);

function isForeign(node: AnyNode): boolean {
  if (node.type === 'TemplateLiteral') return node.expressions.length > 0;
  if (node.type === 'Literal') return node.regex !== undefined;
  if (node.type === 'NewExpression') return !ARRAYS.includes((node.callee as { name: string }).name);
  if (node.type !== 'CallExpression')
    return FOREIGN.has(node.type) || FOREIGN_OPERATORS.has((node as { operator: string }).operator);
  const { callee } = node;
  return (
    callee.type === 'MemberExpression' &&
    !callee.computed &&
    FOREIGN_METHODS.has((callee.property as { name: string }).name)
  );
}

const ENDS_FUNCTION = /^(Return|Break|Continue|Throw)Statement$/;

/** Lanes run no turn that leaves its loop, so the rest of a turn is skipped only by what goes on to the next, or to a label. */
const endsTurn = (node: AnyNode): boolean =>
  node.type === 'ContinueStatement' || (node.type === 'BreakStatement' && Boolean(node.label));

/** The parts that run whenever the node does, up to the first that may jump. */
function sureChildrenOf(node: AnyNode, isJump: (node: AnyNode) => boolean): AnyNode[] {
  if (node.type === 'IfStatement' || node.type === 'ConditionalExpression') return [node.test];
  if (node.type === 'LogicalExpression') return [node.left];
  if (node.type === 'SwitchStatement') return [node.discriminant];
  if (node.type === 'ThrowStatement' || isFunction(node)) return [];
  if (node.type !== 'BlockStatement') return childrenOf(node);
  const last = node.body.findIndex((statement) => nodesIn(statement, isFunction).some(isJump));
  return last < 0 ? node.body : node.body.slice(0, last + 1);
}

/** What a `return` of a loop gives is JavaScript's own work. */
function sureNodesIn(tree: Tree, parts: readonly AnyNode[], isOfLoop: boolean): AnyNode[] {
  const isOfFunction = parts.some((part) => isFunction(tree.parentOf(part)));
  const isJump = isOfFunction ? ({ type }: AnyNode) => ENDS_FUNCTION.test(type) : endsTurn;
  const sure = [...parts];
  for (const node of sure) if (!isOfLoop || node.type !== 'ReturnStatement') sure.push(...sureChildrenOf(node, isJump));
  return sure;
}

/** Why no values could put these parts on lanes. */
export function obstacleIn(tree: Tree, parts: readonly AnyNode[], isOfLoop: boolean): string | undefined {
  if (parts.some(({ start, end }) => end - start > MAX_CHARACTERS)) return 'it is too long';
  const isBound = (node: AnyNode): boolean =>
    BOUND_TO_PLACE.has(node.type) || (isOfLoop && node.type === 'FunctionDeclaration');
  const found =
    parts.flatMap((part) => nodesIn(part)).find(isBound) ?? sureNodesIn(tree, parts, isOfLoop).find(isForeign);
  return found && `\`${tree.textOf(found).replace(/\s+/g, ' ').slice(0, 60)}\` is nothing that lanes can do`;
}

/** Whether arithmetic shifts the variable on its way into `value`, as a hash or a reader of bits does. */
function shifts(value: AnyNode, name: string, isShifted = false): boolean {
  if (value.type !== 'BinaryExpression') return isShifted && value.type === 'Identifier' && value.name === name;
  const { operator, left, right } = value;
  const isShift = /^(<<|>>>?)$/.test(operator) && right.type === 'Literal' && right.value !== 0;
  return (
    /^([-+|&^]|<<|>>>?)$/.test(operator) && (shifts(left, name, isShifted || isShift) || shifts(right, name, isShifted))
  );
}

/** The same for a loop whose every turn shifts one of its `written` names once more. Such loops are many, and most are short. */
export function recurrenceIn(tree: Tree, parts: readonly AnyNode[], written: readonly string[]): string | undefined {
  const isOnlyWrite = (name: string): boolean =>
    parts
      .flatMap(({ start, end }) => tree.referencesIn(start, end))
      .filter((each) => each.isWrite() && each.identifier.name === name).length === 1;
  for (const node of sureNodesIn(tree, parts, true)) {
    if (node.type !== 'AssignmentExpression' || node.left.type !== 'Identifier') continue;
    const { name } = node.left;
    if (written.includes(name) && shifts(node.right, name) && isOnlyWrite(name))
      return `\`${name}\` depends on an earlier turn`;
  }
  return undefined;
}
