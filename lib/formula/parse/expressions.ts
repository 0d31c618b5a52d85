// Reads expressions into values.

import type {
  AnyNode,
  AssignmentExpression,
  BinaryExpression,
  LogicalExpression,
  ObjectExpression,
  Pattern,
  UpdateExpression,
} from 'acorn';
import type { Spot, Term } from '../formula';
import { GLOBALS, OPERATORS } from '../operators';
import { coverageCounterOf, literalIn, NO_DEFAULTS } from './build-tools';
import { closureOf, readCall, readItems } from './calls';
import { assignPart, literalOf, partOf, refuseUnlisted, throughChoices } from './parts';
import { bind, isOwnArgument, isUndefined, readKey, readPlace } from './patterns';
import type { Reader } from './reader';
import { withoutParentheses } from './syntax';
import { isLiteral, isTerm, NULL, type Reference, UNSET, type Value } from './values';

const NO_NULLS = 'a formula never sees a null, since that makes its result null; call fillNull first';

const isChain = (node: AnyNode): node is BinaryExpression | LogicalExpression =>
  node.type === 'BinaryExpression' || node.type === 'LogicalExpression';

function refuse({ terms }: Reader, node: AnyNode): never {
  return terms.refuse(node, 'this cannot be in a formula; use arithmetic, comparisons and Math on its arguments');
}

function isCounter({ place }: Reader, node: AnyNode): boolean {
  const name = coverageCounterOf(node);
  return name !== undefined && !place.scope.find(name);
}

function readName(reader: Reader, name: string, node: AnyNode): Value {
  const { terms } = reader;
  const value = reader.place.scope.find(name)?.value;
  if (value && value !== UNSET) return value;
  if (name === 'this') refuse(reader, node);
  if (name === 'arguments') terms.refuse(node, NO_DEFAULTS);
  if (value) terms.refuse(node, `\`${name}\` has no value on some path to here; declare it first`);
  if (GLOBALS.includes(name)) return terms.builtin(name);
  return name === 'undefined' ? terms.undefined : refuseUnlisted(reader, name, node);
}

function readObject(reader: Reader, node: ObjectExpression): Value {
  const entries = node.properties.map((property): [string | number, Value] => {
    if (property.type !== 'Property' || property.kind !== 'init') return refuse(reader, property);
    const key = readKey(reader, property.key, property.computed);
    if (typeof key === 'object' || key === '__proto__') return refuse(reader, property.key);
    return [key, reader.read(property.value)];
  });
  return literalOf(reader, 'object', entries, node);
}

/** For ES5, a default value becomes a test of the parameter, or of the part that a pattern takes from it. */
function mayBeDefault(
  { place, terms }: Reader,
  { parameter, keys }: Reference,
  { left, right }: BinaryExpression,
): boolean {
  const pattern = place.call?.node.params[parameter];
  const isNamed = [left, right].some(
    (side) => side.type === 'Identifier' && place.scope.find(side.name)?.origin === pattern,
  );
  return !terms.dialect.isIndexed && (isNamed || keys.length > 0);
}

/** A comparison with null or undefined, if it is one. */
function compareWithNothing(reader: Reader, operator: string, args: readonly Value[], at: Spot): Value | undefined {
  const { terms } = reader;
  const side = args.findIndex((arg) => arg === NULL || arg === terms.undefined);
  if (side < 0) return undefined;
  const [other, isStrict] = [args[1 - side], operator.length === 3];
  if (isOwnArgument(reader, other)) {
    if (terms.dialect.allowsStrings && args[side] === NULL) terms.refuse(at, NO_NULLS);
    if (isStrict && args[side] !== NULL && mayBeDefault(reader, other as Reference, at as BinaryExpression))
      terms.refuse(at, `nothing is undefined here, and ${NO_DEFAULTS}`);
  }
  const isNull = (way: Value): Value => terms.constant(way === NULL);
  const holds =
    isStrict && args[side] === NULL
      ? (throughChoices(reader, other, isNull) as Term)
      : isUndefined(reader, other, !isStrict, at);
  return operator[0] === '!' ? terms.not(holds, at) : holds;
}

function apply(reader: Reader, operator: string, args: Value[], at: Spot): Value {
  const { terms } = reader;
  const compared = /^[=!]=/.test(operator) && compareWithNothing(reader, operator, args, at);
  if (compared) return compared;
  if (OPERATORS.has(operator)) return terms.operation(operator, args, at);
  const name = operator.replace('unary ', '');
  return terms.refuse(at, `\`${name}\` cannot be in a formula; its values are all numbers and booleans`);
}

