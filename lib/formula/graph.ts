// Operations on lanes. Equal nodes are one object, so a repeated value is computed once.

import type { Ending } from '../host/enums';
import { OPERATIONS } from '../host/operations';
import type { TypeName } from '../types';

export type Lane = 'int32' | 'int64' | 'float32' | 'float64';

/** ir/expand.ts spells these out. `clamp` takes NaN as 0, and `bound` as its least value. */
type Composite = 'abs' | 'negate' | 'cast' | 'minimum' | 'maximum' | 'clamp' | 'bound' | 'leadingZeros' | 'line';
/**
 * `toIndex` gives -1 for a float that is no int32. `assume` states facts, and parse/loops.ts explains the others. After
 * its test, `again` has the part of that which its counter leaves open, and the pairs of lower/counts.ts.
 */
type Structure = 'toIndex' | 'assume' | 'loop' | 'carry' | 'again' | 'exit';
export type Op = keyof typeof OPERATIONS | Composite | Structure;
export type EndingName = keyof typeof Ending;

/** What is sure about a node's values, whatever the arguments hold. */
export interface Facts {
  /** Both hold for every value but NaN. */
  readonly min: number;
  readonly max: number;
  readonly mayBeNaN: boolean;
  /** A power of two of which every finite value is a multiple, or 0. */
  readonly grain: number;
}

export interface Node extends Details {
  readonly id: number;
  readonly op: Op;
  /** Of the result. */
  readonly lane: Lane;
  readonly args: readonly Node[];
  /** Whether it is the same for every item. */
  readonly isUniform: boolean;
  /** A constant's value, or the number of a scalar, an input column, a table, a loop or a carried value. */
  readonly value: number | bigint;
  /** Of a carried value: what it is in the next turn. */
  next?: Node;
}

interface Details {
  /** What a load or a read takes. */
  readonly element?: TypeName | undefined;
  /** The byte of each item at which a load starts. */
  readonly offset?: number | undefined;
  /** Of a read: whether it gives NaN outside its table. Of a carried value: whether it is a mask. */
  readonly flag?: boolean | undefined;
  readonly facts?: Facts | undefined;
  /** Of a coordinate or an access: whether it is the same for all the items of a row. */
  readonly isShared?: boolean | undefined;
  /** Of a load: whether its column has indices, which mostly count up. */
  readonly isIndex?: boolean | undefined;
}

/** An end of a graph: what becomes of some values. */
export interface Effect {
  /** `keep` only makes a loop run. */
  readonly op: 'store' | 'storeBits' | 'keep' | EndingName;
  readonly type: TypeName;
  /** For a reduction: its value, and a mask of the items that count. */
  readonly values: readonly Node[];
  /** Among the outputs, or a reduction's rings, of which each result has room for two. */
  readonly column: number;
  /** The component that a reduction absorbs. */
  readonly component?: number;
  /** Forbids narrower lanes for a reduction. */
  readonly keepsLanes?: boolean;
}

const RESULT_LANES: Partial<Record<Op, Lane>> = {
  toFloat64: 'float64',
  unsignedToFloat64: 'float64',
  toFloat32: 'float32',
  toOddFloat32: 'float32',
  fromFloat16: 'float32',
  toFloat16: 'int32',
  toInt32: 'int32',
  toIndex: 'int32',
  truncToInt32: 'int32',
  nearestToInt32: 'int32',
  toInt64: 'int64',
};

export const isWide = (lane: Lane): boolean => lane === 'int64' || lane === 'float64';
const integersLike = (lane: Lane): Lane => (isWide(lane) ? 'int64' : 'int32');
export const isComparison = (op: Op): boolean => op === 'less' || op === 'lessOrEqual' || op === 'equal';

/** An item's work, as the bytes that a copy would move in that time. */
export const weightOf = ({ op, lane }: Node): number => (OPERATIONS[op as 'add']?.weight || 1) * (isWide(lane) ? 2 : 1);

/** Those that the effects depend on, each after its arguments. The search goes no further than a node that `isEnd`. */
export function nodesBehind(effects: readonly Pick<Effect, 'values'>[], isEnd?: (node: Node) => boolean): Node[] {
  const nodes = new Set(effects.flatMap(({ values }) => values));
  for (const node of nodes)
    if (!isEnd?.(node)) for (const arg of node.next ? [...node.args, node.next] : node.args) nodes.add(arg);
  return [...nodes].sort((a, b) => a.id - b.id);
}

export class Graph {
  readonly #known = new Map<string, Node>();

  constant(lane: Lane, value: number | bigint): Node {
    const exact = lane === 'int64' ? BigInt.asIntN(64, BigInt(value)) : lane === 'int32' ? Number(value) | 0 : value;
    return this.#node('constant', lane, [], exact);
  }

  /** One with a number of its own. */
  numbered(op: Op, lane: Lane, number: number, args: readonly Node[] = [], details: Details = {}): Node {
    return this.#node(op, lane, args, number, details);
  }

  /** A loop or a carried value, which no other equals. */
  fresh(op: 'loop' | 'carry', args: readonly Node[], details: Details = {}): Node {
    return this.#node(op, (args.at(-1) as Node).lane, args, this.#known.size, details);
  }

  /** `node`, which is a whole number from `min` to `max`. */
  within(node: Node, min: number, max: number): Node {
    return this.#node('assume', node.lane, [node], 0, { facts: { min, max, mayBeNaN: false, grain: 1 } });
  }

  /** A plain number among `args` is a constant in the lanes of the last node. */
  op(op: Op, ...args: (Node | number | bigint)[]): Node {
    const { lane } = args.findLast((arg) => typeof arg === 'object') as Node;
    const nodes = args.map((arg) => (typeof arg === 'object' ? arg : this.constant(lane, arg)));
    return this.#node(op, RESULT_LANES[op] ?? (isComparison(op) ? integersLike(lane) : lane), nodes, 0);
  }

  /** The same bits, in other lanes of their width. */
  cast(lane: Lane, node: Node): Node {
    return this.#node('cast', lane, [node], 0);
  }

  not(mask: Node): Node {
    return this.op('xor', mask, -1);
  }

  /** `node`, which is of another graph, with these arguments. */
  copy(node: Node, args: readonly Node[]): Node {
    return this.#node(node.op, node.lane, args, node.value, node);
  }

  #node(
    op: Op,
    lane: Lane,
    args: readonly Node[],
    value: number | bigint,
    { element, offset = 0, flag, facts, isShared, isIndex }: Details = {},
  ): Node {
    const number = Object.is(value, -0) ? '-0' : value;
    const key = `${op} ${lane} ${args.map(({ id }) => id)} ${number} ${element} ${offset} ${flag} ${facts?.min} ${facts?.max}`;
    let node = this.#known.get(key);
    if (!node) {
      const isUniform =
        args.length > 0 ? op !== 'loop' && args.every((arg) => arg.isUniform) : op === 'constant' || op === 'scalar';
      node = {
        id: this.#known.size,
        op,
        lane,
        args,
        isUniform,
        value,
        element,
        offset,
        flag,
        facts,
        isShared,
        isIndex,
      };
      this.#known.set(key, node);
    }
    return node;
  }
}
