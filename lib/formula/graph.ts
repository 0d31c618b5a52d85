// Operations on lanes, as the machine has them. Equal nodes are one object, so a repeated value is computed once.

import { Operation } from '../host/enums';
import type { TypeName } from '../types';

export type Lane = 'int32' | 'int64' | 'float32' | 'float64';

/** `emit` spells each of these as another operation, or as none. */
type Alias = 'abs' | 'negate' | 'cast' | 'unsignedToFloat64' | 'fromFloat16' | 'loadOfPair';
type Leaf = 'constant' | 'scalar' | 'column';
export type Op = keyof typeof Operation | Alias | Leaf;

export interface Node {
  readonly id: number;
  readonly op: Op;
  /** Of the result. */
  readonly lane: Lane;
  readonly args: readonly Node[];
  /** Whether it is the same for every item. */
  readonly isUniform: boolean;
  /** The longest chain of operations behind it. */
  readonly depth: number;
  /** A constant's value, a scalar's number among the scalars, or a load's among the input columns. */
  readonly value: number | bigint;
  /** What a load reads: a type, or for a field the byte of each item at which it starts. */
  readonly detail?: TypeName | number;
}

/** An end of a graph: what becomes of some values. */
export interface Ending {
  readonly op: Op;
  readonly type: TypeName;
  /** For a reduction: its value, and a mask of the items that count. */
  readonly values: readonly Node[];
  /** Among the outputs, or a reduction's rings. */
  readonly column: number;
  readonly offset?: number;
}

const RESULT_LANES: Partial<Record<Op, Lane>> = {
  toFloat64: 'float64',
  unsignedToFloat64: 'float64',
  toFloat32: 'float32',
  toOddFloat32: 'float32',
  fromFloat16: 'float32',
  toFloat16: 'int32',
  toInt32: 'int32',
  truncToInt32: 'int32',
  nearestToInt32: 'int32',
  toInt64: 'int64',
};

export const isWide = (lane: Lane): boolean => lane === 'int64' || lane === 'float64';
export const integersLike = (lane: Lane): Lane => (isWide(lane) ? 'int64' : 'int32');
export const isComparison = (op: Op): boolean => op === 'less' || op === 'lessOrEqual' || op === 'equal';

const WEIGHTS: Partial<Record<Op, number>> = { divide: 4, squareRoot: 6, remainder: 24 };

/** An item's work, as the bytes that a copy would move in that time. */
export const weightOf = ({ op, lane }: Node): number =>
  (Operation[op as 'exp'] >= Operation.exp ? 16 : (WEIGHTS[op] ?? 1)) * (isWide(lane) ? 2 : 1);

/** A cast costs nothing. */
export function behindCasts(node: Node): Node {
  return node.op === 'cast' ? behindCasts(node.args[0]) : node;
}

/** Those that the endings depend on, each after its arguments. The search goes no further than a node that `isEnd`. */
export function nodesBehind(endings: readonly Pick<Ending, 'values'>[], isEnd?: (node: Node) => boolean): Node[] {
  const nodes = new Set(endings.flatMap(({ values }) => values));
  for (const node of nodes) if (!isEnd?.(node)) for (const arg of node.args) nodes.add(arg);
  return [...nodes].sort((a, b) => a.id - b.id);
}

export class Graph {
  readonly #known = new Map<string, Node>();

  constant(lane: Lane, value: number | bigint): Node {
    const exact = lane === 'int64' ? BigInt.asIntN(64, BigInt(value)) : lane === 'int32' ? Number(value) | 0 : value;
    return this.#node('constant', lane, [], exact);
  }

  leaf(op: Op, lane: Lane, number: number, detail?: TypeName | number): Node {
    return this.#node(op, lane, [], number, detail);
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
  copy({ op, lane, value, detail }: Node, args: readonly Node[]): Node {
    return this.#node(op, lane, args, value, detail);
  }

  #node(op: Op, lane: Lane, args: readonly Node[], value: number | bigint, detail?: TypeName | number): Node {
    const key = `${op} ${lane} ${args.map(({ id }) => id)} ${Object.is(value, -0) ? '-0' : value} ${detail}`;
    let node = this.#known.get(key);
    if (!node) {
      const isUniform = args.length > 0 ? args.every((arg) => arg.isUniform) : op === 'constant' || op === 'scalar';
      const depth = args.reduce((deepest, arg) => Math.max(deepest, arg.depth + 1), 0);
      node = { id: this.#known.size, op, lane, args, isUniform, depth, value, detail };
      this.#known.set(key, node);
    }
    return node;
  }
}
