// Narrows a graph's lanes. What a loop carries depends on later nodes, so the pass runs on guesses until they all hold.

import { ANY } from '../graph/facts';
import { ByNode, type Effect, type Node, nodesBehind, valuesOf } from '../graph/node';
import { Bounds } from './bounds';
import { type Carried, type Guess, Narrowing, type Twin } from './twins';

const CARRIED_TWINS: readonly Twin[] = ['int', 'single', 'wrapped'];
/** A guess can fail in each pass, as along a chain of assignments. After so many passes, none is made. */
const MAX_PASSES = 12;
const NO_GUESS: Guess = { facts: ANY, twins: [] };

export function narrow(effects: readonly Effect[]): Effect[] {
  const nodes = nodesBehind(valuesOf(effects));
  const carried = nodes.filter(({ op }) => op === 'carry');
  const agains = new Map(nodes.filter(({ op }) => op === 'again').map((again) => [again.args[0], again]));
  const indices = nodes.filter(({ op }) => op === 'toIndex');
  const subscripts = new Set(nodesBehind(indices));
  const guesses = new Map<Node, Guess>();
  for (let pass = 0; ; pass++) {
    const narrowing = new Narrowing();
    const copies = new ByNode<Node>();
    const copyOf = (node: Node): Node => copies.get(node) as Node;
    const waiting = new Map<Node, Carried>();
    for (const node of nodes) {
      const args = node.args.map(copyOf);
      if (node.op !== 'carry') {
        copies.set(node, narrowing.visit(node, args, subscripts.has(node)));
        continue;
      }
      const [first, own] = [args[1].facts, narrowing.twinsOf(args[1])];
      const firstFacts = node.type === 'f64' && first.grain >= 1 ? { ...first, grain: 1 } : ANY;
      const { facts, twins } =
        pass < MAX_PASSES ? (guesses.get(node) ?? { facts: firstFacts, twins: CARRIED_TWINS }) : NO_GUESS;
      guesses.set(node, { facts, twins: twins.filter((twin) => own[twin]) });
      const [value, lanes] = narrowing.carry(args, guesses.get(node) as Guess);
      copies.set(node, value);
      waiting.set(node, lanes);
    }

    const bounds = new Bounds((node) => copyOf(node).facts, agains, carried);
    let isSettled = true;
    for (const [node, lanes] of waiting) {
      const [{ facts, twins }, next] = [guesses.get(node) as Guess, copyOf(node.next as Node)];
      const nexts = { ...narrowing.twinsOf(next), node: next };
      const wider = facts === ANY ? undefined : bounds.widen(node, facts, pass);
      for (const [twin, each] of lanes) each.next = nexts[twin];
      if (!wider && [...lanes.keys()].every((twin) => nexts[twin])) continue;
      guesses.set(node, { facts: wider ?? facts, twins: twins.filter((twin) => nexts[twin]) });
      isSettled = false;
    }
    if (isSettled) return effects.map((effect) => narrowing.finish({ ...effect, values: effect.values.map(copyOf) }));
  }
}
