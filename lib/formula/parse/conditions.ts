// What a value is as a condition, and whether it is null or undefined.

import type { AnyNode } from 'acorn';
import { LITERAL, OUTSIDE, type Spot, type Term } from '../formula';
import { FUNCTIONS, GLOBALS } from '../operators';
import { throughChoices } from './parts';
import type { Reader } from './reader';
import { isLiteral, NULL, someWay, UNSET, type Value } from './values';

/** What a test is true of: `=== undefined`, `=== null`, or `== null`. */
export type Nothing = 'undefined' | 'null' | 'either';

const isObject = (reader: Reader, value: Value): boolean =>
  isLiteral(value) ||
  ['function', 'live', 'string'].includes(value.kind) ||
  reader.isOutsideObject(value) ||
  // In Arrow, a struct or a list may be null in some rows only.
  (value.kind === 'reference' && !reader.terms.dialect.isOfArrow && reader.outside.isOwner(value));

/** Of null or an object. */
const isTruthy = (value: Value): boolean => (value.kind === 'string' ? value.text !== '' : value !== NULL);

/** Whether a term can stand for it in every way. */
export const isNumberLike = (reader: Reader, value: Value): boolean =>
  !someWay(value, (way) => way === NULL || isObject(reader, way));

/** A term that is truthy where `value` is. */
export function conditionOf(reader: Reader, value: Value, at: Spot): Term {
  const { terms } = reader;
  const ofWay = (way: Value): Value =>
    way === NULL || isObject(reader, way) ? terms.constant(isTruthy(way)) : terms.termOf(way, at);
  return terms.termOf(isNumberLike(reader, value) ? value : throughChoices(reader, value, ofWay), at);
}

export const readCondition = (reader: Reader, node: AnyNode): Term => conditionOf(reader, reader.read(node), node);

/** As arithmetic takes it, where null is 0. */
export function asOperand(reader: Reader, value: Value): Value {
  if (!someWay(value, (way) => way === NULL)) return value;
  return throughChoices(reader, value, (way) => (way === NULL ? reader.terms.constant(0) : way));
}

/** 'undefined' or 'null' for a value that is so for all items. */
function sortOfWay({ terms, outside }: Reader, way: Value): string | undefined {
  if (way === terms.undefined) return 'undefined';
  if (way === terms.null) return 'null';
  const isWhole = way.kind === 'reference' && way.index === undefined && way.parameter !== LITERAL;
  return isWhole ? outside.sortOf(way) : undefined;
}

const isAmong = (nothing: Nothing, sort: string | undefined): boolean =>
  nothing === 'either' ? sort === 'undefined' || sort === 'null' : sort === nothing;

/** Whether `value` is that. With `isOwner`, the nulls of a column do not count, since its parts have them too. */
export function isNothing(reader: Reader, value: Value, nothing: Nothing, at: Spot, isOwner = false): Term {
  const { terms } = reader;
  const { isOfArrow } = terms.dialect;
  const operator = { undefined: 'isUndefined', null: 'isNull', either: terms.isNothing }[nothing];
  const ofWay = (way: Value): Value => {
    const sort = sortOfWay(reader, way);
    if (isAmong('either', sort)) return terms.constant(isAmong(nothing, sort));
    if (way.kind === 'builtin' && !FUNCTIONS.has(way.name) && !GLOBALS.includes(way.name))
      terms.refuse(
        at,
        `a formula cannot know whether ${way.name} exists; test that outside, and list the answer in uses`,
      );
    if (way.kind === 'reference' && way.index === undefined) {
      const hasNulls = isOfArrow && nothing !== 'undefined' && way.parameter !== OUTSIDE && !isOwner;
      return hasNulls ? terms.make('isNull', [terms.presenceOf(way)], at) : terms.constant(false);
    }
    const isThere = isObject(reader, way) || ['constant', 'builtin', 'namespace'].includes(way.kind);
    if (isThere) return terms.constant(false);
    const term = terms.termOf(way, at);
    return nothing === 'null' && !isOfArrow ? terms.constant(false) : terms.make(operator, [term], at);
  };
  const holds = throughChoices(reader, value, ofWay) as Term;
  // A choice by an unknown condition is null.
  const mayBeUnknown = isOfArrow && value.kind === 'choice' && holds.kind !== 'constant';
  return mayBeUnknown ? terms.make('??', [holds, terms.constant(nothing !== 'undefined' && !isOwner)], at) : holds;
}

/** `value`, for the items where a test has shown that it is not that. */
export function withoutNothing(reader: Reader, value: Value, nothing: Nothing): Value {
  if (value.kind !== 'choice') return value;
  return throughChoices(reader, value, (way) => (isAmong(nothing, sortOfWay(reader, way)) ? UNSET : way));
}
