// What a file's text shows of one of its variables.

import type { AnyNode, AssignmentExpression, VariableDeclarator } from 'acorn';
import { isFunction, isLoop, type Reference, type Scope, spotOf, type Tree, type Variable } from './tree';

export const blockOf = ({ block }: Scope): AnyNode => block as unknown as AnyNode;

const isExport = (node: AnyNode | undefined): boolean => /^Export/.test(node?.type ?? '');

/** Whether lanes may assign it in the program's place. */
export function isAssignable(tree: Tree, { defs, references, scope, name }: Variable): boolean {
  // In sloppy mode, a parameter is also an entry of `arguments`.
  const isAliased =
    !scope.isStrict &&
    defs.some(({ type }) => type === 'Parameter') &&
    Boolean(scope.set.get('arguments')?.references.length);
  return (
    name !== 'arguments' &&
    !isAliased &&
    defs.every(
      ({ type, parent }) =>
        type === 'Parameter' ||
        type === 'CatchClause' ||
        (type === 'Variable' && /^(let|var)$/.test(parent.kind) && !isExport(tree.parentOf(parent as never))),
    ) &&
    !references.some((each) => isExport(tree.parentOf(spotOf(each))))
  );
}

/** The `name = value` that has this reference as its name, in a declaration or not. */
export function assignmentAt(tree: Tree, reference: Reference): VariableDeclarator | AssignmentExpression | undefined {
  const [name, parent] = [spotOf(reference), tree.parentOf(spotOf(reference))];
  if (parent.type === 'VariableDeclarator') return parent.id === name && parent.init ? parent : undefined;
  return parent.type === 'AssignmentExpression' && parent.operator === '=' && parent.left === name ? parent : undefined;
}

/** Whether a function other than its own names it. */
export const isCaptured = ({ references, scope }: Variable): boolean =>
  references.some(({ from }) => from.variableScope !== scope.variableScope);

/** Whether a turn may change it while another function sees it. */
function isShared(tree: Tree, variable: Variable): boolean {
  return (
    isCaptured(variable) &&
    variable.references.some((each) => each.isWrite() && (!each.init || tree.ancestorsOf(spotOf(each)).some(isLoop))) &&
    isAssignable(tree, variable)
  );
}

/** Thousands of functions may name one variable. */
const tags = new WeakMap<Variable, number | undefined>();

/** For a shared variable, the number by which the engine knows it in a loop and in each function. No minifier changes that. */
export function tagOf(tree: Tree, variable: Variable | null): number | undefined {
  if (variable && !tags.has(variable))
    tags.set(variable, isShared(tree, variable) ? (variable.defs[0].name as unknown as AnyNode).start : undefined);
  return variable ? tags.get(variable) : undefined;
}

/** The one function that it ever holds, if that is made right in its scope. So all who see it see that function's outside variables too. */
export function lastingFunctionIn(tree: Tree, { defs, references, scope }: Variable): AnyNode | undefined {
  if (defs.length !== 1 || defs[0].type === 'Parameter' || tree.hasHiddenUses) return undefined;
  const declaration = defs[0].node as unknown as AnyNode;
  const isNamed = declaration.type === 'VariableDeclarator' && declaration.id.type === 'Identifier';
  const held = isNamed ? declaration.init : declaration;
  const around = tree
    .ancestorsOf(declaration)
    .find((outer) => outer.type !== 'VariableDeclaration' && !isExport(outer));
  const block = blockOf(scope);
  const isRightInScope = around === (isFunction(block) ? block.body : block) && !isLoop(block);
  const isLasting = held && isFunction(held) && references.every((each) => each.init || !each.isWrite());
  return isRightInScope && isLasting ? held : undefined;
}
