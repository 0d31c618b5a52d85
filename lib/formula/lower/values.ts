// JavaScript's values in lanes, in their plainest form: a number is a double, and a boolean a 64-bit mask.

import type { Constant } from '../formula';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import type { TableInput } from '../inputs';
import {
  type Big,
  BOUNDS,
  bigConstant,
  bigOf,
  boundsAround,
  chooseBig,
  fits,
  isBeyond,
  isHeld,
  isWithin,
  numberOfBig,
  type Wide,
} from './bigints';

export type Table = TableInput & { readonly number: number };

interface Common {
  readonly constant?: Constant;
  /** Whether it is truthy, where that is known more simply than from its value. */
  readonly truth?: Node;
  /** Its place in `KINDS`, where that varies from item to item. `kind` is then the one that can hold them all. */
  readonly tag?: Node;
  /** A mask of where it is undefined. A number is NaN there. */
  readonly missing?: Node;
  /** For a table's entry: the same with 0 for undefined, and the same as the index of another read. */
  readonly orZero?: Value;
  readonly index?: Node;
  /** For a table, whose length is then the number. */
  readonly table?: Table;
}

export type Value = Common &
  (
    | { readonly kind: 'boolean'; readonly truth: Node }
    | {
        readonly kind: 'number';
        readonly number: Node;
        /** The same, if it is sure to be an integer. */
        readonly big?: Big;
      }
    | {
        readonly kind: 'bigint';
        readonly big: Big;
        /** Those of the arrays that it can come from. */
        readonly types: readonly Wide[];
        /** In Arrow, a 64-bit column acts as a number until it meets a bigint. */
        readonly isOfColumn?: boolean | undefined;
      }
    | {
        /** A bigint in some items and any number in others, which no lane holds. */
        readonly kind: 'mixed';
        readonly truth: Node;
        /** The nearest double, and a mask of where that is rounded. Undefined if a bigint may have more than 64 bits. */
        readonly double?: { readonly number: Node; readonly isRounded: Node } | undefined;
      }
  );

const KINDS = ['boolean', 'number', 'bigint'];

export const ofMask = (truth: Node): Value => ({ kind: 'boolean', truth });
export const ofNumber = (number: Node): Value => ({ kind: 'number', number });

export const ofBig = (big: Big, types: readonly Wide[]): Value & { kind: 'bigint' } => ({ kind: 'bigint', big, types });

export const ofUndefined = (g: Graph): Value => ({
  ...ofNumber(g.constant('f64', NaN)),
  missing: g.truth(true),
});

/** Whether it is nothing but that. */
export const isUndefined = ({ missing }: Value): boolean => missing?.isAll(-1) === true;
export const missingIn = (g: Graph, { missing }: Value): Node => missing ?? g.truth(false);

export function ofConstant(g: Graph, constant: Constant): Value {
  if (typeof constant === 'boolean') return { ...ofMask(g.truth(constant)), constant };
  if (typeof constant === 'bigint') return { ...ofBig(bigConstant(g, constant), []), constant };
  const isHeldWhole = Number.isInteger(constant) && isWithin(boundsAround(BigInt(constant)), BOUNDS.either);
  const big = isHeldWhole ? bigConstant(g, BigInt(constant)) : undefined;
  return { kind: 'number', number: g.constant('f64', constant), big, constant };
}

/** Of a boolean or a number. */
export function numberOf(g: Graph, value: Value): Node {
  return value.kind === 'number' ? value.number : g.op('select', truthOf(g, value), g.constant('f64', 1), 0);
}

/** Whether lanes have enough of it for `asNumber` and `roundedIn`. */
export const hasNumber = (value: Value): boolean =>
  value.kind === 'bigint' ? isHeld(value.big) : value.kind !== 'mixed' || value.double !== undefined;

/** Of a bigint too, as `Number()` rounds it. */
export function asNumber(g: Graph, value: Value): Node {
  if (value.kind !== 'bigint') return value.kind === 'mixed' ? (value.double?.number as Node) : numberOf(g, value);
  const number = numberOfBig(g, value.big);
  return value.missing ? g.op('select', value.missing, NaN, number) : number;
}

const EXACT_IN_DOUBLES = { min: -(1n << 53n), max: 1n << 53n };

/** A mask of where it is a bigint beyond the integers that doubles all hold. */
export function roundedIn(g: Graph, value: Value): Node {
  if (value.kind === 'bigint') return isBeyond(g, value.big, EXACT_IN_DOUBLES);
  return (value.kind === 'mixed' && value.double?.isRounded) || g.truth(false);
}

