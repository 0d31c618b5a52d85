// Subscripts and properties: of arguments, outside values, tables, and the formula's own arrays and objects.

import { show } from '../../errors';
import { OUTSIDE, type Spot, type Term } from '../formula';
import { converted, readEntry, readOutside, sizeOfArray, writeEntry, writePart } from './entries';
import type { Reader } from './reader';
import { DEPENDS_ON_MODE, LOST_IN_LOOP } from './terms';
import {
  type Choice,
  foldChoices,
  type Key,
  type Literal,
  NULL,
  type Reference,
  someWay,
  UNSET,
  type Value,
  type Variable,
} from './values';

const NO_ROWS = 'flatten the rows into one typed array, and read that as in cells[row * width + column]';
export const NEVER_WRITES =
  'a formula never writes to a table, an argument or an outside value; return the result, or declare a variable with let';

export function literalOf(
  { journal, terms, place }: Reader,
  kind: Literal['kind'],
  entries: Iterable<[string | number, Value]>,
  at: Spot,
): Literal {
  const parts = new Map<string, Variable>();
  for (const [key, value] of entries) {
    terms.step(1 / 2);
    parts.set(`${key}`, journal.create(`${at.start} ${key}`, 'writable', value));
  }
  return { kind, parts, hasStrays: { value: terms.constant(false), access: 'writable', origin: {}, loop: place.loop } };
}

/** The reference with its index as one more key. */
export function asOwner(reference: Reference): Reference {
  const { index, keys } = reference;
  return index === undefined
    ? reference
    : { ...reference, name: `${index}`, keys: [...keys, `${index}`], index: undefined };
}

/** The length of an outside array that is no table. */
function fixedLengthOf({ outside }: Reader, reference: Reference): number | undefined {
  const [, length] = /^array of (\d+)$/.exec(outside.sortOf(reference)) ?? [];
  return length === undefined ? undefined : Number(length);
}

/** Why a subscript that varies cannot read this outside value. */
function whyNoTable({ outside }: Reader, owner: Reference): string {
  const given = outside.peek(owner);
  const at = Array.isArray(given) ? given.findIndex((entry) => typeof entry !== 'number') : -1;
  if (at < 0) return `a subscript of ${owner.name} must be constant, since it is no table; copy it into a typed array`;
  const entry = (given as unknown[])[at];
  const problem = `a subscript that varies needs a table of numbers, but ${owner.name}[${at}] is ${show(entry)}`;
  return Array.isArray(entry) || ArrayBuffer.isView(entry) ? `${problem}; ${NO_ROWS}` : problem;
}

function partOfOutside(reader: Reader, owner: Reference, key: Key, at: Spot): Value {
  const { terms, outside } = reader;
  const [sort, length] = [outside.sortOf(owner), fixedLengthOf(reader, owner)];
  if (sort === 'Math' || sort === 'Number') return terms.builtin(`${sort}.${key}`);
  if (!reader.isOutsideObject(owner))
    return terms.refuse(at, `${owner.name} has no parts; only a table, an array or an object has`);
  if (sort === 'table' && typeof key !== 'string')
    return terms.read(owner, typeof key === 'number' ? terms.constant(key) : key, at);
  if (typeof key === 'object') {
    if (key.kind === 'constant') return partOfOutside(reader, owner, `${key.value}`, at);
    return length === 0 ? terms.undefined : terms.refuse(at, whyNoTable(reader, owner), key);
  }
  if (key === 'length' && length !== undefined) return terms.constant(length);
  return reader.settled({ ...owner, name: `${owner.name}.${key}`, keys: [...owner.keys, `${key}`] });
}

function partOfArgument(reader: Reader, reference: Reference, key: Key, at: Spot): Value {
  const owner = asOwner(reference);
  reader.outside.noteOwner(owner);
  if (typeof key === 'string') return reader.settled({ ...owner, name: key, keys: [...owner.keys, key] });
  if (typeof key === 'number') {
    reader.subscripted.add(owner.parameter);
    return { ...owner, index: key };
  }
  if (reader.terms.mayBeTable(owner)) return reader.terms.read(owner, key, at);
  if (key.kind === 'constant') return partOfArgument(reader, owner, `${key.value}`, at);
  const remedy = 'to look values up in a table, list it in the option uses, or use indexed';
  return reader.terms.refuse(at, `an index must be a literal or a constant here; ${remedy}`, key);
}

export const throughChoices = ({ terms }: Reader, choice: Value, map: (way: Value) => Value): Value =>
  foldChoices(choice, map, ({ condition, at }, a, b) => terms.chooseResult(condition, a, b, at));

function partOfLiteral(reader: Reader, owner: Literal, key: Key, at: Spot): Value {
  const { terms } = reader;
  if (typeof key === 'object')
    return key.kind === 'constant'
      ? partOfLiteral(reader, owner, `${key.value}`, at)
      : readEntry(reader, owner, key, at);
  const part = owner.parts.get(`${key}`);
  if (part) return part.value;
  if (owner.kind === 'array' && key === 'length') return terms.constant(sizeOfArray(reader, owner, at));
  // A marked loop has checked only the methods of its constructors.
  if (owner.kind === 'array' && key === 'fill' && (owner.isMade || !terms.dialect.isMarked)) return terms.builtin(key);
  if (key in (owner.type ? Int8Array.prototype : owner.kind === 'array' ? [] : {}))
    terms.refuse(at, `a formula has no ${key}; write a loop`);
  return readOutside(reader, owner, at);
}

