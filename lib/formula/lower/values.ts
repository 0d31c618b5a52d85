// JavaScript's values in lanes, in their plainest form: a number is a double, and a boolean a 64-bit mask.

import type { Constant } from '../formula';
import type { Graph, Node } from '../graph';
import { type Big, bigConstant, bigOf, chooseBig, fitsBig } from './bigints';

interface Common {
  readonly constant?: Constant;
  /** Whether it is truthy, where that is known more simply than from its value. */
  readonly truth?: Node;
  /** Its place in `KINDS`, where that varies from item to item. `kind` is then the one that can hold them all. */
  readonly tag?: Node;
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

export function ofConstant(g: Graph, constant: Constant): Value {
  if (typeof constant === 'boolean') return { ...ofMask(g.constant('int64', -constant)), constant };
  if (typeof constant === 'bigint') return { kind: 'bigint', big: bigConstant(g, constant), types: [], constant };
  const big = Number.isInteger(constant) && fitsBig(BigInt(constant)) ? bigConstant(g, BigInt(constant)) : undefined;
  return { kind: 'number', number: g.constant('float64', constant), big, constant };
}

/** Of a boolean or a number. */
export function numberOf(g: Graph, value: Value): Node {
  return value.kind === 'number' ? value.number : g.op('select', truthOf(g, value), g.constant('float64', 1), 0);
}

/** Undefined unless it is sure to be an integer. */
export function bigIn(g: Graph, value: Value): Big | undefined {
  if (value.kind === 'boolean') return bigOf(g, g.op('and', value.truth, 1), 'int64');
  return value.kind === 'mixed' ? undefined : value.big;
}

export function truthOf(g: Graph, value: Value): Node {
  if (value.truth) return value.truth;
  if (value.kind === 'number') return g.op('less', 0, g.op('abs', value.number));
  return g.not(g.op('equal', (bigIn(g, value) as Big).low, 0));
}

function tagOf(g: Graph, value: Value): Node {
  return value.tag ?? g.constant('float64', KINDS.indexOf(value.kind));
}

/** Whether `typeof` gives the same for both. */
export function areOfOneKind(g: Graph, a: Value, b: Value): Node {
  return a.tag || b.tag ? g.op('equal', tagOf(g, a), tagOf(g, b)) : g.constant('int64', -(a.kind === b.kind));
}

/** `mask ? a : b`. */
export function choose(
  g: Graph,
  mask: Node,
  a: Value,
  b: Value,
  truth = g.op('select', mask, truthOf(g, a), truthOf(g, b)),
): Value {
  if (a.kind === 'boolean' && b.kind === 'boolean') return ofMask(truth);
  const tag = a.kind === b.kind && !a.tag && !b.tag ? undefined : g.op('select', mask, tagOf(g, a), tagOf(g, b));
  const [left, right] = [bigIn(g, a), bigIn(g, b)];
  const big = left && right && chooseBig(g, mask, left, right);
  if ([a, b].every(({ kind }) => kind === 'boolean' || kind === 'number'))
    return {
      kind: 'number',
      number: g.op('select', mask, numberOf(g, a), numberOf(g, b)),
      big,
      tag,
      truth: tag && truth,
    };
  const types = [...new Set([a, b].flatMap((value) => (value.kind === 'bigint' ? value.types : [])))];
  return big ? { kind: 'bigint', big, types, tag, truth } : { kind: 'mixed', truth };
}
