// How a site can tell, without running anything, about how often its loop will turn.

import type { AnyNode, CallExpression, ForStatement, WhileStatement } from 'acorn';
import type { Count, Estimate } from '../loops/description';
import { childrenOf, isFunction, isLoop, nodesIn } from './tree';

type Counting = ForStatement | WhileStatement;

const BRIEF_TURNS = 16;

/** By name, what it stands for. */
export type Names = (name: string) => Estimate | undefined;

export const isCounting = (node: AnyNode): node is Counting =>
  node.type === 'ForStatement' || node.type === 'WhileStatement';

/** Whether it rounds, or gives the least. Then any of its operands will do for a guess. */
const isNearOperand = ({ callee }: CallExpression): boolean =>
  callee.type === 'MemberExpression' &&
  /^Math,(floor|ceil|round|trunc|min)$/.test(`${[callee.object, callee].flatMap(keysOf)}`);

export function estimateOf(node: AnyNode, names: Names): Estimate | undefined {
  switch (node.type) {
    case 'Literal':
      return Number.isFinite(node.value) ? (node.value as number) : undefined;
    case 'Identifier':
      return names(node.name);
    case 'ThisExpression':
      return names('this');
    case 'UpdateExpression':
      return estimateOf(node.argument, names);
    case 'MemberExpression': {
      const owner = ownerOf(node.object, names);
      return owner && !node.computed && node.property.type === 'Identifier'
        ? ['.', owner, node.property.name]
        : undefined;
    }
    case 'CallExpression':
      return isNearOperand(node)
        ? node.arguments.map((each) => estimateOf(each, names)).find((each) => each !== undefined)
        : undefined;
    case 'UnaryExpression':
    case 'BinaryExpression': {
      const [a, b] =
        node.type === 'UnaryExpression'
          ? [0, estimateOf(node.argument, names)]
          : [node.left, node.right].map((side) => estimateOf(side, names));
      if (a === undefined || b === undefined) return undefined;
      if (node.operator === '|' && b === 0) return a;
      if (typeof b === 'number' && /^(<<|>>>?)$/.test(node.operator))
        return [node.operator === '<<' ? '*' : '/', a, 2 ** (b & 31)];
      return /^[-+*/]$/.test(node.operator) ? [node.operator as '+', a, b] : undefined;
    }
    default:
      return undefined;
  }
}

/** It may be one of several rows, as in `rows[j].length`. Other entries, such as a row's bounds, differ too much to stand for all. */
function ownerOf(node: AnyNode, names: Names): Estimate | undefined {
  if (node.type !== 'MemberExpression' || !node.computed) return estimateOf(node, names);
  const [rows, row] = [ownerOf(node.object, names), estimateOf(node.property, names)];
  return rows === undefined || row === undefined ? undefined : ['.', rows, row];
}

const partsOf = (node: AnyNode | null | undefined): AnyNode[] =>
  node?.type === 'SequenceExpression' ? node.expressions : node ? [node] : [];
const conjunctsOf = (test: AnyNode): AnyNode[] =>
  test.type === 'LogicalExpression' && test.operator === '&&' ? [test.left, test.right].flatMap(conjunctsOf) : [test];

/** What the node adds to or takes from, if it does. */
function steppedIn(node: AnyNode): string[] {
  if (node.type === 'UpdateExpression') return keysOf(node.argument);
  const isSum = ({ operator }: { operator?: string }): boolean => /^[-+|]=?$/.test(operator ?? '');
  return node.type === 'AssignmentExpression' && (isSum(node) || isSum(node.right as object)) ? keysOf(node.left) : [];
}

/** A name, or the last key of a property. */
function keysOf(node: AnyNode): string[] {
  if (node.type === 'MemberExpression') return node.computed ? [] : keysOf(node.property);
  return node.type === 'Identifier' ? [node.name] : [];
}

/** The names and the properties that some arithmetic is of. */
const operandsOf = (node: AnyNode): AnyNode[] =>
  /^(Binary|Unary|Update)Expression$/.test(node.type) ? childrenOf(node).flatMap(operandsOf) : [node];

