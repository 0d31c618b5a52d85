// Where each operand of a program is.

import type { Node } from './graph';

/** How many of each a program is called with. */
export interface Counts {
  readonly outputs: number;
  readonly inputs: number;
  readonly scalars: number;
}

const scratch = new DataView(new ArrayBuffer(8));

/** As the 64 bits that fill its slot. */
function wordOf({ lane, value }: Pick<Node, 'lane' | 'value'>): bigint {
  if (lane === 'int64') return value as bigint;
  if (lane === 'float64') scratch.setFloat64(0, Number(value));
  else for (const at of [0, 4]) scratch[lane === 'int32' ? 'setInt32' : 'setFloat32'](at, Number(value));
  return scratch.getBigInt64(0);
}

/** What `abs` and `negate` combine their operand with. */
export function signMaskFor({ op, lane }: Node): bigint[] {
  const sign = wordOf({ lane, value: -0 });
  return op === 'abs' ? [~sign] : op === 'negate' ? [sign] : [];
}

/** Numbers the places: output columns, input columns, scalars, constants, and then the slots that steps write. */
export class Places {
  readonly constants: bigint[];
  readonly #firstSlot: number;
  readonly #ofWords = new Map<bigint, number>();
  readonly #ofNodes = new Map<Node, number>();
  readonly #free: number[] = [];
  #next: number;

  constructor(
    readonly counts: Counts,
    nodes: readonly Node[],
  ) {
    this.#firstSlot = counts.outputs + counts.inputs;
    this.constants = Array(counts.scalars).fill(0n);
    for (const word of new Set(nodes.flatMap((node) => (node.op === 'constant' ? [wordOf(node)] : signMaskFor(node)))))
      this.#ofWords.set(word, this.#firstSlot + this.constants.push(word) - 1);
    this.#next = this.#firstSlot + this.constants.length;
  }

  get slots(): number {
    return this.#next - this.#firstSlot;
  }

  ofWord(word: bigint): number {
    return this.#ofWords.get(word) as number;
  }

  of(node: Node): number {
    if (node.op === 'constant') return this.ofWord(wordOf(node));
    if (node.op === 'column') return this.counts.outputs + Number(node.value);
    return node.op === 'scalar' ? this.#firstSlot + Number(node.value) : (this.#ofNodes.get(node) as number);
  }

  /** The first of some adjacent slots, which nothing else will use. */
  reserve(count: number): number {
    this.#next += count;
    return this.#next - count;
  }

  assign(node: Node, slot = this.#free.pop() ?? this.reserve(1)): number {
    this.#ofNodes.set(node, slot);
    return slot;
  }

  release(node: Node): void {
    this.#free.push(this.of(node));
  }
}