/** The types that a bigint would be stored in: the one that alone holds it, or else those of its arrays. */
export function wideTypesOf(value: Value): readonly Wide[] {
  if (value.kind !== 'bigint') return [];
  const holders = (['int64', 'uint64'] as const).filter((type) => fits(value.big, type));
  // A scalar or a constant leaves the choice to the arrays.
  const isOwn = holders.length === 1 && (value.types.length > 0 || !value.big.low.isUniform);
  return isOwn ? holders : holders.length === 2 && value.types.length === 2 ? [] : value.types;
}

/** Undefined unless it is sure to be an integer. */
export function bigIn(g: Graph, value: Value): Big | undefined {
  if (value.kind === 'boolean') return bigOf(g.typed('select', 'i64', [value.truth, 1, 0]), boundsAround(0n, 1n));
  return value.kind === 'mixed' ? undefined : value.big;
}

export function truthOf(g: Graph, value: Value): Node {
  if (value.truth) return value.truth;
  if (value.kind === 'number') return g.op('less', 0, g.op('abs', value.number));
  return g.not(g.op('equal', (bigIn(g, value) as Big).low, 0));
}

export function tagOf(g: Graph, value: Value): Node {
  return value.tag ?? g.constant('f64', KINDS.indexOf(value.kind));
}

/** Whether `typeof` gives the same for both. */
export function areOfOneKind(g: Graph, a: Value, b: Value): Node {
  return a.tag || b.tag ? g.op('equal', tagOf(g, a), tagOf(g, b)) : g.truth(a.kind === b.kind);
}

/** The same, where bigints and numbers are one kind. */
export function areOfLikeKinds(g: Graph, a: Value, b: Value): Node {
  if (!a.tag && !b.tag) return g.truth((a.kind === 'boolean') === (b.kind === 'boolean'));
  const [left, right] = [a, b].map((value) => g.op('equal', tagOf(g, value), KINDS.indexOf('boolean')));
  return g.not(g.op('xor', left, right));
}

function chooseDefined(g: Graph, mask: Node, a: Value, b: Value, known: Node | undefined): Value {
  const tag = a.kind === b.kind && !a.tag && !b.tag ? undefined : g.op('select', mask, tagOf(g, a), tagOf(g, b));
  const isPlainNumber = a.kind === 'number' && !tag;
  const truth = (isPlainNumber ? undefined : (known ?? g.op('select', mask, truthOf(g, a), truthOf(g, b)))) as Node;
  if (a.kind === 'boolean' && b.kind === 'boolean') return ofMask(truth);
  const [left, right] = [bigIn(g, a), bigIn(g, b)];
  const big = left && right && chooseBig(g, mask, left, right);
  if ([a, b].every(({ kind }) => kind === 'boolean' || kind === 'number'))
    return {
      kind: 'number',
      number: g.op('select', mask, numberOf(g, a), numberOf(g, b)),
      big,
      tag,
      truth,
    };
  const types = [...new Set([a, b].flatMap((value) => (value.kind === 'bigint' ? value.types : [])))];
  const isOfColumn = [a, b].every((value) => value.kind !== 'bigint' || value.isOfColumn);
  if (big) return { kind: 'bigint', big, types, tag, truth, isOfColumn };
  if (!hasNumber(a) || !hasNumber(b)) return { kind: 'mixed', truth };
  const [number, isRounded] = [asNumber, roundedIn].map((part) => g.op('select', mask, part(g, a), part(g, b)));
  return { kind: 'mixed', truth, double: { number, isRounded } };
}

/** `mask ? a : b`. `truth` is whether that is truthy, if the caller knows a simpler way to tell. */
export function choose(g: Graph, mask: Node, a: Value, b: Value, truth?: Node): Value {
  if (isUndefined(a) && isUndefined(b)) return a;
  if (!a.missing && !b.missing) return chooseDefined(g, mask, a, b, truth);
  const missing = g.op('select', mask, missingIn(g, a), missingIn(g, b));
  // No bigint is NaN, so the mask alone says that one is undefined.
  const [left, right] = [a, b].map((way) =>
    isUndefined(way) && [a, b].some(({ kind }) => kind === 'bigint') ? (way === a ? b : a) : way,
  );
  return {
    ...chooseDefined(g, mask, left, right, truth ?? g.op('select', mask, truthOf(g, a), truthOf(g, b))),
    missing,
  };
}

/** `a ?? b`. */
export function orElse(g: Graph, a: Value, b: Value): Value {
  if (!a.missing || isUndefined(a)) return a.missing ? b : a;
  const isZero = a.kind === 'bigint' ? b.constant === 0n : Object.is(b.constant, 0);
  if (a.orZero && isZero) return a.orZero;
  return choose(g, a.missing, b, a.orZero ?? { ...a, missing: undefined });
}
