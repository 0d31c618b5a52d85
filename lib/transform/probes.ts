// Lets the engine look into the functions that a marked loop may call. Such a function gets a first statement, its probe:
//
//   if (typeof x === 'symbol' && x.description === 'lanewise') return () => [gain, Math];
//
// Called with that symbol, it hands over its outside values, and does nothing else. Making the function costs no more
// than before, and V8 drops the test wherever it knows the argument to be a number.

import type { AnyNode, Function as FunctionNode } from 'acorn';
import type { Additions } from './additions';
import { makesExports } from './exports';
import { directivesOf } from './marks';
import { implicitNamesIn, outsideReferences } from './names';
import { obstacleIn } from './screen';
import { isFunction, nodesIn, type Tree } from './tree';
import { tagOf } from './variables';

export type AnyFunction = AnyNode & FunctionNode;

function lastNameOf(node: AnyNode | null | undefined): string[] {
  if (node?.type === 'MemberExpression') return node.computed ? [] : lastNameOf(node.property);
  return node?.type === 'Identifier' || node?.type === 'PrivateIdentifier' ? [node.name] : [];
}

/** What a call of the function would name. Build tools may have wrapped it in a call of their own. */
function namesOf(tree: Tree, node: AnyFunction): string[] {
  const [parent, outer] = tree.ancestorsOf(node);
  const { id, key, left } = (parent.type === 'CallExpression' ? outer : parent) as Partial<
    Record<'id' | 'key' | 'left', AnyNode>
  >;
  return [node.id, id, key, left].flatMap(lastNameOf);
}

/** The marked functions, and those that some of these parts name, directly or through each other. */
export function functionsFor(
  tree: Tree,
  parts: readonly AnyNode[],
  isMarked: (node: AnyNode) => boolean,
): AnyFunction[] {
  const all = tree.nodes.filter(isFunction);
  const [found, others] = [new Set(all.filter(isMarked)), new Map<string, AnyFunction[]>()];
  for (const node of all.filter((each) => !found.has(each)))
    for (const name of namesOf(tree, node)) others.set(name, [...(others.get(name) ?? []), node]);
  const searched = others.size > 0 ? [...parts, ...found] : [];
  for (const part of searched) {
    for (const name of nodesIn(part).flatMap(lastNameOf)) {
      for (const node of others.get(name) ?? []) if (!found.has(node)) searched.push(node);
      for (const node of others.get(name) ?? []) found.add(node);
      others.delete(name);
    }
  }
  return all.filter((node) => found.has(node) && !makesExports(tree, node));
}

function mayHaveProbe(tree: Tree, node: AnyFunction): boolean {
  const { kind = 'method' } = tree.parentOf(node) as { kind?: string };
  const isPlain = (param: AnyNode): boolean =>
    param.type === 'AssignmentPattern'
      ? param.left.type === 'Identifier' && nodesIn(param.right).every(({ type }) => type !== 'Identifier')
      : param.type === 'Identifier';
  const isCallable = !node.async && !node.generator && (kind === 'method' || kind === 'init');
  return (
    isCallable && node.params.every(isPlain) && !tree.ancestorsOf(node).some(({ type }) => type === 'WithStatement')
  );
}

/** The text of a function that gives its outside values, and then a `Share` for some. Undefined if it has none, or could never run on lanes. */
export function outsideListOf(tree: Tree, node: AnyFunction): string | undefined {
  if (obstacleIn(tree, [node.body], false)) return undefined;
  const references = outsideReferences(tree, node);
  const variables = new Map(references.map(({ identifier, resolved }) => [identifier.name, resolved]));
  const assigned = new Set(references.flatMap((each) => (each.isWrite() && !tree.hasHiddenUses ? each.resolved : [])));
  const shares = [...variables].flatMap(([name, variable], position) => {
    const [tag, setter] = [tagOf(tree, variable), assigned.has(variable) ? `, (${name}$) => ${name} = ${name}$` : ''];
    return tag === undefined ? [] : `[${position}, ${tag}${setter}]`;
  });
  const all = [...variables.keys(), ...implicitNamesIn(tree, [node]).map(([, source]) => source), ...shares];
  return all.length === 0 || variables.has('arguments') ? undefined : `() => [${all.join(', ')}]`;
}

/** Must come before anything else is put into the function. */
export function addProbe(tree: Tree, additions: Additions, prefix: string, node: AnyFunction): void {
  const list = mayHaveProbe(tree, node) && outsideListOf(tree, node);
  if (!list) return;
  const { params, body } = node;
  const directives = directivesOf(node);
  const first = params[0]?.type === 'AssignmentPattern' ? params[0].left : params[0];
  if (!first) {
    // With a default value, a parameter does not count in the function's length.
    const brackets = /\(\s*\)(?=\s*(=>[\s(]*)?$)/.exec(tree.code.slice(node.start, body.start));
    if (
      !brackets ||
      directives.some(({ directive }) => directive === 'use strict') ||
      tree.textOf(body).includes('arguments')
    )
      return;
    additions.insert(node.start + brackets.index + 1, `${prefix}p = 0`);
  }
  const param = first ? tree.textOf(first) : `${prefix}p`;
  const test = `typeof ${param} === 'symbol' && ${param}.description === 'lanewise'`;
  if (body.type === 'BlockStatement')
    additions.insert(
      directives.at(-1)?.end ?? body.start + 1,
      `${directives.length > 0 ? ';' : ''} if (${test}) return ${list};`,
    );
  // A bracket after `v++` would join it to the next line, so only a sequence gets one. That is within brackets already.
  else if (body.type === 'SequenceExpression') additions.wrap(body, `${test} ? ${list} : (`, ')');
  else additions.wrap(body, `${test} ? ${list} : `, '');
}
