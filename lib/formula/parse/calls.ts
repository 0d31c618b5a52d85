// Calls: of `Math` and its kin, which become operations, and of a user's functions, which are inlined.

import type { AnyNode, CallExpression, Function as FunctionNode, NewExpression, SpreadElement } from 'acorn';
import type { Spot } from '../formula';
import { FUNCTIONS, makesBigint } from '../operators';
import { helperNamed, IF_BUILT, isNameHelper, literalIn } from './build-tools';
import { asOperand } from './conditions';
import { fill, makeArray, makesArray } from './constructors';
import { itemsOf, literalOf, namespaceHintOf } from './parts';
import { bindItems, namesIn, takeApart, unknownNameIn } from './patterns';
import type { Call, Reader } from './reader';
import { aliasParameters, scopeOfBody } from './scopes';
import { withoutParentheses } from './syntax';
import { DEPENDS_ON_MODE, LOST_IN_LOOP } from './terms';
import { type Closure, Scope, UNSET, type Value } from './values';

export function closureOf({ place, terms }: Reader, node: FunctionNode): Closure {
  if (node.async || node.generator) terms.refuse(node, 'a function must return its value at once; remove async or *');
  return { kind: 'function', node, scope: place.scope };
}

function readBody(reader: Reader, { caller, node, result }: Call): void {
  const [{ terms, flow }, { body }] = [reader, node];
  const isBlock = body.type === 'BlockStatement';
  if (isBlock) reader.at({ scope: scopeOfBody(reader, node) }, () => reader.run(body));
  if (flow.isDead) return;
  if (isBlock && !caller && !terms.dialect.isMarked)
    terms.refuse({ ...body, start: body.end - 1 }, 'a path to here returns nothing; return a value on every path');
  reader.journal.assign(result, isBlock ? terms.undefined : reader.read(body));
}

/** Only a marked loop's own objects can be a function's `this`. */
export function inline(reader: Reader, closure: Closure, args: readonly Value[], at: Spot, self?: Value): Value {
  const { node } = closure;
  const caller = reader.place.call;
  // A function may come back to itself through another that it is given, as `twice(twice)` does, and still end.
  const functions = [closure, ...args.filter(({ kind }) => kind === 'function')];
  for (let outer = caller; outer; outer = outer.caller)
    if (outer.functions.every((each, i) => each === functions[i]))
      reader.terms.refuse(at, 'a formula has no recursion; write a loop');

  const own = { caller, node, functions, result: reader.journal.create(node, 'writable') };
  const given = literalOf(reader, 'array', args.entries(), node);
  const named = new Scope(closure.scope);
  if (node.id && node.type === 'FunctionExpression')
    named.variables.set(node.id.name, { value: closure, access: 'constant', origin: node });
  return reader.at({ scope: new Scope(named), call: own }, () => {
    for (const name of node.params.flatMap(namesIn)) reader.declare(name.name, name, 'writable');
    if (node.type !== 'ArrowFunctionExpression') {
      reader.declare('this', 'this', 'constant', self?.kind === 'live' ? self : UNSET);
      reader.declare('arguments', 'arguments', 'constant', caller || reader.terms.dialect.isMarked ? given : UNSET);
    }
    const read = (): void => {
      bindItems(reader, node.params, given, true);
      if (node.type !== 'ArrowFunctionExpression') aliasParameters(reader, node, given);
      readBody(reader, own);
    };
    reader.flow.within(['return'], read, node);
    return own.result.value;
  });
}

export function readItems(reader: Reader, nodes: readonly (AnyNode | SpreadElement | null)[]): Value[] {
  return nodes.flatMap((node) => {
    if (node?.type !== 'SpreadElement') return node ? reader.read(node) : reader.terms.undefined;
    const problem = 'this cannot be in a formula; only an array literal can be spread';
    return itemsOf(reader, reader.read(node.argument), node) ?? reader.terms.refuse(node, problem);
  });
}

const NO_SUCH_CLASS = 'in a formula, new makes only arrays; write an object literal';
const NO_SUCH_FUNCTION = 'this function cannot be called in a formula; write out what it computes';
const problemWithCalling = (name: string): string =>
  /^(Number\.)?parseInt$/.test(name)
    ? 'a formula has no strings to parse; to drop a fraction, call Math.trunc'
    : NO_SUCH_FUNCTION;

/** Whether the runtime defines this name. Those that a program assigns to `globalThis` are enumerable. */
const isOfRuntime = (name: string): boolean => Object.getOwnPropertyDescriptor(globalThis, name)?.enumerable === false;

