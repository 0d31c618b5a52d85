// Puts a graph's nodes in an order for one accumulator.

import { behindCasts, type Node } from './graph';

/** Stands for the accumulator among a step's operands. */
export const HELD = 'held';

export interface Step<Action> {
  /** Computes a node, fetches one that is in memory, or does something else with the one that is held. */
  readonly action: Node | 'fetch' | Action;
  readonly operands: readonly (Node | typeof HELD)[];
}

export class Schedule<Action> {
  readonly steps: Step<Action>[] = [];
  readonly #done = new Set<Node>();
  #held: Node | undefined;

  /** `isGiven` tells the nodes that are in memory from the start. */
  constructor(readonly isGiven: (node: Node) => boolean) {}

  /** Without recursion, since a chain can be thousands of nodes long. */
  compute(root: Node): void {
    const isReady = (node: Node): boolean => this.isGiven(node) || this.#done.has(node);
    const pending = [behindCasts(root)];
    for (let node = pending.at(-1); node; node = pending.at(-1)) {
      if (isReady(node)) {
        pending.pop();
        continue;
      }
      const args = node.args.map(behindCasts);
      // The deepest goes first, so that few values wait in slots. The last stays in the accumulator.
      const [next] = args.filter((arg) => !isReady(arg)).sort((a, b) => b.depth - a.depth);
      if (next) {
        pending.push(next);
        continue;
      }
      // Of three operands, only one can be the accumulator.
      const isHeld = (arg: Node, i: number): boolean =>
        arg === this.#held && (args.length < 3 || args.indexOf(arg) === i);
      this.steps.push({ action: node, operands: args.map((arg, i) => (isHeld(arg, i) ? HELD : arg)) });
      this.#done.add(node);
      this.#held = node;
    }
  }

  /** Does an `action` that leaves `node` in the accumulator. */
  perform(action: Action, node: Node): void {
    this.steps.push({ action, operands: [] });
    this.#held = node;
  }

  /** Does `action` with `root` in the accumulator, and `others` in memory. */
  use(root: Node, action: Action, others: readonly Node[] = []): void {
    const node = behindCasts(root);
    for (const other of others) this.compute(other);
    this.compute(node);
    if (this.#held !== node) this.steps.push({ action: 'fetch', operands: [node] });
    this.#held = node;
    this.steps.push({ action, operands: others.map(behindCasts) });
  }
}
