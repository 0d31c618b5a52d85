// JavaScript's values in lanes, in their plainest form: a number is a double, and a boolean a 64-bit mask.

import type { Constant } from '../formula';
import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';
import type { TableInput } from '../inputs';
import { type Big, bigConstant, bigOf, chooseBig, fitsBig, numberOfBig } from './bigints';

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
        readonly number: Node /** The same, if it is sure to be an integer. */;
        readonly big?: Big;
      }
    | {
        readonly kind: 'bigint';
        readonly big: Big /** Those of the arrays that it can come from. */;
        readonly types: readonly string[];
      }
    | {
        /** A bigint in some items and any number in others, which no lane holds. */ readonly kind: 'mixed';
        readonly truth: Node;
      }
  );

const KINDS = ['boolean', 'number', 'bigint'];

export const ofMask = (truth: Node): Value => ({ kind: 'boolean', truth });
export const ofNumber = (number: Node): Value => ({ kind: 'number', number });

export const ofUndefined = (g: Graph): Value => ({
  ...ofNumber(g.constant('f64', NaN)),
  missing: g.truth(true),
});

/** Whether it is nothing but that. */
export const isUndefined = ({ missing }: Value): boolean => missing?.isAll(-1) === true;
export const missingIn = (g: Graph, { missing }: Value): Node => missing ?? g.truth(false);

export function ofConstant(g: Graph, constant: Constant): Value {
  if (typeof constant === 'boolean') return { ...ofMask(g.truth(constant)), constant };
  if (typeof constant === 'bigint') return { kind: 'bigint', big: bigConstant(g, constant), types: [], constant };
  const big = Number.isInteger(constant) && fitsBig(BigInt(constant)) ? bigConstant(g, BigInt(constant)) : undefined;
  return { kind: 'number', number: g.constant('f64', constant), big, constant };
}

/** Of a boolean or a number. */
export function numberOf(g: Graph, value: Value): Node {
  return value.kind === 'number' ? value.number : g.op('select', truthOf(g, value), g.constant('f64', 1), 0);
}

/** Of a bigint too, as `Number()` rounds it. */
export const asNumber = (g: Graph, value: Value): Node =>
  value.kind === 'bigint' ? numberOfBig(g, value.big) : numberOf(g, value);

/** Undefined unless it is sure to be an integer. */
export function bigIn(g: Graph, value: Value): Big | undefined {
  if (value.kind === 'boolean') return bigOf(g, g.typed('select', 'i64', [value.truth, 1, 0]), 'int64');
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
  return big ? { kind: 'bigint', big, types, tag, truth } : { kind: 'mixed', truth };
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