/** What the loop adds to or takes from. A search's `if (…) low = middle + 1` is no such step. */
function movingIn(loop: Counting): string[] {
  const always = new Set(nodesIn(loop, (node) => isFunction(node) || node.type === 'IfStatement'));
  const isFromItself = (node: AnyNode, key: string): boolean =>
    node.type !== 'AssignmentExpression' ||
    node.operator !== '=' ||
    operandsOf(node.right).flatMap(keysOf).includes(key);
  return nodesIn(loop, isFunction).flatMap((node) =>
    steppedIn(node).filter((key) => always.has(node) || isFromItself(node, key)),
  );
}

/** The variables in its limit that it steps. */
export function countersOf(loop: Counting): string[] {
  const [limit, moving] = [limitOf(loop), movingIn(loop)];
  const operands = limit ? operandsOf(limit) : [];
  return operands.flatMap((node) => (node.type === 'Identifier' && moving.includes(node.name) ? node.name : []));
}

/** The part of the test that compares a counter with its end. Undefined if no count can be known at the entry. */
export function limitOf(loop: Counting): AnyNode | undefined {
  const moving = loop.test ? movingIn(loop) : [];
  const moves = (node: AnyNode): boolean =>
    operandsOf(node)
      .flatMap(keysOf)
      .some((key) => moving.includes(key));
  const isLimit = (test: AnyNode): boolean =>
    test.type === 'BinaryExpression'
      ? /^([<>]=?|!==?)$/.test(test.operator)
      : test.type === 'Identifier' || test.type === 'UpdateExpression';
  return loop.test ? conjunctsOf(loop.test).find((test) => isLimit(test) && moves(test)) : undefined;
}

/** The names, with the first values that a loop's own head gives them. */
function afterHead(loop: Counting, names: Names): Names {
  const init = loop.type === 'ForStatement' ? loop.init : undefined;
  const pairs =
    init?.type === 'VariableDeclaration'
      ? init.declarations.map(({ id, init }) => [id, init])
      : partsOf(init).map((part) => (part.type === 'AssignmentExpression' ? [part.left, part.right] : []));
  return pairs.reduce(
    (before: Names, [target, value]) =>
      (name) =>
        target?.type === 'Identifier' && target.name === name
          ? value
            ? estimateOf(value, before)
            : undefined
          : before(name),
    names,
  );
}

function turnsOf(loop: Counting, names: Names): Estimate | null {
  const limit = limitOf(loop);
  const sides = limit?.type === 'BinaryExpression' ? [limit.right, limit.left] : limit ? [limit] : [];
  const [end, start = 0] = sides.map((side) => estimateOf(side, names) ?? null);
  if (end === undefined || end === null || start === null) return null;
  const tested = sides.flatMap(keysOf);
  const update = partsOf(loop.type === 'ForStatement' ? loop.update : undefined).find((part) =>
    steppedIn(part).some((name) => tested.includes(name)),
  );
  const step =
    update?.type === 'AssignmentExpression' && /^[-+]=$/.test(update.operator) && estimateOf(update.right, names);
  return step ? ['/', ['-', end, start], step] : ['-', end, start];
}

/** Those of the loops right within `body`. */
export function countsWithin(body: AnyNode, names: Names): Count[] {
  const loops = isLoop(body) ? [body] : nodesIn(body, (node) => isLoop(node) || isFunction(node));
  return loops.filter(isCounting).map((loop) => countOf(loop, afterHead(loop, names)));
}

export const countOf = (loop: Counting, names: Names): Count => [
  turnsOf(loop, names),
  ...countsWithin(loop.body, names),
];

/** Whether its text shows that it has few turns, and no loop within, as a loop over a pixel's channels does. */
export function isBrief(node: AnyNode): boolean {
  if (!isCounting(node) || nodesIn(node.body).some(isLoop)) return false;
  const names = afterHead(node, () => undefined);
  const turns = turnsOf(node, names);
  if (node.type === 'WhileStatement' && node.test.type === 'BinaryExpression' && node.test.operator === '<') {
    // One that tops up some bits, as `while (bits < 16)` does, starts from no less than 0.
    const end = estimateOf(node.test.right, names);
    return typeof end === 'number' && end > 0 && end <= BRIEF_TURNS;
  }
  const [operator, end, start] = Array.isArray(turns) ? turns : [];
  return (
    operator === '-' && typeof end === 'number' && typeof start === 'number' && Math.abs(end - start) <= BRIEF_TURNS
  );
}
