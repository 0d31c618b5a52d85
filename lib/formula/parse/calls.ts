// Calls: of `Math` and its kin, which become operations, and of a user's functions, which are inlined.

import type { AnyNode, CallExpression, Function as FunctionNode, SpreadElement } from 'acorn';
import type { Spot } from '../formula';
import { FUNCTIONS, GLOBALS } from '../operators';
import { helperNamed, IF_BUILT, literalIn } from './build-tools';
import { itemsOf, literalOf } from './parts';
import { bindItems, namesIn, takeApart } from './patterns';
import type { Call, Reader } from './reader';
import { withoutParentheses } from './syntax';
import { type Closure, Scope, UNSET, type Value } from './values';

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

/** A `var` belongs to the whole function, wherever it stands. */
function hoist(reader: Reader, body: AnyNode): void {
  const pending = [body];
  for (const node of pending) {
    for (const inner of statementsIn(node)) pending.push(inner);
    if (node.type !== 'VariableDeclaration' || node.kind !== 'var') continue;
    for (const name of node.declarations.flatMap(({ id }) => namesIn(id)))
      reader.declare(name.name, name, 'writable', reader.terms.undefined);
  }
}

export function closureOf({ place, terms }: Reader, node: FunctionNode): Closure {
  if (node.async || node.generator) terms.refuse(node, 'a function must return its value at once; remove async or *');
  return { kind: 'function', node, scope: place.scope };
}

function readBody(reader: Reader, { caller, node: { body }, result }: Call): void {
  const { terms, flow } = reader;
  const isBlock = body.type === 'BlockStatement';
  if (isBlock) {
    hoist(reader, body);
    reader.run(body);
  }
  if (flow.isDead) return;
  if (isBlock && !caller)
    terms.refuse({ ...body, start: body.end - 1 }, 'a path to here returns nothing; return a value on every path');
  reader.journal.assign(result, isBlock ? terms.undefined : reader.read(body));
}

export function inline(reader: Reader, closure: Closure, args: readonly Value[], at: Spot): Value {
  const { node } = closure;
  const caller = reader.place.call;
  // A function may come back to itself through another that it is given, as `twice(twice)` does, and still end.
  const functions = [closure, ...args.filter(({ kind }) => kind === 'function')];
  for (let outer = caller; outer; outer = outer.caller)
    if (outer.functions.every((each, i) => each === functions[i]))
      reader.terms.refuse(at, 'a formula has no recursion; write a loop');

  const call = { caller, node, functions, result: reader.journal.create(node, 'writable') };
  const given = literalOf(reader, 'array', args.entries(), node);
  const own = new Scope(closure.scope);
  if (node.id && node.type === 'FunctionExpression')
    own.variables.set(node.id.name, { value: closure, access: 'constant', origin: node });
  return reader.at({ scope: new Scope(own), call }, () => {
    for (const name of node.params.flatMap(namesIn)) reader.declare(name.name, name, 'writable');
    if (node.type !== 'ArrowFunctionExpression') {
      reader.declare('this', 'this', 'constant');
      reader.declare('arguments', 'arguments', 'constant', caller ? given : UNSET);
    }
    const read = (): void => {
      bindItems(reader, node.params, given, true);
      readBody(reader, call);
    };
    reader.flow.within(['return'], read, node);
    return call.result.value;
  });
}

export function readItems(reader: Reader, nodes: readonly (AnyNode | SpreadElement | null)[]): Value[] {
  return nodes.flatMap((node) => {
    if (node?.type !== 'SpreadElement') return node ? reader.read(node) : reader.terms.undefined;
    const problem = 'this cannot be in a formula; only an array literal can be spread';
    return itemsOf(reader, reader.read(node.argument), node) ?? reader.terms.refuse(node, problem);
  });
}

/** Whether a callee such as `(0, tools.helper)` starts from a name that the formula does not know. */
function isUnknown(reader: Reader, callee: AnyNode): boolean {
  const node = withoutParentheses(callee);
  if (node.type === 'SequenceExpression') return isUnknown(reader, node.expressions.at(-1) as AnyNode);
  if (node.type === 'MemberExpression') return isUnknown(reader, node.object);
  return node.type === 'Identifier' && !reader.place.scope.find(node.name) && !GLOBALS.includes(node.name);
}

/** A call of an unknown function, which only a build tool may have written. */
function readUnknown(reader: Reader, node: CallExpression): Value {
  const { terms, place } = reader;
  const [{ callee }, [first, second]] = [node, node.arguments];
  const name = ((callee as Spot).sourceFile ?? terms.text).slice(callee.start, callee.end);
  const helper = node.arguments.length === 2 && helperNamed(name);
  if (helper === 'power') return terms.operation('Math.pow', readItems(reader, node.arguments), node);
  if (helper === 'array pattern') return takeApart(reader, reader.read(first), node);
  // With keepNames, esbuild passes each function and its name to a helper.
  const named = node.arguments.length === 2 && typeof literalIn(second) === 'string' && reader.read(first);
  if (named && named.kind === 'function') return named;
  const remedy = place.scope.isOfHelper
    ? 'give the function that calls it its own list, with helper(fn, { uses })'
    : 'list it in the option uses';
  return terms.refuse(
    callee,
    `this function cannot be called in a formula that does not know it; ${remedy}${IF_BUILT}`,
  );
}

/** For targets before ES2020, esbuild writes `5n` as `BigInt("5")`. */
function readBigint({ terms }: Reader, node: CallExpression): Value {
  const given = node.arguments.length === 1 ? literalIn(node.arguments[0]) : undefined;
  try {
    return terms.constant(BigInt(given as string));
  } catch {
    return terms.refuse(node, "BigInt takes one literal here, as in BigInt('12'); use a 64-bit type to store a number");
  }
}

function apply(reader: Reader, given: Value, args: readonly Value[], node: CallExpression): Value {
  const { terms, outside } = reader;
  const resolved = (value: Value): Value => (value.kind === 'reference' && outside.functionOf(value)) || value;
  const callee = resolved(given);
  if (callee.kind === 'function') return inline(reader, callee, args.map(resolved), node);
  if (callee.kind === 'choice') {
    const [a, b] = callee.ways.map((way) => () => reader.nested(() => apply(reader, way, args, node)));
    return reader.flow.branch(callee.condition, a, b, node);
  }
  const name = callee.kind === 'builtin' ? callee.name : '';
  const { arity } =
    FUNCTIONS.get(name) ??
    terms.refuse(node.callee, 'this function cannot be called in a formula; write out what it computes');
  if (arity !== Infinity && args.length !== arity)
    terms.refuse(
      node,
      `${name} takes ${arity === 1 ? 'one argument' : 'two arguments'}, but it is given ${args.length}`,
    );
  return terms.operation(name, args, node);
}

export function readCall(reader: Reader, node: CallExpression): Value {
  const { terms } = reader;
  if (isUnknown(reader, node.callee)) return readUnknown(reader, node);
  const callee = reader.read(node.callee);
  if (callee.kind === 'builtin' && callee.name === 'BigInt') return readBigint(reader, node);
  const [args, { mayBeBuilt }] = [readItems(reader, node.arguments), terms];
  terms.mayBeBuilt ||= withoutParentheses(node.callee).type.endsWith('FunctionExpression');
  try {
    return apply(reader, callee, args, node);
  } finally {
    terms.mayBeBuilt = mayBeBuilt;
  }
}
