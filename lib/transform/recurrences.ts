// Finds the loops whose every turn works on what the turn before has left, as a hash, a carry or a walk along links does.
// Such loops are many, and most are short, so a guard would only slow them.

import type { AnyNode } from 'acorn';
import { sureNodesIn } from './sure';
import { spotOf, type Tree } from './tree';

/** How a value comes from the one that a variable had at the start of the turn. A total is `joined`, and lanes can do that. */
const Descent = { none: 0, joined: 1, worked: 2 } as const;
type Descents = Map<string, number>;

function descentThrough(operator: string, left: AnyNode, right: AnyNode, known: Descents): number {
  const descent = Math.max(descentOf(left, known), descentOf(right, known));
  const isShift = /^(<<|>>>?)$/.test(operator);
  if (isShift && right.type === 'Literal' && right.value !== 0) return descent && Descent.worked;
  return isShift || /^[-+|&^]$/.test(operator) ? descent : Descent.none;
}

function descentOf(value: AnyNode, known: Descents): number {
  if (value.type === 'BinaryExpression') return descentThrough(value.operator, value.left, value.right, known);
  if (value.type === 'MemberExpression') return descentOf(value.object, known) && Descent.worked;
  return (value.type === 'Identifier' && known.get(value.name)) || Descent.none;
}

type Assignment = readonly [target: AnyNode & { name: string }, operator: string, value: AnyNode];

function assignmentOf(node: AnyNode): Assignment[] {
  if (node.type === 'AssignmentExpression' && node.left.type === 'Identifier')
    return [[node.left, node.operator.slice(0, -1), node.right]];
  return node.type === 'VariableDeclarator' && node.id.type === 'Identifier' && node.init
    ? [[node.id, '', node.init]]
    : [];
}

/** Why a loop with these parts is never taken. It hands its `written` names on to the next turn. */
export function recurrenceIn(tree: Tree, parts: readonly AnyNode[], written: readonly string[]): string | undefined {
  // The update of a `for` stands before its body, and runs after it.
  const sure = sureNodesIn(tree, parts.slice(-1), true).flatMap(assignmentOf);
  const targets = new Set<AnyNode>(sure.map(([target]) => target));
  const writes = parts.flatMap(({ start, end }) => tree.referencesIn(start, end)).filter((each) => each.isWrite());
  const unsure = new Set(writes.filter((each) => !targets.has(spotOf(each))).map(({ identifier }) => identifier.name));
  const assignments = sure.filter(([{ name }]) => !unsure.has(name)).sort((a, b) => a[2].end - b[2].end);
  const recurs = (name: string): boolean => {
    const known: Descents = new Map([[name, Descent.joined]]);
    for (const [target, operator, value] of assignments)
      known.set(target.name, operator ? descentThrough(operator, target, value, known) : descentOf(value, known));
    return known.get(name) === Descent.worked;
  };
  const found = written.find(recurs);
  return found && `\`${found}\` depends on an earlier turn`;
}
