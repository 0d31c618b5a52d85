// Subscripts and properties: of arguments, outside values, tables, and the formula's own arrays and objects.

import { classNameOf } from '../../elements/types';
import { kindOf } from '../../kinds';
import { OUTSIDE, type Spot, type Term } from '../formula';
import type { Reader } from './reader';
import { LOST_IN_LOOP } from './terms';
import { foldChoices, type Literal, type Reference, UNSET, type Value, type Variable } from './values';

/** A term is a subscript that varies. */
export type Key = string | number | Term;

/** By the error about it, a subscript that had to be constant. Unrolling a loop may make it so. */
export const VARYING_SUBSCRIPTS = new WeakMap<object, Term>();

const isTable = (value: unknown): boolean =>
  classNameOf(value) !== undefined || (Array.isArray(value) && value.every((each) => typeof each === 'number'));

function refuseVarying({ terms }: Reader, key: Term, at: Spot, problem: string): never {
  try {
    return terms.refuse(at, problem);
  } catch (error) {
    VARYING_SUBSCRIPTS.set(error as object, key);
    throw error;
  }
}

const NOT_CONSTANT =
  'a subscript of this must be constant once short loops are unrolled; to look values up, list a table in the option uses';

export function literalOf(
  { journal }: Reader,
  kind: Literal['kind'],
  entries: Iterable<[string | number, Value]>,
  at: Spot,
): Literal {
  const parts = new Map<string, Variable>();
  for (const [key, value] of entries) parts.set(`${key}`, journal.create(`${at.start} ${key}`, 'writable', value));
  return { kind, parts };
}

/** The reference with its index as one more key. */
export function asOwner(reference: Reference): Reference {
  const { index, keys } = reference;
  return index === undefined
    ? reference
    : { ...reference, name: `${index}`, keys: [...keys, `${index}`], index: undefined };
}

function partOfOutside(reader: Reader, owner: Reference, key: Key, at: Spot): Value {
  const { terms, outside } = reader;
  const given = outside.peek(owner);
  if (kindOf(given) === 'Math' || given === Number)
    return terms.builtin(`${given === Number ? 'Number' : 'Math'}.${key}`);
  if (typeof given !== 'object' || given === null)
    return terms.refuse(at, `${owner.name} has no parts; only a table, an array or an object has`);
  if (isTable(given) && typeof key !== 'string')
    return terms.read(owner, typeof key === 'number' ? terms.constant(key) : key, at);
  if (typeof key === 'object')
    return key.kind === 'constant'
      ? partOfOutside(reader, owner, `${key.value}`, at)
      : refuseVarying(reader, key, at, NOT_CONSTANT);
  if (key === 'length' && Array.isArray(given) && !isTable(given)) return terms.constant(given.length);
  const part = { ...owner, name: `${owner.name}.${key}`, keys: [...owner.keys, `${key}`] };
  return key in given ? part : terms.undefined;
}

function partOfArgument(reader: Reader, reference: Reference, key: Key, at: Spot): Value {
  const owner = asOwner(reference);
  if (typeof key === 'string') return { ...owner, name: key, keys: [...owner.keys, key] };
  if (typeof key === 'number') {
    reader.subscripted.add(owner.parameter);
    return { ...owner, index: key };
  }
  if (reader.terms.mayBeTable(owner)) return reader.terms.read(owner, key, at);
  if (key.kind === 'constant') return partOfArgument(reader, owner, `${key.value}`, at);
  const remedy = 'to look values up in a table, list it in the option uses, or use indexed';
  return refuseVarying(reader, key, at, `an index must be a literal or a constant here; ${remedy}`);
}

export const throughChoices = ({ terms }: Reader, choice: Value, map: (way: Value) => Value): Value =>
  foldChoices(choice, map, ({ condition, at }, a, b) => terms.choose(condition, a, b, at));

/** `owner[key]`. */
export function partOf(reader: Reader, owner: Value, key: Key, at: Spot): Value {
  const { terms } = reader;
  switch (owner.kind) {
    case 'choice':
      return throughChoices(reader, owner, (way) => partOf(reader, way, key, at));
    case 'reference':
      return (owner.parameter === OUTSIDE ? partOfOutside : partOfArgument)(reader, owner, key, at);
    case 'array':
    case 'object':
      if (typeof key === 'object')
        return key.kind === 'constant'
          ? partOf(reader, owner, `${key.value}`, at)
          : refuseVarying(reader, key, at, NOT_CONSTANT);
      if (key === 'length' && owner.kind === 'array') return terms.constant(owner.parts.size);
      if (!owner.parts.has(`${key}`) && key in (owner.kind === 'array' ? [] : {}))
        terms.refuse(at, `a formula has no ${key}; write a loop`);
      return owner.parts.get(`${key}`)?.value ?? terms.undefined;
    case 'namespace':
      return (
        owner.members.get(`${key}`) ??
        refuseUnlisted(reader, typeof key === 'object' ? owner.name : `${owner.name}.${key}`, at)
      );
    case 'builtin':
      return terms.builtin(owner.name === 'globalThis' ? `${key}` : `${owner.name}.${key}`);
    default:
      if (owner.kind === 'lost') terms.refuse(at, LOST_IN_LOOP);
      return terms.refuse(
        at,
        `there is no ${typeof key === 'object' ? 'entry' : key} in this; only an argument, a table, an array or an object has parts`,
      );
  }
}

export function refuseUnlisted({ terms, place }: Reader, name: string, at: Spot): never {
  const problem = place.scope.isOfHelper
    ? `\`${name}\` is a variable from outside a helper; give that function its own list, with helper(fn, { uses: () => [${name}] })`
    : `\`${name}\` is a variable from outside the formula; pass \`${name}\` as an argument, or list it in the option uses`;
  return terms.refuse(at, problem);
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
  } else if (owner.kind === 'array' || owner.kind === 'object') {
    if (typeof key === 'object' && key.kind !== 'constant') refuseVarying(reader, key, at, NOT_CONSTANT);
    const part =
      owner.parts.get(`${typeof key === 'object' ? key.value : key}`) ??
      terms.refuse(at, `this would add a part to the ${owner.kind}; give it all its parts where it is made`);
    if (part.access === 'frozen') terms.refuse(at, REPLACED_IN_LOOP);
    reader.journal.assign(part, value);
  } else {
    terms.refuse(
      at,
      'a formula never writes to a table, an argument or an outside value; return the result, or declare a variable with let',
    );
  }
}

export const REPLACED_IN_LOOP = 'a loop may replace an array or an object, or write to its parts, but not both';

/** Its length is fixed, unless it is a table. Undefined for a value that has no items. */
export function lengthOf(reader: Reader, value: Value, at: Spot): Term | undefined {
  const hasItems = (way: Value): boolean =>
    way.kind === 'array' || (way.kind === 'reference' && reader.terms.mayBeTable(way));
  const isSequence = foldChoices(value, hasItems, (_, a, b) => a && b);
  return isSequence ? reader.terms.termOf(partOf(reader, value, 'length', at), at) : undefined;
}

/** Undefined unless `value` has a fixed number of items. */
export function itemsOf(reader: Reader, value: Value, at: Spot): Value[] | undefined {
  const length = foldChoices(
    value,
    (way) => (way.kind === 'array' ? way.parts.size : undefined),
    (choice, a, b) =>
      a === b
        ? a
        : reader.terms.refuse(choice.at, 'the two ways differ in their number of components; give both as many'),
  );
  return length === undefined ? undefined : Array.from({ length }, (_, i) => partOf(reader, value, i, at));
}
