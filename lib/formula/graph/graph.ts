// Makes nodes. Equal ones are one object, so a repeated value is computed once, and each passes through the graph's rules.

import { Node, Variance } from './node';
import { bytesOf, isFloat, isMask, isShort, OPS, type Op, type Type, typeFor } from './operations';

export interface Rule {
  readonly op: Op;
  /** The operations that it wants of the first two operands, if any. Those rule out most nodes at a glance. */
  readonly first: Op | undefined;
  readonly second: Op | undefined;
  /** Gives a node with the same bits, or undefined. */
  rewrite(g: Graph, node: Node): Node | undefined;
}

/** By the operation that they rewrite. */
export type Rules = Partial<Record<Op, readonly Rule[]>>;

/** A plain number is a constant of the type that its place wants. */
export type Operand = Node | number | bigint;

const { imul } = Math;
const NONE: readonly never[] = [];
/** 2³² over the golden ratio, which scatters neighbouring ids. */
const GOLDEN = 0x9e3779b1 | 0;
const words = new Int32Array(2);
const VIEWS = {
  i8: new Int8Array(words.buffer),
  i16: new Int16Array(words.buffer),
  i32: new Int32Array(words.buffer),
  i64: new BigInt64Array(words.buffer),
  f32: new Float32Array(words.buffer),
  f64: new Float64Array(words.buffer),
};
const viewFor = (type: Type): (typeof VIEWS)['i32' | 'i64'] => VIEWS[type as 'i32'] ?? VIEWS.i32;

function areEqual<T>(a: readonly T[], b: readonly T[]): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

export class Graph {
  /** The newest node of each hash. */
  readonly #known = new Map<number, Node>();
  #size = 0;
  #truths: readonly Node[] | undefined;

  constructor(readonly rules: Rules = {}) {}

  /** `type` is the result's, and the operands must fit already. */
  make(op: Op, type: Type, args: readonly Node[] = NONE, numbers: readonly number[] = NONE): Node {
    let hash = OPS[op].number;
    for (let i = args.length; i-- > 0; ) hash = imul(hash ^ args[i].id, GOLDEN);
    for (let i = numbers.length; i-- > 0; ) hash = imul(hash ^ (hash >>> 15) ^ numbers[i], GOLDEN);
    hash = (hash ^ (hash >>> 15)) & 0x3fffffff;
    const first = this.#known.get(hash);
    for (let known = first; known !== undefined; known = known.ofSameHash) {
      if (known.op === op && known.type === type && areEqual(known.args, args) && areEqual(known.numbers, numbers))
        return known.rewritten ?? known;
    }
    const node = new Node(this.#size++, op, type, args, numbers);
    node.ofSameHash = first;
    this.#known.set(hash, node);
    const rules = this.rules[op];
    return rules === undefined ? node : this.#rewrite(node, rules);
  }

  #rewrite(node: Node, rules: readonly Rule[]): Node {
    const { args } = node;
    const first = args.length > 0 ? args[0].op : undefined;
    const second = args.length > 1 ? args[1].op : undefined;
    for (let i = 0, count = rules.length; i < count; i++) {
      const rule = rules[i];
      if ((rule.first ?? first) !== first || (rule.second ?? second) !== second) continue;
      node.rewritten = rule.rewrite(this, node);
      if (node.rewritten !== undefined) return node.rewritten;
    }
    return node;
  }

  /** An operation of type `own`, whose operands are converted to what its signature wants. */
  typed(op: Op, own: Type, operands: readonly Operand[], numbers?: readonly number[]): Node {
    const { operands: letters, result } = OPS[op];
    const args = operands.slice() as Node[];
    for (let i = 0, count = args.length; i < count; i++) {
      const operand = operands[i];
      const wanted = typeFor(letters[i], own);
      if (typeof operand !== 'object') args[i] = this.constant(wanted, operand);
      else if (operand.type !== wanted) args[i] = this.as(wanted, operand);
    }
    return this.make(op, typeFor(result, own), args, numbers);
  }

  /** An operation with the type of its last operand that is a node. */
  op(op: Op, ...operands: Operand[]): Node {
    let last = operands.length - 1;
    while (typeof operands[last] !== 'object') last--;
    return this.typed(op, (operands[last] as Node).type, operands);
  }

  /** A loop or a carried value, which no other equals. */
  fresh(op: 'loop' | 'carry', args: readonly Node[]): Node {
    return new Node(this.#size++, op, (args.at(-1) as Node).type, args, NONE);
  }

  /** What differs from item to item unless it `isShared`. Indices are not `isOfData`. */
  input(
    op: Op,
    type: Type,
    numbers: readonly number[],
    traits: { isShared?: boolean; isOfData?: boolean; loops?: readonly Node[] } = {},
  ): Node {
    const { isShared = false, isOfData = !isShared, loops } = traits;
    return Object.assign(this.make(op, type, loops, numbers), {
      variance: isShared ? Variance.shared : Variance.varying,
      isOfData,
    });
  }

  constant(type: Type, value: number | bigint): Node {
    if (type === 'i64') VIEWS.i64[0] = BigInt(value);
    else if (isShort(type)) viewFor(type).fill(Number(value) as never);
    else viewFor(type)[0] = Number(value);
    return this.#ofBits(type, words[0], words[type === 'i64' || type === 'f64' ? 1 : 0]);
  }

  /** A mask that is the same for all items. */
  truth(isTrue: boolean): Node {
    this.#truths ??= [this.constant('m64', 0), this.constant('m64', -1)];
    return this.#truths[Number(isTrue)];
  }

  /** The lanes of a narrow constant fill both words. */
  #ofBits(type: Type, low: number, high: number): Node {
    const node = this.make('constant', type, NONE, [low, high]);
    words[0] = low;
    words[1] = high;
    node.value = viewFor(type)[0];
    return node;
  }

  /** The same bits, where true is all ones. Only a mask may change its width. */
  as(type: Type, node: Node): Node {
    if (node.type === type) return node;
    if (node.op === 'constant') return this.#ofBits(type, node.numbers[0], node.numbers[1]);
    if (isMask(type)) {
      const mask = isMask(node.type) ? node : this.typed('less', typeFor('I', node.type), [node, 0]);
      if (mask.type === type) return mask;
      return this.as(
        type,
        this.typed(bytesOf(type) > bytesOf(mask.type) ? 'widenMask' : 'narrowMask', mask.type, [mask]),
      );
    }
    if (isMask(node.type)) return this.typed('select', type, [node, this.constant(typeFor('I', type), -1), 0]);
    return this.make(isFloat(type) ? 'asFloat' : 'asInteger', type, [node]);
  }

  not(mask: Node): Node {
    return this.op('xor', mask, -1);
  }

  /** `node`, which is of another graph, with these arguments. */
  copy(node: Node, args: readonly Node[]): Node {
    const { op, type, numbers } = node;
    if (op === 'constant') return this.#ofBits(type, numbers[0], numbers[1]);
    if (op === 'loop' || op === 'carry') return this.fresh(op, args);
    if (node.role === 'input')
      return this.input(op, type, numbers, { isShared: node.isShared, isOfData: node.isOfData, loops: args });
    return this.make(op, type, args, numbers);
  }
}
