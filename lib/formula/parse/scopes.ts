// The variables that belong to a whole function: its parameters, `arguments`, and what is hoisted.

import type { AnyNode, BlockStatement, Function as FunctionNode, Identifier } from 'acorn';
import type { Spot } from '../formula';
import { namesIn } from './patterns';
import type { Reader } from './reader';
import { DEPENDS_ON_MODE } from './terms';
import { AMBIGUOUS, type Literal, Scope } from './values';

/** The statements right within `node`. */
function statementsIn(node: AnyNode): AnyNode[] {
  const { body, consequent, alternate, cases, init, left } = node as unknown as Record<
    string,
    AnyNode | AnyNode[] | undefined
  >;
  return /Statement$|^SwitchCase$/.test(node.type)
    ? [body, consequent, alternate, cases, init, left].flatMap((each) => each ?? [])
    : [];
}

const declaredBy = (node: AnyNode): Identifier[] =>
  node.type === 'VariableDeclaration' ? node.declarations.flatMap(({ id }) => namesIn(id)) : [];
const isVar = (node: AnyNode): boolean => node.type === 'VariableDeclaration' && node.kind === 'var';
/** The names that `node` declares for its block alone. */
export const lexicalNamesOf = (node: AnyNode): Identifier[] => (isVar(node) ? [] : declaredBy(node));
const functionNameOf = (node: AnyNode): Identifier[] =>
  node.type === 'FunctionDeclaration' && node.id ? [node.id] : [];
const hasPlainParameters = ({ params }: FunctionNode): boolean => params.every(({ type }) => type === 'Identifier');

/** Ties each parameter to its entry of `given`, which is `arguments`. */
export function aliasParameters({ place }: Reader, node: FunctionNode, given: Literal): void {
  const text = ((node as Spot).sourceFile as string).slice(node.start, node.end);
  if (!hasPlainParameters(node) || !text.includes('arguments')) return;
  for (const [i, { name }] of (node.params as Identifier[]).entries()) {
    const [parameter, entry] = [place.scope.find(name), given.parts.get(`${i}`)];
    if (parameter && entry) [parameter.alias, entry.alias] = [entry, parameter];
  }
}

/**
 * The scope of a function's body, once its parameters are bound. A `var` belongs to it wherever that stands. So does a
 * function in a block, but only in sloppy mode.
 */
export function scopeOfBody(reader: Reader, node: FunctionNode): Scope {
  const [parameters, body] = [reader.place.scope, node.body as BlockStatement];
  const statements: AnyNode[] = [body];
  for (const outer of statements) for (const inner of statementsIn(outer)) statements.push(inner);
  // A default value may make a function, which must not see the body's variables.
  const scope = hasPlainParameters(node) ? parameters : new Scope(parameters);
  const isTaken = new Set([
    ...parameters.variables.keys(),
    ...body.body.flatMap(lexicalNamesOf).map(({ name }) => name),
  ]);
  const vars = statements.filter(isVar).flatMap(declaredBy);
  const functions = body.body.flatMap(functionNameOf);
  const hoisted = new Set([...vars, ...functions].map(({ name }) => name));
  const inBlocks = statements.slice(1 + body.body.length).flatMap(functionNameOf);

  return reader.at({ scope }, () => {
    for (const id of vars)
      reader.declare(id.name, id, 'writable', parameters.variables.get(id.name)?.value ?? reader.terms.undefined);
    for (const id of inBlocks.filter(({ name }) => !isTaken.has(name))) {
      if (hoisted.has(id.name)) reader.terms.refuse(id, DEPENDS_ON_MODE);
      reader.declare(id.name, id, 'ambiguous', AMBIGUOUS);
    }
    return scope;
  });
}
