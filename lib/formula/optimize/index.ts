// The third stage. What a loop carries depends on later nodes, so the pass runs on guesses until they all hold.

import { type Effect, type Node, nodesBehind } from '../graph';
import { Bounds } from './bounds';
import { ANY } from './facts';
import { type Guess, type Known, Simplifier, type Twin } from './simplify';

const CARRIED_TWINS: readonly Twin[] = ['int', 'single', 'wrapped'];
/** A guess can fail in each pass, as along a chain of assignments. After so many passes, none is made. */
const MAX_PASSES = 12;
const NO_GUESS: Guess = { facts: ANY, twins: [] };

export function simplify(effects: readonly Effect[]): Effect[] {
  const nodes = nodesBehind(effects);
  const carried = nodes.filter(({ op }) => op === 'carry');
  const agains = new Map(nodes.filter(({ op }) => op === 'again').map((again) => [again.args[0], again]));
  const guesses = new Map<Node, Guess>();
  for (let pass = 0; ; pass++) {
    const simplifier = new Simplifier(nodes.some(({ op }) => op === 'read'));
    const known: Known[] = [];
    const waiting = new Map<Node, Map<Twin | 'node', Node>>();
    for (const node of nodes) {
      const args = node.args.map(({ id }) => known[id]);
      if (node.op !== 'carry') {
        known[node.id] = simplifier.visit(node, args);
        continue;
      }
      const firstFacts = node.lane === 'float64' && args[1].facts.grain >= 1 ? { ...args[1].facts, grain: 1 } : ANY;
      const { facts, twins } =
        pass < MAX_PASSES ? (guesses.get(node) ?? { facts: firstFacts, twins: CARRIED_TWINS }) : NO_GUESS;
      guesses.set(node, { facts, twins: twins.filter((twin) => args[1][twin]) });
      const [value, own] = simplifier.carry(node, args, guesses.get(node) as Guess);
      known[node.id] = value;
      waiting.set(node, own);
    }

    const bounds = new Bounds(({ id }) => known[id].facts, agains, carried);
    let isSettled = true;
    for (const [node, own] of waiting) {
      const [{ facts, twins }, next] = [guesses.get(node) as Guess, known[(node.next as Node).id]];
      const wider = facts === ANY ? undefined : bounds.widen(node, facts, pass);
      for (const [twin, lanes] of own) lanes.next = next[twin];
      if (!wider && [...own.keys()].every((twin) => next[twin])) continue;
      guesses.set(node, { facts: wider ?? facts, twins: twins.filter((twin) => next[twin]) });
      isSettled = false;
    }
    if (isSettled)
      return effects.map((effect) =>
        simplifier.finish(
          effect,
          effect.values.map(({ id }) => known[id]),
        ),
      );
  }
}
