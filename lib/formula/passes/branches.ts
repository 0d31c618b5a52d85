// Finds the work that only one way of a choice needs. If that is much, a lap skips it when none of its lanes goes that way.

import { type ByNode, byNode, type Node } from '../graph/node';
import { isMask } from '../graph/operations';

/** On less work, the test and its mispredictions cost more than a skip is likely to gain. A call of `Math.exp` weighs 32. */
export const LEAST_SKIPPED_WEIGHT = 48;

/** The lanes in which `mask` is set, or clear if it `isNegated`, among those of the parent. */
export class Branch {
  readonly depth: number;
  /** Of the nodes that matter in no other lanes. */
  weight = 0;
  readonly #children = new Map<number, Branch>();

  constructor(
    readonly parent?: Branch,
    readonly mask?: Node,
    readonly isNegated = false,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  child(mask: Node, isNegated: boolean): Branch {
    const key = 2 * mask.id + Number(isNegated);
    if (!this.#children.has(key)) this.#children.set(key, new Branch(this, mask, isNegated));
    return this.#children.get(key) as Branch;
  }

  /** The innermost branch that holds both. */
  joinedWith(other: Branch): Branch {
    let own: Branch = this;
    for (let theirs = other; own !== theirs; ) {
      if (own.depth >= theirs.depth) own = own.parent as Branch;
      else theirs = theirs.parent as Branch;
    }
    return own;
  }
}

/** Deeper choices count as part of the branch around them. */
const MAX_DEPTH = 8;

/** Loads cost nothing until they are used, and what lanes share is computed once. */
export const isSkippable = ({ role, isShared }: Node): boolean => role === 'pure' && !isShared;

const isLogic = ({ op, type }: Node): boolean => (op === 'and' || op === 'or' || op === 'andNot') && isMask(type);
export const isChoice = (node: Node): boolean => node.op === 'select' || isLogic(node);

export class Branches {
  readonly #all = new Branch();
  readonly #branches: ByNode<Branch | undefined>;
  /** By node, how many operands of others it is. */
  readonly uses: ByNode<number>;

  constructor(nodes: readonly Node[]) {
    this.#branches = byNode(nodes);
    this.uses = byNode(nodes);
    for (const { next } of nodes) if (next) this.#use(next, this.#all);
    for (let at = nodes.length; at-- > 0; ) {
      const node = nodes[at];
      for (let i = 0; i < node.args.length; i++) this.#use(node.args[i], this.#branchOfOperand(node, i));
      if (!isSkippable(node)) continue;
      for (let branch = this.#of(node); branch.parent; branch = branch.parent) branch.weight += node.weight;
    }
  }

  #of({ id }: Node): Branch {
    return this.#branches[id] ?? this.#all;
  }

  #use({ id }: Node, branch: Branch): void {
    this.#branches[id] = this.#branches[id]?.joinedWith(branch) ?? branch;
    this.uses[id] = (this.uses[id] ?? 0) + 1;
  }

  /** Of two masks that are combined, the earlier decides whether the later matters. */
  #branchOfOperand(node: Node, i: number): Branch {
    const { op, args } = node;
    const own = isSkippable(node) ? this.#of(node) : this.#all;
    const mask =
      op === 'select' && i > 0 ? args[0] : isLogic(node) && args[1 - i].id < args[i].id ? args[1 - i] : undefined;
    // A loop ends before its mask of the items that still run is empty.
    if (!mask || mask.op === 'carry' || own.depth === MAX_DEPTH) return own;
    return own.child(mask, op === 'select' ? i === 2 : op === 'or' || (op === 'andNot' && i === 1));
  }

  /** The branch in which alone `node` needs `operand`, if that has enough work to skip. */
  costlyBranchOf(node: Node, operand: Node): Branch | undefined {
    const branch = this.#branchOfOperand(node, node.args.indexOf(operand));
    const isCostly = branch.weight >= LEAST_SKIPPED_WEIGHT && branch !== this.#of(node);
    return isCostly && this.isWithin(operand, branch) ? branch : undefined;
  }

  isWithin(node: Node, branch: Branch): boolean {
    return isSkippable(node) && this.#of(node).joinedWith(branch) === branch;
  }
}