/** The right side of `&&`, `||` and `??` is read only where it is reached. */
function combine(reader: Reader, operator: string, left: Value, readRight: () => Value, at: Spot): Value {
  const { terms, flow } = reader;
  if (operator === '??') {
    if (terms.dialect.allowsStrings && isOwnArgument(reader, left)) terms.refuse(at, NO_NULLS);
    terms.count(1);
    const entry = left.kind === 'reference' && left.index !== undefined ? terms.termOf(left, at) : left;
    return flow.branch(isUndefined(reader, entry, true, at), readRight, () => entry, at);
  }
  if (operator !== '&&' && operator !== '||') return apply(reader, operator, [left, readRight()], at);
  if (isLiteral(left) || left.kind === 'function') return operator === '&&' ? readRight() : left;
  const test = terms.termOf(left, at);
  const goesOn = operator === '&&' ? test : terms.not(test, at);
  const right = flow.branch(goesOn, readRight, () => UNSET, at);
  if (terms.truthOf(goesOn) !== undefined) return right === UNSET ? test : right;
  if (isTerm(right) || (right.kind === 'reference' && !terms.mayBeTable(right)))
    return terms.operation(operator, [test, right], at);
  return terms.choose(goesOn, right, test, at);
}

/** `a + b + c` leans left in the tree, but is no nesting. */
function readChain(reader: Reader, last: BinaryExpression | LogicalExpression): Value {
  const links = [last];
  for (let node: AnyNode = last.left; isChain(node); node = node.left) links.push(node);
  const first = reader.read((links.at(-1) as BinaryExpression).left);
  return links.reduceRight(
    (left, link) => combine(reader, link.operator, left, () => reader.read(link.right), link),
    first,
  );
}

/** How to read and write what an assignment names. Its subscript is read once, and first. */
function readTarget(reader: Reader, given: AnyNode): [read: () => Value, write: (value: Value) => void] {
  const node = withoutParentheses(given);
  if (node.type !== 'MemberExpression')
    return [() => reader.read(node), (value) => bind(reader, node as Pattern, value, false)];
  const [owner, key] = readPlace(reader, node);
  return [() => partOf(reader, owner, key, node), (value) => assignPart(reader, owner, key, value, node)];
}

function readAssignment(reader: Reader, node: AssignmentExpression): Value {
  const [operator, [read, write]] = [node.operator.slice(0, -1), readTarget(reader, node.left)];
  const readRight = (): Value => reader.read(node.right);
  const value = operator === '' ? readRight() : combine(reader, operator, read(), readRight, node);
  write(value);
  return value;
}

function readUpdate(reader: Reader, node: UpdateExpression): Value {
  const [read, write] = readTarget(reader, node.argument);
  const before = apply(reader, 'unary +', [read()], node);
  const after = apply(reader, node.operator[0], [before, reader.terms.constant(1)], node);
  write(after);
  return node.prefix ? after : before;
}

function readInner(reader: Reader, node: AnyNode): Value {
  const { terms } = reader;
  switch (node.type) {
    case 'ParenthesizedExpression':
      return reader.read(node);
    case 'ChainExpression':
      return readInner(reader, node.expression);
    case 'Literal':
      return node.raw === 'null' ? NULL : terms.literal(node.value, node);
    case 'TemplateLiteral':
      return node.expressions.length === 0 ? terms.literal(literalIn(node), node) : refuse(reader, node);
    case 'Identifier':
      return readName(reader, node.name, node);
    case 'ThisExpression':
      return readName(reader, 'this', node);
    case 'ArrayExpression':
      return literalOf(reader, 'array', readItems(reader, node.elements).entries(), node);
    case 'ObjectExpression':
      return readObject(reader, node);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return closureOf(reader, node);
    case 'MemberExpression': {
      const [owner, key] = readPlace(reader, node);
      return node.optional && owner === terms.undefined ? owner : partOf(reader, owner, key, node);
    }
    case 'UnaryExpression': {
      const operand = reader.read(node.argument);
      return node.operator === 'void' ? terms.undefined : apply(reader, `unary ${node.operator}`, [operand], node);
    }
    case 'BinaryExpression':
    case 'LogicalExpression':
      return readChain(reader, node);
    case 'ConditionalExpression': {
      const [a, b] = [node.consequent, node.alternate].map((way) => () => reader.read(way));
      terms.count(1);
      return reader.flow.branch(reader.readTerm(node.test), a, b, node);
    }
    case 'SequenceExpression':
      return node.expressions.map((expression) => reader.read(expression)).at(-1) as Value;
    case 'AssignmentExpression':
      return readAssignment(reader, node);
    case 'UpdateExpression':
      return isCounter(reader, node) ? terms.undefined : readUpdate(reader, node);
    case 'CallExpression':
      return readCall(reader, node);
    default:
      return refuse(reader, node);
  }
}

export function readExpression(reader: Reader, node: AnyNode): Value {
  // A pair of parentheses or a coverage counter around an operation adds no level to it.
  const inner = node.type === 'ParenthesizedExpression' ? node.expression : node;
  if (inner.type === 'SequenceExpression' && inner.expressions.length === 2 && isCounter(reader, inner.expressions[0]))
    return reader.read(inner.expressions[1]);
  return reader.nested(() => readInner(reader, inner));
}
