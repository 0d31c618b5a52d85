// Gives a value to a name, to a part, or to the names of a pattern.

import type { AnyNode, Identifier, MemberExpression, ObjectPattern, Pattern } from 'acorn';
import type { Spot, Term } from '../formula';
import { GLOBALS } from '../operators';
import { literalIn } from './build-tools';
import { isNothing, withoutNothing } from './conditions';
import { keyOf } from './outside';
import { asOwner, assignPart, isSequence, itemsOf, literalOf, NEVER_WRITES, partOf, refuseUnlisted } from './parts';
import type { Reader } from './reader';
import { withoutParentheses } from './syntax';
import { DEPENDS_ON_MODE } from './terms';
import { type Key, NULL, someWay, UNSET, type Value } from './values';

export function namesIn(pattern: Pattern | null): Identifier[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) =>
        namesIn(property.type === 'Property' ? property.value : property),
      );
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    default:
      return pattern?.type === 'RestElement' ? namesIn(pattern.argument) : [];
  }
}

export function keyFor(term: Term): Key {
  const isPlain = term.kind === 'constant' && Number.isSafeInteger(term.value) && (term.value as number) >= 0;
  return isPlain ? Math.abs(term.value as number) : term;
}

export function readKey(reader: Reader, node: AnyNode, isComputed: boolean): Key {
  const literal = isComputed || node.type === 'Literal' ? literalIn(node) : keyOf(node);
  if (typeof literal === 'string' || typeof literal === 'bigint') return `${literal}`;
  if (typeof literal === 'number') return keyFor(reader.terms.exactly(literal));
  const value = reader.read(node);
  if (value.kind === 'string') return value.text;
  return value === NULL ? 'null' : keyFor(reader.terms.termOf(value, node));
}

/** The name that an expression such as `(0, tools.helper)` starts from, if the formula does not know it. */
export function unknownNameIn(reader: Reader, given: AnyNode): string | undefined {
  const node = withoutParentheses(given);
  if (node.type === 'SequenceExpression') return unknownNameIn(reader, node.expressions.at(-1) as AnyNode);
  if (node.type === 'MemberExpression') return unknownNameIn(reader, node.object);
  const name = node.type === 'Identifier' ? node.name : node.type === 'ThisExpression' ? 'this' : 'undefined';
  // A marked loop is refused at such a name, whoever wrote it.
  const isKnown = reader.terms.dialect.isMarked || reader.place.scope.find(name) || GLOBALS.includes(name);
  return name === 'undefined' || isKnown ? undefined : name;
}

/** What a member is read from. */
export function readOwner(reader: Reader, { object, computed, property }: MemberExpression): Value {
  const name = unknownNameIn(reader, object);
  if (!name) return reader.read(object);
  const isField = object.type === 'ThisExpression' && !computed;
  return refuseUnlisted(reader, isField ? `this.${keyOf(property)}` : name, object);
}

/** The key of a member of `owner`. */
export function readKeyOf(reader: Reader, owner: Value, { property, computed }: MemberExpression): Key {
  if (property.type === 'PrivateIdentifier' && owner.kind !== 'namespace' && owner.kind !== 'live')
    reader.terms.refuse(
      property,
      `only its class can read #${property.name}; list the field itself in uses, as in this.#${property.name}`,
    );
  return readKey(reader, property, computed);
}

/** The owner and the key of a member that is assigned. */
export function readPlace(reader: Reader, node: MemberExpression): [Value, Key] {
  if (unknownNameIn(reader, node)) reader.terms.refuse(node, NEVER_WRITES);
  const owner = reader.read(node.object);
  return [owner, readKeyOf(reader, owner, node)];
}

/** Notes that an array pattern reads `value`. */
export function takeApart(reader: Reader, value: Value, at: Spot): Value {
  const { terms } = reader;
  if (!isSequence(reader, value))
    terms.refuse(
      at,
      'an array pattern takes an array, a table or an argument; read the properties of an object by name',
    );
  if (value.kind === 'reference') reader.outside.noteOwner(asOwner(value));
  if (value.kind === 'reference' && !terms.mayBeTable(value)) {
    terms.sources[terms.sourceOf(asOwner(value), 'components', at)].hasArrayPattern = true;
    reader.subscripted.add(value.parameter);
  }
  return value;
}

