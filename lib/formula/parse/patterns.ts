// Gives a value to a name, to a part, or to the names of a pattern.

import type { AnyNode, Identifier, MemberExpression, Pattern } from 'acorn';
import { OUTSIDE, type Spot, type Term } from '../formula';
import { literalIn, NO_DEFAULTS } from './build-tools';
import { keyOf } from './outside';
import { asOwner, assignPart, itemsOf, type Key, literalOf, partOf, throughChoices } from './parts';
import type { Reader } from './reader';
import { withoutParentheses } from './syntax';
import { isTerm, NULL, type Value } from './values';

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
  const value = isComputed || node.type === 'Literal' ? literalIn(node) : keyOf(node);
  if (value === undefined) return keyFor(reader.readTerm(node));
  if (typeof value === 'bigint') return `${value}`;
  return typeof value === 'string' ? value : keyFor(reader.terms.exactly(value as number));
}

/** The owner and the key of a member. */
export const readPlace = (reader: Reader, node: MemberExpression): [Value, Key] => [
  reader.read(node.object),
  readKey(reader, node.property, node.computed),
];

/** Whether `value` is an argument of the formula's own, named in the formula's own body. No call leaves one out. */
export const isOwnArgument = ({ place }: Reader, value: Value): boolean =>
  !place.call?.caller && value.kind === 'reference' && value.parameter >= 0 && value.index === undefined;

/** With `takesNull`, null counts too. */
export function isUndefined(reader: Reader, value: Value, takesNull: boolean, at: Spot): Term {
  const { terms, outside } = reader;
  const test = (way: Value): Value => {
    if (way.kind === 'reference' && (way.index === undefined || !terms.mayBeTable(way)))
      return terms.constant(way.parameter === OUTSIDE && outside.peek(way) === undefined);
    if (isTerm(way) || way.kind === 'reference' || way.kind === 'lost')
      return terms.make('isUndefined', [terms.termOf(way, at)], at);
    return terms.constant(takesNull && way === NULL);
  };
  return throughChoices(reader, value, test) as Term;
}

/** Notes that an array pattern reads `value`. */
export function takeApart({ terms }: Reader, value: Value, at: Spot): Value {
  if (value.kind === 'reference' && !terms.mayBeTable(value))
    terms.sources[terms.sourceOf(asOwner(value), 'components', at)].hasArrayPattern = true;
  return value;
}

function assignName({ terms, place, journal }: Reader, node: Identifier, value: Value, isDeclaration: boolean): void {
  const variable = place.scope.find(node.name);
  if (!variable || variable.access === 'outside')
    return void terms.refuse(
      node,
      `\`${node.name}\` is a variable from outside the formula, which cannot change; return the value`,
    );
  if (variable.access === 'constant' && !isDeclaration)
    terms.refuse(node, `\`${node.name}\` is a constant; declare it with let`);
  journal.assign(variable, value);
}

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
      const rest = itemsOf(reader, value, pattern)?.slice(i) ?? reader.terms.refuse(pattern, NO_REST);
      bind(reader, pattern.argument, literalOf(reader, 'array', rest.entries(), pattern), isDeclaration);
    } else if (pattern) {
      bind(reader, pattern, partOf(reader, value, i, pattern), isDeclaration);
    }
  }
}

/** The names of `given` are declared. */
export function bind(reader: Reader, given: Pattern, value: Value, isDeclaration: boolean): void {
  const { terms } = reader;
  const pattern = withoutParentheses(given) as Pattern;
  if (pattern.type === 'Identifier') {
    assignName(reader, pattern, value, isDeclaration);
  } else if (pattern.type === 'MemberExpression') {
    assignPart(reader, ...readPlace(reader, pattern), value, pattern);
  } else if (pattern.type === 'AssignmentPattern') {
    if (isOwnArgument(reader, value)) terms.refuse(pattern, NO_DEFAULTS);
    const isMissing = isUndefined(reader, value, false, pattern);
    const chosen = reader.flow.branch(
      isMissing,
      () => reader.read(pattern.right),
      () => value,
      pattern,
    );
    bind(reader, pattern.left, chosen, isDeclaration);
  } else if (pattern.type === 'ArrayPattern') {
    reader.nested(() => bindItems(reader, pattern.elements, takeApart(reader, value, pattern), isDeclaration));
  } else if (pattern.type === 'ObjectPattern') {
    for (const property of pattern.properties) {
      if (property.type === 'RestElement') return void terms.refuse(property, NO_REST);
      const part = partOf(reader, value, readKey(reader, property.key, property.computed), property);
      reader.nested(() => bind(reader, property.value, part, isDeclaration));
    }
  } else {
    terms.refuse(pattern, NO_REST);
  }
}
