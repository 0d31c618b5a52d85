// The names from outside that a loop or a function uses, and how a guard may read and assign them.

import type { AnyNode, ClassBody, Function as FunctionNode } from 'acorn';
import { GLOBALS } from '../loops/description';
import {
  contains,
  isFunction,
  isLoop,
  nodesIn,
  type Reference,
  type Scope,
  spotOf,
  type Tree,
  type Variable,
} from './tree';

/** A name, and an expression that gives its value. */
export type Named = readonly [name: string, source: string];

type Range = { readonly start: number; readonly end: number };

const blockOf = ({ block }: Scope): AnyNode => block as unknown as AnyNode;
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

export interface LoopNames {
  /** These surely have a value at the guard. Reading the others may throw. */
  readonly sure: readonly Named[];
  readonly others: readonly Named[];
  readonly globals: readonly string[];
  readonly written: readonly string[];
  readonly dead: readonly string[];
  readonly sharesWritten: boolean;
  readonly isInAssigner: boolean;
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

function isAssignable(tree: Tree, { defs, references, scope, name }: Variable): boolean {
  const isExported = (node: AnyNode): boolean => /^Export/.test(tree.parentOf(node)?.type ?? '');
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
        (type === 'Variable' && /^(let|var)$/.test(parent.kind) && !isExported(parent as never)),
    ) &&
    !references.some((each) => isExported(spotOf(each)))
  );
}

/** Thousands of functions may name one variable. */
const assigners = new WeakMap<Variable, AnyNode | undefined>();

/**
 * The one function that assigns a variable from outside itself, if lanes may do that for it. No other function and no loop
 * around it must see the variable, since the engine could not tell that they mean the same one.
 */
export function assignerOf(tree: Tree, variable: Variable | null): AnyNode | undefined {
  if (variable && !assigners.has(variable)) assigners.set(variable, findAssigner(tree, variable));
  return variable ? assigners.get(variable) : undefined;
}

function findAssigner(tree: Tree, variable: Variable): AnyNode | undefined {
  const home = variable.scope.variableScope;
  const write = variable.references.find((each) => each.isWrite() && each.from.variableScope !== home);
  if (!write || tree.hasHiddenUses || !isAssignable(tree, variable)) return undefined;
  const assigner = blockOf(write.from.variableScope);
  const isApart = (each: Reference): boolean =>
    each.from.variableScope === home
      ? !tree.ancestorsOf(spotOf(each)).some((outer) => isLoop(outer) && contains(blockOf(home), outer))
      : each.from.variableScope === write.from.variableScope;
  return variable.references.every(isApart) ? assigner : undefined;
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
  const written = [...new Set(references.flatMap((each) => (each.isWrite() ? (each.resolved as Variable) : [])))];
  const fixed = written.find((variable) => !isAssignable(tree, variable));
  if (fixed) return `it assigns \`${fixed.name}\`, which is a constant, an export or an entry of \`arguments\``;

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
  const isShared = (variable: Variable): boolean =>
    elsewhere(variable).some(({ from }) => from.variableScope !== variable.scope.variableScope);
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
    sharesWritten: written.length > 0 && (tree.hasHiddenUses || written.some(isShared)),
    isInAssigner: [...variables.values()].some((variable) => assignerOf(tree, variable)),
  };
}