function assignName(reader: Reader, node: Identifier, value: Value, isDeclaration: boolean): void {
  const { terms } = reader;
  const variable = reader.place.scope.find(node.name);
  if (!variable || variable.access === 'outside')
    return void terms.refuse(
      node,
      `\`${node.name}\` is a variable from outside the formula, which cannot change; return the value`,
    );
  if (variable.access === 'ambiguous') terms.refuse(node, DEPENDS_ON_MODE);
  if (variable.value === UNSET && !isDeclaration) terms.refuse(node, notDeclaredYet(node.name));
  if (variable.access === 'constant' && !isDeclaration)
    terms.refuse(node, `\`${node.name}\` is a constant; declare it with let`);
  reader.write(variable, value);
}

export const notDeclaredYet = (name: string): string =>
  `\`${name}\` has no value on some path to here; declare it first`;
export const NO_REST = 'a rest pattern has no fixed size; name each part';

/** Gives each pattern the item of `value` in its place. */
export function bindItems(
  reader: Reader,
  patterns: readonly (Pattern | null)[],
  value: Value,
  isDeclaration: boolean,
): void {
  for (const [i, pattern] of patterns.entries()) {
    if (pattern?.type === 'RestElement') {
      const readRest = (): Value => {
        const rest = itemsOf(reader, value, pattern)?.slice(i) ?? reader.terms.refuse(pattern, NO_REST);
        return literalOf(reader, 'array', rest.entries(), pattern);
      };
      binderOf(reader, pattern.argument, isDeclaration)(readRest());
    } else if (pattern) {
      binderOf(reader, pattern, isDeclaration)(partOf(reader, value, i, pattern));
    }
  }
}

function bindProperties(reader: Reader, pattern: ObjectPattern, value: Value, isDeclaration: boolean): void {
  const { terms } = reader;
  if (someWay(value, (way) => way === NULL || way === terms.undefined))
    terms.refuse(pattern, 'this takes null or undefined apart; give the pattern a default value, as in { gain } = {}');
  for (const property of pattern.properties) {
    if (property.type === 'RestElement') return void terms.refuse(property, NO_REST);
    const key = readKey(reader, property.key, property.computed);
    reader.nested(() => binderOf(reader, property.value, isDeclaration)(partOf(reader, value, key, property)));
  }
}

/** A function that gives `given` a value. As in JavaScript, a member's subscript is read now: before that value, or a default. */
function binderOf(reader: Reader, given: Pattern, isDeclaration: boolean): (value: Value) => void {
  const pattern = withoutParentheses(given) as Pattern;
  switch (pattern.type) {
    case 'Identifier':
      return (value) => assignName(reader, pattern, value, isDeclaration);
    case 'MemberExpression': {
      const [owner, key] = readPlace(reader, pattern);
      return (value) => assignPart(reader, owner, key, value, pattern);
    }
    case 'AssignmentPattern': {
      const [bindLeft, readDefault] = [binderOf(reader, pattern.left, isDeclaration), () => reader.read(pattern.right)];
      return (value) => {
        const isMissing = isNothing(reader, value, 'undefined', pattern);
        bindLeft(reader.flow.branch(isMissing, readDefault, () => withoutNothing(reader, value, 'undefined'), pattern));
      };
    }
    case 'ArrayPattern':
      return (value) =>
        reader.nested(() => bindItems(reader, pattern.elements, takeApart(reader, value, pattern), isDeclaration));
    case 'ObjectPattern':
      return (value) => bindProperties(reader, pattern, value, isDeclaration);
    default:
      return reader.terms.refuse(pattern, NO_REST);
  }
}

/** The names of `pattern` are declared. */
export function bind(reader: Reader, pattern: Pattern, value: Value, isDeclaration: boolean): void {
  binderOf(reader, pattern, isDeclaration)(value);
}
