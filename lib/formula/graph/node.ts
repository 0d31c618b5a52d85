// One operation on lanes. Every stage from the types on works on graphs of these.

import type { ElementType, Ending } from '../../host/enums';
import { both, type Facts, factsOf, integers } from './facts';
import { bytesOf, OPS, type Op, type Operation, type Type } from './operations';

/** Over which items a value stays the same: those of a whole call, those of a lap, or none. */
export const Variance = { uniform: 0, shared: 1, varying: 2 } as const;
export type Variance = (typeof Variance)[keyof typeof Variance];

const { uniform, shared, varying } = Variance;

export class Node {
  readonly role: Operation['role'];
  /** Of a constant. A mask is -1 or 0. */
  value: number | bigint = 0;
  /** Of a carried value: what it is in the next turn. */
  next: Node | undefined = undefined;
  variance: Variance;
  /** Whether it depends on what the items hold, and not just on where they are. */
  isOfData: boolean;
  /** The innermost one whose turns it depends on. */
  readonly loop: Node | undefined;
  /** Of a loop: 1 for an outermost one, and so on. */
  readonly nesting: number = 0;
  /** What is known of it from elsewhere, and not from its arguments. */
  stated: Facts | undefined = undefined;
  /** Its graph's own notes: an older node with the same hash, and what the rules have made of this one. */
  ofSameHash: Node | undefined = undefined;
  rewritten: Node | undefined = undefined;
  #facts: Facts | undefined = undefined;

  constructor(
    readonly id: number,
    readonly op: Op,
    /** Of the result. */
    readonly type: Type,
    readonly args: readonly Node[],
    /** The plain numbers of its signature, such as a load's column. */
    readonly numbers: readonly number[],
  ) {
    const { role } = OPS[op];
    let variance: Variance = role === 'input' ? varying : role === 'pure' ? uniform : shared;
    let isOfData = role === 'input';
    let loop: Node | undefined;
    for (let i = 0, count = args.length; i < count; i++) {
      const arg = args[i];
      if (variance !== varying && arg.variance > variance) variance = arg.variance;
      if (arg.loop !== undefined && (!loop || arg.loop.nesting > loop.nesting)) loop = arg.loop;
      isOfData ||= arg.isOfData || arg.type === 'table';
    }
    // The items that enter a loop, or that its counter stops, all turn together.
    this.variance = op === 'loop' ? shared : op === 'again' ? varianceOfEnd(this) : variance;
    this.isOfData = isOfData && this.variance === varying;
    this.role = role;
    this.loop = op === 'loop' ? this : op === 'again' ? args[0].args[1] : op === 'exit' ? args[0].loop : loop;
    if (op === 'loop') this.nesting = (args[1]?.nesting ?? 0) + 1;
  }

  get isUniform(): boolean {
    return this.variance === uniform;
  }

  /** A uniform value is shared too. */
  get isShared(): boolean {
    return this.variance !== varying;
  }

  /** How many loops it lies in. */
  get depth(): number {
    return this.loop?.nesting ?? 0;
  }

  /** What a load or a read takes. */
  get element(): ElementType {
    return this.numbers[this.args[0]?.type === 'table' ? 0 : 2] as ElementType;
  }

  /** An item's work, as the bytes that a copy would move in that time. */
  get weight(): number {
    return this.isUniform ? 0 : ((OPS[this.op].weight || 1) * bytesOf(this.type)) / 4;
  }

  get facts(): Facts {
    return this.#facts ?? this.#workOutFacts();
  }

  /** Without recursion, since a chain can be thousands of nodes long. */
  #workOutFacts(): Facts {
    const pending: Node[] = [this];
    for (let waiting = 1; waiting > 0; waiting = pending.length) {
      const node = pending[waiting - 1];
      const { args } = node;
      for (let i = args.length; i-- > 0; ) if (args[i].#facts === undefined) pending.push(args[i]);
      if (pending.length === waiting) (pending.pop() as Node).#facts ??= factsOf(node);
    }
    return this.#facts as Facts;
  }

