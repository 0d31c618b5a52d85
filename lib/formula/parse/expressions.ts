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
import { GLOBALS } from '../operators';
import { coverageCounterOf, IF_BUILT, literalIn } from './build-tools';
import { closureOf, readItems, readNew } from './calls';
import { readChain } from './chains';
import { readCondition } from './conditions';
import { answerOfGuard, typeTestOf } from './guards';
import { applyOperator, combine } from './operators';
import { assignPart, literalOf, partOf, refuseUnlisted } from './parts';
import { bind, notDeclaredYet, readKey, readPlace } from './patterns';
import type { Reader } from './reader';
import { withoutParentheses } from './syntax';
import { DEPENDS_ON_MODE } from './terms';
import { AMBIGUOUS, UNSET, type Value } from './values';

const isBinary = (node: AnyNode): node is BinaryExpression | LogicalExpression =>
  node.type === 'BinaryExpression' || node.type === 'LogicalExpression';

function refuse({ terms }: Reader, node: AnyNode): never {
  return terms.refuse(node, 'this cannot be in a formula; use arithmetic, comparisons and Math on its arguments');
}

function isCounter({ place, terms }: Reader, node: AnyNode): boolean {
  const name = coverageCounterOf(node);
  return name !== undefined && !place.scope.find(name) && !terms.dialect.isMarked;
}

function readName(reader: Reader, name: string, node: AnyNode): Value {
  const { terms } = reader;
  const variable = reader.place.scope.find(name);
  const value = variable?.value;
  if (value === AMBIGUOUS) terms.refuse(node, DEPENDS_ON_MODE);
  if (value && value !== UNSET)
    return value.kind === 'reference' && variable.access === 'outside' ? reader.settled(value) : value;
  if (name === 'this' && value)
    terms.refuse(node, 'a function in a formula has no this; write an arrow function, and list what it reads in uses');
  // For ES5, Babel writes a default value so.
  if (name === 'arguments') terms.refuse(node, `a formula must name each of its parameters${IF_BUILT}`);
  if (value) terms.refuse(node, notDeclaredYet(name));
  if (terms.dialect.isMarked) refuse(reader, node);
  if (GLOBALS.includes(name)) return terms.builtin(name);
  return name === 'undefined' ? terms.undefined : refuseUnlisted(reader, name, node, name !== 'this');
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

/** `a + b + c` leans left in the tree, but is no nesting. */
function readBinaries(reader: Reader, last: BinaryExpression | LogicalExpression): Value {
  const links = [last];
  for (let node: AnyNode = last.left; isBinary(node) && !typeTestOf(node); node = node.left) links.push(node);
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
  const before = applyOperator(reader, 'unary +', [read()], node);
  const after = applyOperator(reader, node.operator[0], [before, reader.terms.constant(1)], node);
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
      return node.raw === 'null' ? terms.null : terms.literal(node.value, node);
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
    case 'MemberExpression':
    case 'CallExpression':
      return readChain(reader, node);
    case 'NewExpression':
      return readNew(reader, node);
    case 'UnaryExpression': {
      const operand = reader.read(node.argument);
      if (node.operator === 'typeof' && reader.grammar.typeOf)
        return { kind: 'string', text: reader.grammar.typeOf(operand, node) };
      return node.operator === 'void'
        ? terms.undefined
        : applyOperator(reader, `unary ${node.operator}`, [operand], node);
    }
    case 'BinaryExpression':
    case 'LogicalExpression': {
      const answer = answerOfGuard(node, reader.place.scope);
      return answer === undefined ? readBinaries(reader, node) : terms.constant(answer);
    }
    case 'ConditionalExpression': {
      const [a, b] = [node.consequent, node.alternate].map((way) => () => reader.read(way));
      terms.count(1);
      return reader.flow.branch(readCondition(reader, node.test), a, b, node);
    }
    case 'SequenceExpression':
      return node.expressions.map((expression) => reader.read(expression)).at(-1) as Value;
    case 'AssignmentExpression':
      return readAssignment(reader, node);
    case 'UpdateExpression':
      return isCounter(reader, node) ? terms.undefined : readUpdate(reader, node);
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
