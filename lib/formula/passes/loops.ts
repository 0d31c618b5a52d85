// A graph's loops, which say what one item does, as loops over many. A carried value goes on in every lane, and means
// nothing once its item has left. Only the values that leave the loop are held under a mask. They become:
//
//   loop(enters, outer?)            It runs if any lane enters.
//   again(loop, goesOn, limited)    It turns while any lane goes on. The limit on turns holds for the lanes in `limited`.
//   exit(again, carry)              What that carried value would be in the next turn.

import type { Graph } from '../graph/graph';
import { type Node, testOf, Variance } from '../graph/node';

/** A loop that ends after as many turns as one of the call's scalars says. */
export interface Cap {
  readonly again: Node;
  readonly word: number;
}

export class Loops {
  /** By the old graph's loop: its end, and the items that run this turn. */
  readonly #agains = new Map<Node, Node>();
  readonly #active = new Map<Node, Node>();
  /** By the old graph's loop and a next value, a carried value that has it. */
  readonly #carried = new Map<string, Node>();

  constructor(
    readonly g: Graph,
    nodes: readonly Node[],
    readonly expanded: (node: Node) => Node,
    readonly cap?: Cap,
  ) {
    for (const node of nodes) if (node.op === 'again') this.#agains.set(node.args[0], node);
  }

  /** Whether an item may leave before the others. */
  #diverges(loop: Node): boolean {
    return !(this.#agains.get(loop) as Node).isShared;
  }

  #both(mask: Node, other: Node | undefined): Node {
    return !other ? mask : mask.isAll(-1) ? other : this.g.typed('and', mask.type, [mask, other]);
  }

  #variable(loop: Node, first: Node, isShared: boolean): Node {
    const variance = isShared ? Variance.shared : Variance.varying;
    return Object.assign(this.g.fresh('carry', [this.expanded(loop), first]), { variance });
  }

  begin(old: Node): Node {
    const [own, outer] = [this.expanded(old.args[0]), old.args[1]];
    const entering = this.#both(own, this.#active.get(outer));
    const loop = this.g.fresh('loop', [own.isAll(-1) ? own : entering, ...(outer ? [this.expanded(outer)] : [])]);
    const { type } = testOf(this.#agains.get(old) as Node);
    const active = this.#diverges(old) && this.g.fresh('carry', [loop, this.g.as(type, entering)]);
    this.#active.set(old, active ? Object.assign(active, { variance: Variance.varying }) : entering);
    return loop;
  }

  carry(old: Node): Node {
    const [loop, first] = old.args;
    this.#carried.set(`${loop.id} ${old.next?.id}`, old);
    return this.#variable(loop, this.expanded(first), old.isShared);
  }

  end(old: Node): Node {
    const { g } = this;
    const [loop, test, ...counts] = old.args;
    const active = this.#active.get(loop) as Node;
    const areCounted = counts.map((mask) => g.as('m32', this.expanded(mask)));
    const uncounted = g.not(
      areCounted.reduce((any, next) => g.op('or', any, next), g.constant('m32', old.numbers[0] > 0 ? -1 : 0)),
    );
    const goesOn = this.#both(this.expanded(test), this.#diverges(loop) ? active : undefined);
    if (this.#diverges(loop)) active.next = g.as(active.type, goesOn);
    const limited = uncounted.op === 'constant' ? uncounted : this.#both(uncounted, active);
    const capped = old === this.cap?.again ? this.#both(goesOn, this.#isBelowCap(loop, this.cap)) : goesOn;
    return g.make('again', goesOn.type, [this.expanded(loop), capped, limited], old.numbers);
  }

  #isBelowCap(loop: Node, { word }: Cap): Node {
    const { g } = this;
    const turns = this.#variable(loop, g.constant('f64', 0), true);
    turns.next = g.op('add', turns, 1);
    return g.op('less', turns.next, g.make('scalar', 'f64', [], [word]));
  }

  /** The items that would have gone on. */
  unfinishedBy({ again }: Cap): Node {
    const active = this.#active.get(again.args[0]) as Node;
    return this.g.as('m32', this.g.make('exit', active.type, [this.expanded(again), active]));
  }

  exit(old: Node): Node {
    const { g } = this;
    const [again, last] = old.args;
    const [loop, value] = [again.args[0], this.expanded(last)];
    // A carried value can hold its own last one, unless that differs among items that share it.
    const carried = this.#carried.get(`${loop.id} ${last.id}`);
    const isOwn = carried && !(carried.isShared && this.#diverges(loop));
    const held = isOwn ? this.expanded(carried) : this.#variable(loop, g.constant(value.type, 0), old.isShared);
    held.next = this.#diverges(loop) ? g.op('select', this.#active.get(loop) as Node, value, held) : value;
    const exit = g.make('exit', held.type, [this.expanded(again), held]);
    return Object.assign(exit, { variance: held.variance, isOfData: value.isOfData || this.#diverges(loop) });
  }
}
