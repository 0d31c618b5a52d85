// What a text alone shows of whether it could run on lanes. The engine decides all else, but it costs time to load.

import type { AnyNode } from 'acorn';
import { ARRAYS, GLOBALS } from '../loops/description';
import { sureNodesIn } from './sure';
import { nodesIn, spotOf, type Tree } from './tree';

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
  'codePointAt',
  'charAt',
  'hasOwnProperty',
  'concat',
  'join',
  'random',
]);

export const keyOf = (node: AnyNode): string =>
  node.type === 'MemberExpression' && !node.computed ? (node.property as { name: string }).name : '';

const isString = (node: AnyNode): boolean => node.type === 'Literal' && typeof node.value === 'string';

const joinsStrings = (node: AnyNode): boolean =>
  (node.type === 'BinaryExpression' || node.type === 'AssignmentExpression') &&
  node.operator.startsWith('+') &&
  [node.left, node.right].some(isString);

function isForeign(node: AnyNode): boolean {
  if (joinsStrings(node)) return true;
  if (node.type === 'TemplateLiteral') return node.expressions.length > 0;
  if (node.type === 'Literal') return node.regex !== undefined;
  if (node.type === 'NewExpression') return !ARRAYS.includes((node.callee as { name: string }).name);
  if (node.type === 'UpdateExpression') return keyOf(node.argument) === 'length';
  if (node.type === 'AssignmentExpression') return keyOf(node.left) === 'length';
  if (node.type === 'CallExpression') return FOREIGN_METHODS.has(keyOf(node.callee));
  return FOREIGN.has(node.type) || FOREIGN_OPERATORS.has((node as { operator: string }).operator);
}

export const quoted = (tree: Tree, node: AnyNode): string =>
  `\`${tree.textOf(node).replace(/\s+/g, ' ').slice(0, 60)}\``;

/** The names in these parts that are neither the file's nor among the globals that lanes know. */
function strangersIn(tree: Tree, parts: readonly AnyNode[]): Set<AnyNode> {
  const references = parts.flatMap(({ start, end }) => tree.referencesIn(start, end));
  return new Set(
    references.filter((each) => !each.resolved && each.isRead() && !GLOBALS.includes(each.identifier.name)).map(spotOf),
  );
}

/** Why no values could put these parts on lanes. */
export function obstacleIn(tree: Tree, parts: readonly AnyNode[], isOfLoop: boolean): string | undefined {
  if (parts.some(({ start, end }) => end - start > MAX_CHARACTERS)) return 'it is too long';
  const isBound = (node: AnyNode): boolean =>
    BOUND_TO_PLACE.has(node.type) || (isOfLoop && node.type === 'FunctionDeclaration');
  const strangers = strangersIn(tree, parts);
  const found =
    parts.flatMap((part) => nodesIn(part)).find(isBound) ??
    sureNodesIn(tree, parts, isOfLoop).find((node) => isForeign(node) || strangers.has(node));
  if (found && strangers.has(found)) return `${quoted(tree, found)} is a global that lanes do not have`;
  return found && `${quoted(tree, found)} is nothing that lanes can do`;
}