/** `owner[key]`. */
export function partOf(reader: Reader, owner: Value, key: Key, at: Spot): Value {
  const { terms } = reader;
  switch (owner.kind) {
    case 'choice': {
      const length = key === 'length' ? sizeOf(reader, owner, at, () => undefined) : undefined;
      return length === undefined
        ? throughChoices(reader, owner, (way) => partOf(reader, way, key, at))
        : terms.constant(length);
    }
    case 'live':
      return owner.part(key, at);
    case 'reference':
      return (owner.parameter === OUTSIDE ? partOfOutside : partOfArgument)(reader, owner, key, at);
    case 'array':
    case 'object':
      return partOfLiteral(reader, owner, key, at);
    case 'namespace': {
      const member = owner.members.get(`${key}`);
      if (!member) return refuseUnlisted(reader, typeof key === 'object' ? owner.name : `${owner.name}.${key}`, at);
      return member.kind === 'reference' ? reader.settled(member) : member;
    }
    case 'builtin':
      if (terms.dialect.isMarked) terms.refuse(at, 'a built-in function has no parts');
      return terms.builtin(owner.name === 'globalThis' ? `${key}` : `${owner.name}.${key}`);
    default:
      if (owner.kind === 'lost') terms.refuse(at, LOST_IN_LOOP);
      if (owner.kind === 'ambiguous') terms.refuse(at, DEPENDS_ON_MODE);
      if (owner === terms.undefined || owner === NULL)
        terms.refuse(
          at,
          `this reads a part of ${owner === NULL ? null : undefined}; give that a value, or write ?. for the dot`,
        );
      if (owner.kind === 'operation' && owner.operator === 'read')
        terms.refuse(at, `an entry of a table is a number, and has no parts; ${NO_ROWS}`);
      return terms.refuse(
        at,
        `there is no ${typeof key === 'object' ? 'entry' : key} in this; only an argument, a table, an array or an object has parts`,
      );
  }
}

/** Ends the advice about a name that no list has. */
export const namespaceHintOf = ({ outside }: Reader): string =>
  outside.listsObjects
    ? '. If it is from a namespace of import *, list the members that are used, as in shapes.cube, since bundlers take that apart'
    : '';

/** With `isScalar`, an argument could stand in for the name. */
export function refuseUnlisted(reader: Reader, name: string, at: Spot, isScalar = false): never {
  const problem = reader.place.scope.isOfHelper
    ? `\`${name}\` is a variable from outside a helper; give that function its own list, with helper(fn, { uses: () => [${name}] })`
    : `\`${name}\` is a variable from outside the formula; ${isScalar ? `pass \`${name}\` as an argument, or ` : ''}list it in the option uses`;
  return reader.terms.refuse(at, problem + namespaceHintOf(reader));
}

function assignToLiteral(reader: Reader, owner: Literal, key: Key, value: Value, at: Spot): void {
  if (typeof key === 'object' && key.kind !== 'constant') {
    writeEntry(reader, owner, key, value, at);
    return;
  }
  const name = typeof key === 'object' ? key.value : key;
  const [part, held] = [owner.parts.get(`${name}`), converted(reader, owner, value, at)];
  if (part) writePart(reader, part, held, at);
  else if (!owner.type || typeof name !== 'number')
    reader.terms.refuse(at, `this would add a part to the ${owner.kind}; give it all its parts where it is made`);
}

/** `owner[key] = value`. */
export function assignPart(reader: Reader, owner: Value, key: Key, value: Value, at: Spot): void {
  const { terms } = reader;
  if (owner.kind === 'choice') {
    const [a, b] = owner.ways.map((way) => (): Value => {
      reader.nested(() => assignPart(reader, way, key, value, at));
      return UNSET;
    });
    reader.flow.branch(owner.condition, a, b, at);
  } else if (owner.kind === 'live') {
    owner.assign(key, value, at);
  } else if (owner.kind === 'array' || owner.kind === 'object') {
    assignToLiteral(reader, owner, key, value, at);
  } else {
    terms.refuse(at, NEVER_WRITES);
  }
}

/** Whether its iterator gives what its subscripts do. That of an argument is checked by each call. */
export function isSequence(reader: Reader, value: Value): boolean {
  const ofWay = (way: Value): boolean => {
    if (way.kind !== 'reference') return way.kind === 'live' ? way.isSequence() : way.kind === 'array';
    return (
      way.parameter !== OUTSIDE || reader.outside.sortOf(way) === 'table' || fixedLengthOf(reader, way) !== undefined
    );
  };
  return foldChoices(value, ofWay, (_, a, b) => a && b);
}

/** Its length is fixed, unless it is a table. Undefined for a value that has no items. */
export function lengthOf(reader: Reader, value: Value, at: Spot): Term | undefined {
  const isItem = (way: Value): boolean => way.kind === 'reference' && !reader.terms.mayBeTable(way);
  if (!isSequence(reader, value) || someWay(value, isItem)) return undefined;
  return reader.terms.termOf(partOf(reader, value, 'length', at), at);
}

/** The size of an array literal, or of all in a choice. */
const sizeOf = (reader: Reader, value: Value, at: Spot, ifUnequal: (choice: Choice) => undefined): number | undefined =>
  foldChoices(
    value,
    (way) => (way.kind === 'array' ? sizeOfArray(reader, way, at) : undefined),
    (choice, a, b) => (a === b ? a : ifUnequal(choice)),
  );

/** Undefined unless `value` has a fixed number of items. */
export function itemsOf(reader: Reader, value: Value, at: Spot): Value[] | undefined {
  const { terms } = reader;
  const length = sizeOf(reader, value, at, (choice) =>
    terms.refuse(choice.at, 'the two ways differ in their number of components; give both as many'),
  );
  if (length === undefined) return undefined;
  // Each spread may double an array, so it counts before it is built.
  terms.step(length / 2);
  return Array.from({ length }, (_, i) => partOf(reader, value, i, at));
}
