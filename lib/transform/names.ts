// The names from outside that a loop or a function uses, and how a guard may read and assign them.

import type { AnyNode, ClassBody, Function as FunctionNode } from 'acorn';
import { type Candidate, GLOBALS } from '../loops/description';
import { isLiveAt } from './liveness';
import {
  contains,
  isFunction,
  isLoop,
  nodesIn,
  type Range,
  type Reference,
  spotOf,
  type Tree,
  type Variable,
} from './tree';
import { blockOf, isAssignable, lastingFunctionIn, tagOf } from './variables';

/** A name, and an expression that gives its value. */
export type Named = readonly [name: string, source: string];

const hasOwnThis = (node: AnyNode): boolean =>
  (isFunction(node) && node.type !== 'ArrowFunctionExpression') || node.type === 'ClassBody';

/** A function that reads a private name, unless that is a getter's. */
function privateNamed(tree: Tree, node: AnyNode & { name: string }): Named[] {
  const members = tree
    .ancestorsOf(node)
    .flatMap((outer) => (outer.type === 'ClassBody' ? (outer as ClassBody).body : []));
  const member = members.find(
    (each) => 'key' in each && each.key.type === 'PrivateIdentifier' && each.key.name === node.name,
  );
  return member?.type === 'PropertyDefinition' || (member?.type === 'MethodDefinition' && member.kind === 'method')
    ? [[`#${node.name}`, `(o) => o.#${node.name}`]]
    : [];
}

/** `this`, if it is that of the code around these parts, and the private names. */
export function implicitNamesIn(tree: Tree, parts: readonly AnyNode[]): Named[] {
  const usesThis = parts.some(
    (part) => !hasOwnThis(part) && nodesIn(part, hasOwnThis).some(({ type }) => type === 'ThisExpression'),
  );
  const privates = parts
    .flatMap((part) => nodesIn(part))
    .flatMap((node) => (node.type === 'PrivateIdentifier' ? privateNamed(tree, node) : []));
  return [...new Map([...(usesThis ? [['this', 'this'] as const] : []), ...privates])];
}

/** The references within `range` to what is declared outside it. A `var` belongs to its function, wherever it stands. */
export function outsideReferences(tree: Tree, range: Range): Reference[] {
  const isInside = ({ scope }: Variable): boolean => {
    const block = blockOf(scope);
    return block.type !== 'Program' && block.start >= range.start && block.end <= range.end;
  };
  return tree
    .referencesIn(range.start, range.end)
    .filter(({ resolved, identifier }) => (resolved ? !isInside(resolved) : GLOBALS.includes(identifier.name)));
}

export interface LoopNames extends Required<Pick<Candidate, 'written' | 'dead' | 'locals' | 'tags' | 'helpers'>> {
  /** These surely have a value at the guard. Reading the others may throw. */
  readonly sure: readonly Named[];
  readonly others: readonly Named[];
  readonly globals: readonly string[];
}

/** Whether it has a value from the start of its scope. A parameter may not, for a function in an earlier one's default. */
function isHoisted({ defs: [{ type, parent, node }] }: Variable): boolean {
  if (type === 'Parameter')
    return (node as unknown as FunctionNode).params.every((param) => param.type === 'Identifier');
  return type === 'FunctionName' || (type === 'Variable' && parent.kind === 'var');
}

/** Of a variable of the loop's own function. */
function hasValueAt(tree: Tree, variable: Variable, start: number): boolean {
  const [{ scope }, declared] = [variable, variable.defs[0].name as unknown as AnyNode];
  if (isHoisted(variable)) return true;
  const clause =
    scope.type === 'switch' ? tree.ancestorsOf(declared).find((outer) => outer.type === 'SwitchCase') : undefined;
  return declared.start < start && (!clause || contains(clause, { start }));
}

