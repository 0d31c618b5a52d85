// Finds the loops whose text shows that they walk along no typed array: one of objects, or a plain one.
// Most loops of most programs are such, and a guard would only slow them.

import type { AnyNode, Function as FunctionNode, MemberExpression } from 'acorn';
import { countersOf, isCounting } from './counts';
import { keyOf, quoted } from './screen';
import type { Shape } from './shapes';
import { sureNodesIn } from './sure';
import { isLoop, nodesIn, type Tree, type Variable } from './tree';
import { assignmentAt } from './variables';

type Value = AnyNode | null | undefined;

/** Whether it is another number in each turn, as `i`, `++i` and `start + i` are. */
function steps(node: AnyNode, counters: readonly string[]): boolean {
  if (node.type === 'UpdateExpression') return steps(node.argument, counters);
  if (node.type !== 'BinaryExpression') return node.type === 'Identifier' && counters.includes(node.name);
  return /^[-+]$/.test(node.operator) && steps(node.left, counters) !== steps(node.right, counters);
}

/** For each place that assigns it, the value. That is undefined where a pattern, a parameter or a loop's head gives it. */
function findValues(tree: Tree, { references, defs }: Variable): Value[] {
  const values = references
    .filter((each) => each.isWrite())
    .map((each) => assignmentAt(tree, each))
    .map((assignment) => (assignment?.type === 'VariableDeclarator' ? assignment.init : assignment?.right));
  return defs.every(({ type }) => type === 'Variable') ? values : [undefined, ...values];
}

/** Thousands of loops may name one variable. */
const knownValues = new WeakMap<Variable, Value[]>();

function valuesOf(tree: Tree, variable: Variable): Value[] {
  if (!knownValues.has(variable)) knownValues.set(variable, findValues(tree, variable));
  return knownValues.get(variable) as Value[];
}

const MAKES_PLAIN = /^(Array|Array\.from|Object\.(keys|values|entries))$/;
const KEEPS_KIND = /^(filter|map|slice|concat|sort|reverse)$/;

/** `[…]`, `{…}`, `new Array(n)`, `Object.keys(x)`, `text.split(',')` and their kin, or what a method such as `filter` makes of those. */
function isPlain(tree: Tree, value: Value): boolean {
  if (value?.type !== 'CallExpression' && value?.type !== 'NewExpression')
    return value?.type === 'ArrayExpression' || value?.type === 'ObjectExpression';
  const [{ callee }, method] = [value, keyOf(value.callee)];
  if (method === 'split' || MAKES_PLAIN.test(tree.textOf(callee))) return true;
  return KEEPS_KIND.test(method) && isPlain(tree, (callee as MemberExpression).object);
}

/** The part of a node that has to be an object or a function, if any has. */
function objectIn(node: AnyNode): Value {
  if (node.type === 'VariableDeclarator') return node.id.type.endsWith('Pattern') ? node.init : undefined;
  return node.type === 'MemberExpression' ? node.object : node.type === 'CallExpression' ? node.callee : undefined;
}

/** Of a loop over all the elements of an array, the name or the pattern that takes each. */
function takerOf(loop: AnyNode, { iteration, parts }: Shape): AnyNode | undefined {
  if (loop.type === 'ForOfStatement')
    return loop.left.type === 'VariableDeclaration' ? loop.left.declarations[0].id : undefined;
  return iteration && (parts.at(-1) as FunctionNode).params[iteration === 'reduce' ? 1 : 0];
}

/** Why the loop is never taken. `bodies` are what a turn runs. A loop around others keeps its guard, which lets theirs sleep. */
export function untypedArrayIn(
  tree: Tree,
  loop: AnyNode,
  shape: Shape,
  bodies: readonly AnyNode[],
): string | undefined {
  if (bodies.some((body) => nodesIn(body).some(isLoop))) return undefined;
  const [counters, taker] = [isCounting(loop) ? countersOf(loop) : [], takerOf(loop, shape)];
  const isElement = (node: Value): boolean =>
    node?.type === 'MemberExpression' && node.computed && steps(node.property, counters);
  const variableOf = (node: AnyNode): Variable | null | undefined =>
    node.type === 'Identifier' ? tree.referencesIn(node.start, node.end)[0]?.resolved : undefined;
  /** Whether the node is such a value, or a variable that gets one in each turn. */
  const gives = (node: AnyNode, isWanted: (value: Value) => boolean): boolean => {
    const variable = variableOf(node);
    if (!variable) return isWanted(node);
    const values = valuesOf(tree, variable);
    if ((variable.defs[0]?.name as unknown) === taker) return values.length === 1;
    return values.length > 0 && values.every((value) => isWanted(value) && (value as AnyNode).start > loop.start);
  };
  const isPicked = (node: Value): boolean =>
    isElement(node) || (node?.type === 'MemberExpression' && node.computed && gives(node.property, isElement));
  const isPlainArray = (node: AnyNode): boolean => {
    const variable = variableOf(node);
    const values = variable ? valuesOf(tree, variable) : [];
    return values.length > 0 && values.every((value) => isPlain(tree, value));
  };

  const [array] = shape.parts;
  if (shape.iteration && isPlainArray(array)) return `${quoted(tree, array)} is a plain array, and not a typed one`;
  for (const node of sureNodesIn(tree, bodies, true)) {
    const object = objectIn(node);
    if (object && gives(object, isPicked))
      return `${quoted(tree, object)} is another object in each turn, and lanes hold only numbers`;
    const target = node.type === 'AssignmentExpression' ? node.left : undefined;
    if (target?.type === 'MemberExpression' && isElement(target) && isPlainArray(target.object))
      return `${quoted(tree, target.object)} is a plain array, and only a typed array takes stores at a subscript that changes`;
  }
  return undefined;
}
