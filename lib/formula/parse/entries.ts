// The entries of a local array. Each is a variable, so a subscript that varies chooses among them all.

import { storedAs } from '../conversions';
import type { Spot, Term } from '../formula';
import { addHazard, leaveIf } from './hazards';
import type { Reader } from './reader';
import type { Literal, Value, Variable } from './values';

/** Of an array that takes any subscript. */
const MAX_CHOSEN = 32;
/** Of the terms behind a subscript that are looked at. */
const MAX_SEARCHED = 64;

const NOT_CONSTANT =
  'a subscript of this must be constant once short loops are unrolled; to look values up, list a table in the option uses';
const TOO_LONG =
  `a local array of more than ${MAX_CHOSEN} entries needs subscripts that are constant once short loops are unrolled; ` +
  'make it shorter, or to look values up, list a table in the option uses';
export const REPLACED_IN_LOOP = 'a loop may replace an array or an object, or write to its parts, but not both';

/** Whether unrolling some loops would make it a constant. */
export function isOfCounters({ unrollable }: Reader, term: Term): boolean {
  const reached = new Set([term]);
  let hasCounter = false;
  for (const each of reached) {
    if (each.kind === 'constant') continue;
    if (each.kind === 'input' || reached.size > MAX_SEARCHED || ['read', 'exit', 'given'].includes(each.operator))
      return false;
    const isCarried = each.operator === 'carry';
    if (isCarried && !unrollable.has(each.args[0])) return false;
    hasCounter ||= isCarried;
    for (const arg of each.args.slice(Number(isCarried))) reached.add(arg);
  }
  return hasCounter;
}

/** The number that `key` names, and whether the array has that entry. Unrolling is faster than choosing, so that is tried first. */
function placeOf(reader: Reader, { kind, parts }: Literal, key: Term, at: Spot): [index: Term, isInside: Term] {
  const { terms } = reader;
  if (kind === 'object' || parts.size > MAX_CHOSEN) terms.refuse(at, kind === 'object' ? NOT_CONSTANT : TOO_LONG, key);
  if (isOfCounters(reader, key)) terms.refuse(at, NOT_CONSTANT, key, true);
  terms.count(Math.ceil(parts.size / 2));
  const apply = (operator: string, ...args: Term[]): Term => terms.make(operator, args, at);
  const index = apply('asSubscript', key);
  const isWithin = apply('&&', apply('>=', index, terms.constant(0)), apply('<', index, terms.constant(parts.size)));
  return [index, apply('&&', isWithin, apply('===', apply('Math.trunc', index), index))];
}

const isAt = ({ terms }: Reader, index: Term, position: number, at: Spot): Term =>
  terms.make('===', [index, terms.constant(position)], at);

/** What lies outside the array. No lanes hold what a stray write has put there. */
export function readOutside({ terms }: Reader, { hasStrays }: Literal, at: Spot): Term {
  const strays = hasStrays.value as Term;
  return terms.truthOf(strays) === false ? terms.undefined : terms.make('outsideArray', [strays], at);
}

/** For whatever depends on its length, which a stray write may have changed. */
export function sizeOfArray(reader: Reader, array: Literal, at: Spot): number {
  const beyond = readOutside(reader, array, at);
  if (beyond !== reader.terms.undefined) addHazard(reader, beyond, at);
  return array.parts.size;
}

export function readEntry(reader: Reader, array: Literal, key: Term, at: Spot): Value {
  const { terms } = reader;
  const [index, isInside] = placeOf(reader, array, key, at);
  const [first, ...others] = [...array.parts.values()].map(({ value }) => value);
  const outside = readOutside(reader, array, at);
  if (!first) return outside;
  const entry = others.reduce(
    (earlier, value, i) => terms.choose(isAt(reader, index, i + 1, at), value, earlier, at),
    first,
  );
  return terms.chooseResult(isInside, entry, outside, at);
}

/** As the array holds it. */
export function converted({ terms }: Reader, { type }: Literal, value: Value, at: Spot): Value {
  const apply = (operator: string, ...args: (Value | number)[]): Value =>
    terms.operation(
      operator,
      args.map((arg) => (typeof arg === 'number' ? terms.constant(arg) : arg)),
      at,
    );
  return type ? storedAs(type, value, apply) : value;
}

export function writePart(reader: Reader, part: Variable, value: Value, at: Spot): void {
  if (part.access === 'frozen') reader.terms.refuse(at, REPLACED_IN_LOOP);
  reader.write(part, value);
}

/** A typed array drops a write outside. A plain one would grow. */
export function writeEntry(reader: Reader, array: Literal, key: Term, given: Value, at: Spot): void {
  const { terms, journal } = reader;
  const [[index, isInside], value] = [placeOf(reader, array, key, at), converted(reader, array, given, at)];
  const isStray = terms.not(isInside, at);
  if (terms.dialect.isMarked) leaveIf(reader, array.type ? terms.make('!==', [index, key], at) : isStray, at);
  else if (!array.type) journal.assign(array.hasStrays, terms.or(array.hasStrays.value as Term, isStray, at));
  for (const [i, part] of [...array.parts.values()].entries())
    writePart(reader, part, terms.choose(isAt(reader, index, i, at), value, part.value, at), at);
}