/** By each of these names that stands for a helper, its references to the shared variables among them. */
function helpersAmong(tree: Tree, variables: ReadonlyMap<string, Variable | null>): Map<string, Reference[]> {
  const isCommon = ({ resolved, identifier }: Reference): boolean =>
    variables.get(identifier.name) === resolved && tagOf(tree, resolved) !== undefined;
  const helpers = new Map<string, Reference[]>();
  for (const [name, variable] of variables) {
    const helper = variable && lastingFunctionIn(tree, variable);
    const common = helper ? outsideReferences(tree, helper).filter(isCommon) : [];
    if (common.length > 0) helpers.set(name, common);
  }
  return helpers;
}

/** `range` is what a turn runs of `loop`. Gives a reason if no guard can pass all its names. */
export function namesOfLoop(tree: Tree, loop: AnyNode, range: Range, parts: readonly AnyNode[]): LoopNames | string {
  const around = tree.ancestorsOf(loop);
  const home = around.find(
    (node) => isFunction(node) || /^(Program|StaticBlock|PropertyDefinition)$/.test(node.type),
  ) as AnyNode;
  const stray = tree.referencesIn(range.start, range.end).find((each) => !each.resolved && each.isWrite());
  if (stray) return `it assigns the global \`${stray.identifier.name}\``;
  const references = outsideReferences(tree, range);
  const variables = new Map(references.map(({ identifier, resolved }) => [identifier.name, resolved]));
  if (variables.has('arguments')) return 'it reads `arguments`';
  const isLocal = (variable: Variable | null): variable is Variable =>
    Boolean(variable && blockOf(variable.scope.variableScope) === home && variable.defs[0].type !== 'ImportBinding');
  const early = [...variables.values()].find(
    (variable) => isLocal(variable) && !hasValueAt(tree, variable, range.start),
  );
  if (early) return `\`${early.name}\` may have no value yet`;
  const helpers = helpersAmong(tree, variables);
  const writes = [...references, ...[...helpers.values()].flat()].filter((each) => each.isWrite());
  const assigned = [...new Set(writes.map(({ resolved }) => resolved as Variable))];
  const fixed = assigned.find((variable) => !isAssignable(tree, variable));
  if (fixed) return `it assigns \`${fixed.name}\`, which is a constant, an export or an entry of \`arguments\``;
  const locals = assigned.filter((variable) => !isLiveAt(tree, variable, range));
  const written = assigned.filter((variable) => !locals.includes(variable));
  for (const { name } of locals) variables.delete(name);

  const elsewhere = ({ references }: Variable): Reference[] =>
    references.filter((each) => !contains(range, spotOf(each)));
  // The next entry could read what this one leaves.
  const isReentered = ({ scope }: Variable): boolean =>
    around.some((outer) => isLoop(outer) && contains(blockOf(scope), outer) && contains(home, outer));
  const isDead = (variable: Variable): boolean =>
    isLocal(variable) &&
    !tree.hasHiddenUses &&
    !isReentered(variable) &&
    !elsewhere(variable).some((each) => each.isRead());
  // Before `super()`, reading `this` throws.
  const method = around.find(hasOwnThis);
  const mayLackThis = method !== undefined && (tree.parentOf(method) as { kind?: string }).kind === 'constructor';
  const isSure = ([name]: Named): boolean => {
    const variable = variables.get(name);
    if (!variable) return name === 'this' ? !mayLackThis : name.startsWith('#');
    return isHoisted(variable) || isLocal(variable);
  };
  const all = [...[...variables.keys()].map((name): Named => [name, name]), ...implicitNamesIn(tree, parts)];
  const globals = [...variables].flatMap(([name, variable]) => (variable ? [] : name));
  return {
    sure: all.filter(isSure),
    others: all.filter((each) => !isSure(each) && !globals.includes(each[0])),
    globals,
    written: written.map(({ name }) => name),
    dead: written.filter(isDead).map(({ name }) => name),
    locals: locals.map(({ name }) => name),
    tags: [...variables].flatMap(([name, variable]) => {
      const tag = tagOf(tree, variable);
      return tag === undefined ? [] : [[name, tag] as const];
    }),
    helpers: Array.from(helpers, ([name, common]) => [
      name,
      ...new Set(common.map(({ identifier }) => identifier.name)),
    ]),
  };
}
