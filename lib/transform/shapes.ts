// The kinds of loops that get a guard, each as the engine reads it: `for (; test; update) body`.

import type { AnyNode, CallExpression, ForOfStatement } from 'acorn';
import { type Count, INDEX, type Iteration, RESULT } from '../loops/description';
import { countOf, countsWithin, estimateOf, isCounting, limitOf, type Names } from './counts';
import { isFunction, isLoop, type Range, type Tree } from './tree';

export interface Shape {
  /** What a turn runs, and the stretch of the text that has it. */
  readonly parts: readonly AnyNode[];
  readonly range: Range;
  readonly source: string;
  readonly iteration?: Iteration;
  countBy(names: Names): Count;
}

/** A name with some keys, which the engine can read without running anything. */
const isPath = (node: AnyNode): boolean =>
  node.type === 'Identifier' ||
  node.type === 'ThisExpression' ||
  (node.type === 'MemberExpression' && !node.computed && isPath(node.object));

function overElements(
  tree: Tree,
  iteration: Iteration,
  array: AnyNode,
  rest: AnyNode,
  bodyFor: (array: string) => string,
  initial?: AnyNode,
): Shape {
  const text = tree.textOf(array);
  const countBy = (names: Names): Count => {
    const estimate = estimateOf(array, names);
    return [estimate ? ['elements', estimate] : null, ...countsWithin(isFunction(rest) ? rest.body : rest, names)];
  };
  const source = `for (${initial ? tree.textOf(initial) : ''}; ${INDEX} < ${text}.length; ${INDEX}++) ${bodyFor(text)}`;
  const range = { start: array.start, end: (initial ?? rest).end };
  return { parts: initial ? [array, initial, rest] : [array, rest], range, source, iteration, countBy };
}

function ofForOf(tree: Tree, node: ForOfStatement): Shape | string {
  const { left, right, body } = node;
  const id =
    left.type === 'VariableDeclaration' && /^(let|const)$/.test(left.kind) ? left.declarations[0].id : undefined;
  if (
    node.await ||
    id?.type !== 'Identifier' ||
    !isPath(right) ||
    tree.referencesIn(right.start, right.end)[0]?.identifier.name === id.name
  )
    return 'for…of is taken only as in `for (const x of array)`';
  const shape = overElements(
    tree,
    'values',
    right,
    body,
    (array) => `{ ${tree.textOf(left)} = ${array}[${INDEX}]; ${tree.textOf(body)}\n}`,
  );
  return { ...shape, range: node };
}

/** Where a call may become another expression without a change to the words of any error. */
export function isPlainValue(tree: Tree, node: AnyNode): boolean {
  const parent = tree.parentOf(node);
  if (parent.type === 'BinaryExpression') return isPlainValue(tree, parent);
  if (parent.type === 'CallExpression') return parent.callee !== node;
  if (parent.type === 'AssignmentExpression') return parent.right === node && !parent.left.type.endsWith('Pattern');
  return (
    /^(VariableDeclarator|ReturnStatement|ArrowFunctionExpression|Property)$/.test(parent.type) &&
    (parent as { id?: AnyNode }).id?.type.endsWith('Pattern') !== true
  );
}

/** A number, or a path, with any sign. */
const isInitial = (node: AnyNode): boolean =>
  node.type === 'UnaryExpression'
    ? node.operator === '-' && isInitial(node.argument)
    : isPath(node) || (node.type === 'Literal' && typeof node.value === 'number');

/** By method, a turn that calls `visit` with these arguments. */
const TURNS = new Map<string, (visit: string, args: string) => string>([
  ['forEach', (visit, args) => `(${visit})(${args});`],
  ['map', (visit, args) => `${RESULT}[${INDEX}] = (${visit})(${args});`],
  ['reduce', (visit, args) => `${RESULT} = (${visit})(${RESULT}, ${args});`],
]);

/** `array.forEach(function)` as a statement, `array.map(function)`, or `array.reduce(function, initial)`. */
function ofCall(tree: Tree, node: CallExpression): Shape | undefined {
  const [{ callee }, [visit, initial, ...others]] = [node, node.arguments];
  if (callee.type !== 'MemberExpression' || callee.property.type !== 'Identifier' || !isPath(callee)) return undefined;
  const [method, turnOf] = [callee.property.name as Iteration, TURNS.get(callee.property.name)];
  if (!turnOf || !visit || !isFunction(visit) || visit.async || visit.generator) return undefined;
  const fits = method === 'forEach' ? tree.parentOf(node).type === 'ExpressionStatement' : isPlainValue(tree, node);
  if (!fits || others.length > 0 || (initial && !(method === 'reduce' && isInitial(initial)))) return undefined;
  const bodyFor = (array: string): string => turnOf(tree.textOf(visit), `${array}[${INDEX}], ${INDEX}, ${array}`);
  return overElements(tree, method, callee.object, visit, bodyFor, initial);
}

/** Whether the loop is a call whose value is used. */
export const givesValue = ({ iteration }: Shape): boolean => iteration === 'map' || iteration === 'reduce';

/** A reason for a loop of no such kind, and undefined for what is no loop. */
export function shapeOf(tree: Tree, node: AnyNode): Shape | string | undefined {
  if (node.type === 'CallExpression') return ofCall(tree, node);
  if (node.type === 'ForOfStatement') return ofForOf(tree, node);
  if (!isCounting(node))
    return isLoop(node) ? `${node.type === 'ForInStatement' ? 'for…in' : 'do…while'} is never taken` : undefined;
  const { test, body, init, update } = { init: undefined, update: undefined, ...node };
  const isUsing = init?.type === 'VariableDeclaration' && init.kind.endsWith('using');
  if (!test || !limitOf(node) || isUsing) return 'its test does not show how often it turns';
  return {
    parts: update ? [test, update, body] : [test, body],
    range: { start: test.start, end: node.end },
    source: `for (; ${tree.textOf(test)}; ${update ? tree.textOf(update) : ''}) ${tree.textOf(body)}`,
    countBy: (names) => countOf(node, names),
  };
}
