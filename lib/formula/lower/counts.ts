// Whether a loop's count is fixed at its entry. Such a loop surely ends, so the limit on turns spares it.

import type { Graph } from '../graph/graph';
import type { Node } from '../graph/node';

/** A value in the first turn, and what each turn adds to it. */
interface Progression {
  readonly first: Node;
  readonly step: Node;
}

/** A longer chain of sums is not followed. */
const MAX_CHAIN = 16;
/** So many steps are far fewer than it takes for a double to stop changing. */
const MOST_STEPS = 2 ** 50;

class Counter {
  constructor(
    readonly g: Graph,
    readonly loop: Node,
  ) {}

  #varies(node: Node): boolean {
    return node.depth >= this.loop.nesting;
  }

  /** What `value` adds to `carried`, if that is the same in every turn. */
  #stepFrom(carried: Node, value: Node, depth = 0): Node | undefined {
    const { g } = this;
    if (value === carried) return g.constant('f64', 0);
    if (depth > MAX_CHAIN || (value.op !== 'add' && value.op !== 'subtract')) return undefined;
    const [a, b] = value.op === 'add' && !this.#varies(value.args[0]) ? value.args.toReversed() : value.args;
    const step = !this.#varies(b) && this.#stepFrom(carried, a, depth + 1);
    return step ? g.op(value.op, step, b) : undefined;
  }

  #progressionOf(node: Node, depth = 0): Progression | undefined {
    const { g } = this;
    const { op, args, next } = node;
    if (node.type !== 'f64' || depth > MAX_CHAIN) return undefined;
    if (!this.#varies(node)) return { first: node, step: g.constant('f64', 0) };
    if (op === 'carry') {
      const step = next && args[0] === this.loop && this.#stepFrom(node, next);
      return step ? { first: args[1], step } : undefined;
    }
    if (op !== 'add' && op !== 'subtract' && op !== 'multiply') return undefined;
    const varying = args.filter((arg) => this.#varies(arg));
    const line = varying.length === 1 && this.#progressionOf(varying[0], depth + 1);
    if (!line) return undefined;
    const withPart = (part: Node, other?: number): Node =>
      g.op(op, ...args.map((arg) => (arg === varying[0] ? part : (other ?? arg))));
    return { first: withPart(line.first), step: withPart(line.step, op === 'multiply' ? undefined : 0) };
  }

  /** For a loop that goes on while `low` is below `high`, or with `isUnequal` while they differ. */
  #countOf(low: Node, high: Node, { isUnequal = false, endsAtNaN = false }): Node[] {
    const { g } = this;
    const [a, b] = [low, high].map((side) => this.#progressionOf(side));
    if (!a || !b || !(this.#varies(low) || this.#varies(high))) return [];
    const [gap, closing] = [g.op('subtract', b.first, a.first), g.op('subtract', a.step, b.step)];
    const turns = g.op('divide', gap, closing);
    const size = g.op('add', g.op('abs', a.first), g.op('abs', b.first));
    const reach = g.op('multiply', isUnequal ? g.op('abs', closing) : closing, MOST_STEPS);
    const isWhole = (number: Node): Node => g.op('equal', g.op('trunc', number), number);
    const conditions = [
      g.op('less', 0, reach),
      endsAtNaN ? g.not(g.op('lessOrEqual', reach, size)) : g.op('less', size, reach),
      ...(isUnequal ? [g.op('lessOrEqual', 0, turns), ...[a.first, b.first, closing, turns].map(isWhole)] : []),
    ];
    return [conditions.reduce((all, next) => g.op('and', all, next)), turns];
  }

  /** The counts of all comparisons that must come out as they do for `test` to be true. */
  countsIn(test: Node): Node[] {
    const counts: Node[] = [];
    const [ifTrue, ifFalse] = [new Set<Node>(), new Set<Node>()];
    const pending: [Node, boolean][] = [[test, true]];
    const add = (node: Node, holds: boolean): void => {
      const seen = holds ? ifTrue : ifFalse;
      if (!seen.has(node)) pending.push([node, holds]);
      seen.add(node);
    };
    for (const [{ op, args }, holds] of pending) {
      const [a, b] = args;
      const isBesideTrue = b?.isAll(-1);
      if (op === 'xor' && isBesideTrue) add(a, !holds);
      else if (op === (holds ? 'and' : 'or') || (op === 'and' && isBesideTrue)) for (const arg of args) add(arg, holds);
      // A number is truthy while its size is above 0.
      else if (op === 'less' && holds && b.op === 'abs' && a.op === 'constant' && a.value === 0)
        counts.push(...this.#countOf(a, b.args[0], { isUnequal: true }));
      else if (op === 'less' || op === 'lessOrEqual')
        counts.push(...(holds ? this.#countOf(a, b, { endsAtNaN: true }) : this.#countOf(b, a, {})));
      else if (op === 'equal' && !holds) counts.push(...this.#countOf(a, b, { isUnequal: true }));
    }
    return counts;
  }
}

/**
 * Pairs of nodes, which no turn changes: a mask of the items for which a counter ends the loop, and about the most further
 * turns that this counter allows. `goesOn` is the test after a turn, and the loop's carried values have their next ones.
 */
export const countsOf = (g: Graph, loop: Node, goesOn: Node): Node[] => new Counter(g, loop).countsIn(goesOn);