/** A call that starts from `root`, which the formula does not know. Only a build tool may have written that. */
export function readUnknownCall(reader: Reader, node: CallExpression, root: string): Value {
  const { terms, place } = reader;
  const [{ callee }, [first]] = [node, node.arguments];
  const name = ((callee as Spot).sourceFile ?? terms.text).slice(callee.start, callee.end);
  const helper = node.arguments.length === 2 && helperNamed(name);
  if (helper === 'power') return call(reader, { kind: 'builtin', name: 'Math.pow' }, node);
  if (helper === 'array pattern') return takeApart(reader, reader.read(first), node);
  const named = isNameHelper(node) && reader.read(first);
  if (named && named.kind === 'function') return named;
  if (root === 'console')
    terms.refuse(callee, 'a formula is never run as JavaScript, so it cannot print; remove this call');
  if (isOfRuntime(root)) terms.refuse(callee, problemWithCalling(name));
  const remedy = place.scope.isOfHelper
    ? 'give the function that calls it its own list, with helper(fn, { uses })'
    : 'list it in the option uses';
  const problem = `this function cannot be called in a formula that does not know it; ${remedy}`;
  return terms.refuse(callee, problem + namespaceHintOf(reader) + IF_BUILT);
}

/** For targets before ES2020, esbuild writes `5n` as `BigInt("5")`. */
function readBigint({ terms }: Reader, text: string, node: CallExpression): Value {
  try {
    return terms.constant(BigInt(text));
  } catch {
    return terms.refuse(node, "this string is no integer; write one, as in BigInt('12')");
  }
}

export function apply(
  reader: Reader,
  given: Value,
  args: readonly Value[],
  node: CallExpression | NewExpression,
  self?: Value,
): Value {
  const { terms, outside } = reader;
  const resolved = (value: Value): Value => (value.kind === 'reference' && outside.functionOf(value, node)) || value;
  const callee = resolved(given);
  if (callee.kind === 'function' && node.type === 'CallExpression')
    return inline(reader, callee, args.map(resolved), node, self);
  if (callee.kind === 'live') return callee.call(self, args, node);
  if (callee.kind === 'choice') {
    const [a, b] = callee.ways.map((way) => () => reader.nested(() => apply(reader, way, args, node, self)));
    return reader.flow.branch(callee.condition, a, b, node);
  }
  if (callee.kind === 'ambiguous') terms.refuse(node.callee, DEPENDS_ON_MODE);
  if (callee.kind === 'lost') terms.refuse(node.callee, LOST_IN_LOOP);
  const name = callee.kind === 'builtin' ? callee.name : '';
  if (makesArray(name)) return makeArray(reader, name, args, node);
  if (node.type === 'NewExpression') return terms.refuse(node, NO_SUCH_CLASS);
  if (name === 'fill') return fill(reader, self, args, node);
  const { arity } = FUNCTIONS.get(name) ?? terms.refuse(node.callee, problemWithCalling(name));
  if (arity !== Infinity && args.length !== arity)
    terms.refuse(
      node,
      `${name} takes ${arity === 1 ? 'one argument' : 'two arguments'}, but it is given ${args.length}`,
    );
  // `Number.isNaN` and its kin convert nothing.
  return reader.apply(
    name,
    name.startsWith('Number.') || makesBigint(name) ? args : args.map((arg) => asOperand(reader, arg)),
    node,
  );
}

export function readNew(reader: Reader, node: NewExpression): Value {
  if (unknownNameIn(reader, node.callee)) reader.terms.refuse(node, NO_SUCH_CLASS);
  return apply(reader, reader.read(node.callee), readItems(reader, node.arguments), node);
}

/** Reads the arguments of `node`, and passes them to `callee`. */
export function call(reader: Reader, callee: Value, node: CallExpression, self?: Value): Value {
  const { terms } = reader;
  const text =
    callee.kind === 'builtin' &&
    callee.name === 'BigInt' &&
    node.arguments.length === 1 &&
    literalIn(node.arguments[0]);
  if (typeof text === 'string') return readBigint(reader, text, node);
  const [args, { mayBeBuilt }] = [readItems(reader, node.arguments), terms];
  terms.mayBeBuilt ||= withoutParentheses(node.callee).type.endsWith('FunctionExpression');
  try {
    return apply(reader, callee, args, node, self);
  } finally {
    terms.mayBeBuilt = mayBeBuilt;
  }
}