  /** Adds what is known from elsewhere. That must hold for every use of this node. */
  refine(facts: Facts): this {
    this.#facts = both(this.facts, facts);
    return this;
  }

  /** As `refine`, for a graph whose facts are not needed yet. */
  within(min: number, max: number): this {
    this.stated = this.stated ? both(this.stated, integers(min, max)) : integers(min, max);
    return this;
  }

  /** Takes the facts of `same`, which has the very values, where those are worked out. */
  inherit(same: Node): this {
    return same.#facts ? this.learn(same.#facts) : this;
  }

  /** As `refine`, but these facts spare the work on those of its arguments. */
  learn(facts: Facts): this {
    if (this.op !== 'constant') this.#facts = this.#facts ? both(this.#facts, facts) : facts;
    return this;
  }

  /** Whether it is a constant with all its bits as in `word`. */
  isAll(word: 0 | -1): boolean {
    return this.op === 'constant' && this.numbers[0] === word && this.numbers[1] === word;
  }
}

/** Values by the ids of one graph's nodes. */
export type ByNode<Value> = Value[];

/** It has room for these nodes, since V8 makes a hash table of an array that is written far past its end. */
export function byNode<Value>(nodes: readonly Node[]): ByNode<Value> {
  return new Array((nodes.at(-1)?.id ?? 0) + 1);
}

/** The operand of a loop's end that its lanes are tested by. */
export const testOf = ({ args }: Node): Node => args[1];

const varianceOfEnd = (again: Node): Variance => Math.max(shared, testOf(again).variance) as Variance;

/** The nodes that `roots` depend on, each after its arguments. The search goes no further than a node that `isEnd`. */
export function nodesBehind(roots: readonly Node[], isEnd?: (node: Node) => boolean): Node[] {
  const reached: ByNode<Node> = [];
  const pending = [...roots];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    const { id, args, next } = node;
    if (id >= reached.length) reached.length = id + 1;
    else if (reached[id] !== undefined) continue;
    reached[id] = node;
    if (isEnd?.(node)) continue;
    for (let i = args.length; i-- > 0; ) pending.push(args[i]);
    if (next !== undefined) pending.push(next);
  }
  return reached.filter(Boolean);
}

/** A carried value also varies if its next one does, which comes after it. So this ends the analysis, once all are there. */
export function settleVariance(nodes: readonly Node[]): void {
  const pending = nodes.filter((node) => node.next !== undefined && node.isShared && !node.next.isShared);
  if (pending.length === 0) return;
  const users = new Map<Node | undefined, Node[]>(nodes.map((node) => [node, []]));
  for (const node of nodes) {
    const args = node.op === 'loop' ? [] : node.op === 'again' ? [testOf(node)] : [...node.args, node.next];
    for (const arg of args) users.get(arg)?.push(node);
  }
  for (const node of pending) {
    if (!node.isShared) continue;
    node.variance = varying;
    pending.push(...(users.get(node) as Node[]));
  }
}

export type EndingName = keyof typeof Ending;

/** An end of a graph: what becomes of some values. */
export interface Effect {
  /** `keep` only makes a loop run. `fail` ends the call if its mask is set for any item. */
  readonly op: 'store' | 'storeBits' | 'storeAt' | 'keep' | 'fail' | EndingName;
  /** For a reduction: its value, and a mask of the items that count. `storeAt` has an index after those. */
  readonly values: readonly Node[];
  /** Among the outputs, the tables, or a reduction's rings, of which each result has room for two. For `fail`, its `Fault`. */
  readonly column: number;
  /** The bytes that a store writes of each value. */
  readonly width?: number;
  /** The component that a reduction absorbs. */
  readonly component?: number;
  /** Forbids narrower lanes for a reduction. */
  readonly keepsLanes?: boolean;
}

export const isStore = ({ op }: Effect): boolean => op === 'store' || op === 'storeBits';
export const valuesOf = (effects: readonly Effect[]): Node[] => effects.flatMap(({ values }) => values);
