// Finds the variables that each turn of a loop has to itself, though they are declared outside it, as every `var` is.
// A guard must leave those alone. If it read one, V8 would have to keep its value from turn to turn, and so would allocate
// the numbers and objects that it otherwise holds in registers.

import type { AnyNode } from 'acorn';
import { contains, isLoop, type Range, spotOf, type Tree, type Variable } from './tree';
import { assignmentAt, isCaptured } from './variables';

/** Whether `child` runs whenever `parent` does, and before the parts that follow it in the text. */
function runsInOrder(parent: AnyNode, child: AnyNode): boolean {
  switch (parent.type) {
    case 'ForStatement':
    case 'VariableDeclarator':
      return child === parent.init;
    case 'IfStatement':
      return child === parent.test;
    case 'SwitchCase':
      return child !== parent.test;
    case 'AssignmentExpression':
      return parent.operator === '=' && child === parent.right;
    default:
      return /^(Program|(Block|Expression)Statement|VariableDeclaration|(Sequence|Binary)Expression)$/.test(
        parent.type,
      );
  }
}

/** By node, its children that are sure to assign the variable. */
function assigningChildrenOf(tree: Tree, { references }: Variable): Map<AnyNode, AnyNode[]> {
  const children = new Map<AnyNode, AnyNode[]>();
  const assigning = new Set<unknown>();
  for (const reference of references) {
    for (
      let node: AnyNode | undefined = assignmentAt(tree, reference);
      node && !assigning.has(node);
      node = tree.parentOf(node)
    ) {
      const parent = tree.parentOf(node);
      assigning.add(node);
      if (parent?.type === 'IfStatement' && assigning.has(parent.consequent) && assigning.has(parent.alternate))
        continue;
      if (!parent || !runsInOrder(parent, node)) break;
      if (!children.has(parent)) children.set(parent, []);
      children.get(parent)?.push(node);
    }
  }
  return children;
}

/** For each read, the text from the last assignment that surely comes before it. Undefined if some read has none. */
function findLiveRanges(tree: Tree, variable: Variable): Range[] | undefined {
  if (tree.hasHiddenUses || isCaptured(variable)) return undefined;
  const children = assigningChildrenOf(tree, variable);
  const rangeTo = (node: AnyNode): Range | undefined => {
    const parent = tree.parentOf(node);
    const before = children.get(parent)?.findLast(({ end }) => end <= node.start);
    return before ? { start: before.start, end: (isLoop(parent) ? parent : node).end } : parent && rangeTo(parent);
  };
  const ranges = variable.references.filter((each) => each.isRead()).map((each) => rangeTo(spotOf(each)));
  return ranges.every((range) => range !== undefined) ? ranges : undefined;
}

/** Many loops of one function may use one variable. */
const liveRanges = new WeakMap<Variable, Range[] | undefined>();

/** Whether the value that it has at the start of a turn may ever be read. `turn` starts with the loop's test. */
export function isLiveAt(tree: Tree, variable: Variable, turn: Range): boolean {
  if (!liveRanges.has(variable)) liveRanges.set(variable, findLiveRanges(tree, variable));
  return liveRanges.get(variable)?.some((range) => contains(range, turn)) ?? true;
}
