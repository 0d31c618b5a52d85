// Finds the facts of every node, and simplifies the graph by them. What a loop carries depends on later nodes, so the pass runs
// on guesses until they all hold.

import { ANY, type Facts } from '../graph/facts';
import { Graph } from '../graph/graph';
import { byNode, type Effect, type Node, nodesBehind, valuesOf } from '../graph/node';
import { tableOf } from '../graph/patterns';
import { Bounds, withoutRange } from './bounds';
import type { Lengths } from './lengths';
import { SIMPLIFICATIONS, SPELLINGS } from './rules';

export const PLAIN_RULES = tableOf([...SIMPLIFICATIONS, ...SPELLINGS]);

/** A guess can fail in each pass, as along a chain of assignments. After so many passes, none is made. */
const MAX_PASSES = 12;

function firstGuess({ type, facts }: Node): Facts {
  return type !== 'f64' ? ANY : facts.grain >= 1 ? { ...facts, grain: 1 } : withoutRange(facts);
}

/** The new graph, and the effects in it. */
export function findRanges(effects: readonly Effect[], lengths: Lengths): [Graph, Effect[]] {
  const nodes = nodesBehind(valuesOf(effects));
  const carried = nodes.filter(({ op }) => op === 'carry');
  const agains = new Map(nodes.filter(({ op }) => op === 'again').map((again) => [again.args[0], again]));
  const guesses = new Map<Node, Facts>();
  for (let pass = 0; ; pass++) {
    const g = new Graph(PLAIN_RULES);
    const copies = byNode<Node>(nodes);
    const copyOf = ({ id }: Node): Node => copies[id];
    for (const node of nodes) {
      const args = node.args.map(copyOf);
      const copy = args[0]?.type === 'table' ? lengths.copy(g, node, args) : g.copy(node, args);
      if (node.op === 'carry') guesses.set(node, pass < MAX_PASSES ? (guesses.get(node) ?? firstGuess(args[1])) : ANY);
      const known = node.op === 'carry' ? guesses.get(node) : node.stated;
      copies[node.id] = known ? copy.refine(known) : copy;
    }

    const bounds = new Bounds((node) => copyOf(node).facts, agains, carried);
    let isSettled = true;
    for (const node of carried) {
      const facts = guesses.get(node) as Facts;
      const wider = facts === ANY ? undefined : bounds.widen(node, facts, pass);
      copyOf(node).next = copyOf(node.next as Node);
      guesses.set(node, wider ?? facts);
      isSettled &&= !wider;
    }
    if (isSettled) return [g, effects.map((effect) => ({ ...effect, values: effect.values.map(copyOf) }))];
  }
}
