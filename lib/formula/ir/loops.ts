// A graph's loops, which say what one item does, as loops over many. A carried value goes on in every lane, and means
// nothing once its item has left. Only the values that leave the loop are held under a mask.

import { OPERATIONS } from '../../host/operations';
import type { Lane, Node } from '../graph';
import { type Builder, isAll, type Loop, type Value } from './builder';
import { isMaskType, type Type, typeFor } from './form';

export const TYPES: Record<Lane, Type> = { int32: 'i32', int64: 'i64', float32: 'f32', float64: 'f64' };

/** The nodes that differ among the lanes of a lap. */
function varyingAmong(nodes: readonly Node[]): Set<Node> {
  const users = new Map(nodes.map((node) => [node, [] as Node[]]));
  for (const node of nodes) {
    const args = node.op === 'loop' ? [] : node.op === 'again' ? [node.args[2]] : [...node.args, node.next];
    for (const arg of args) users.get(arg as Node)?.push(node);
  }
  const isInput = ({ op }: Node): boolean => OPERATIONS[op as 'load']?.role === 'input';
  const varying = new Set(nodes.filter((node) => isInput(node) && !node.isShared));
  for (const node of varying) for (const user of users.get(node) ?? []) varying.add(user);
  return varying;
}

export class Loops {
  /** By the graph's loop, and by the value that ends it. */
  readonly all = new Map<Node | Value, Loop>();
  readonly #varying: Set<Node>;

  constructor(
    readonly b: Builder,
    readonly nodes: readonly Node[],
    readonly expanded: (node: Node) => Value,
  ) {
    this.#varying = nodes.some(({ op }) => op === 'loop') ? varyingAmong(nodes) : new Set();
  }

  #loopOf(node: Node): Loop {
    return this.all.get(node) as Loop;
  }

  innermostOf(loops: readonly Node[]): Loop | undefined {
    return loops.map((loop) => this.#loopOf(loop)).sort((a, b) => b.depth - a.depth)[0];
  }

  #maskOf(node: Node): Value {
    const value = this.expanded(node);
    return this.b.as(isMaskType(value.result) ? value.result : typeFor('M', value.result), value);
  }

  #both(a: Value, other: Value | undefined): Value {
    if (!other || isAll(other, -1)) return a;
    return isAll(a, -1) ? other : this.b.and(a, this.b.as(a.result, other));
  }

  #variable(loop: Loop, first: Value, isShared: boolean): Value {
    const carried = this.b.fresh('carry', first.result, [], { isShared, isOfData: first.isOfData, loop });
    loop.variables.set(carried, { first });
    return carried;
  }

  #setNext(carried: Value, next: Value): void {
    ((carried.loop as Loop).variables.get(carried) as { next?: Value }).next = this.b.as(carried.type, next);
  }

  begin(node: Node): Value {
    const [own, outer] = [this.#maskOf(node.args[0]), this.all.get(node.args[1])];
    const again = this.nodes.find(({ op, args }) => op === 'again' && args[0] === node) as Node;
    const entering = this.#both(own, outer?.active);
    const loop: Loop = {
      outer,
      depth: (outer?.depth ?? 0) + 1,
      counter: Number(again.value),
      diverges: this.#varying.has(again),
      enters: isAll(own, -1) ? undefined : this.b.withLanes(entering),
      variables: new Map(),
      inner: [],
    };
    const type = typeFor('M', TYPES[again.args[2].lane]);
    loop.active = loop.diverges ? this.#variable(loop, this.b.as(type, entering), false) : entering;
    this.all.set(node, loop);
    return entering;
  }

  carry(node: Node): Value {
    const first = this.b.as(node.flag ? typeFor('M', TYPES[node.lane]) : TYPES[node.lane], this.expanded(node.args[1]));
    return this.#variable(this.#loopOf(node.args[0]), first, !this.#varying.has(node));
  }

  end({ args: [start, , test, ...counts] }: Node): Value {
    const loop = this.#loopOf(start);
    const areCounted = counts.filter((_, i) => i % 2 === 0).map((mask) => this.b.as('m32', this.#maskOf(mask)));
    if (loop.counter > 0) loop.limited = undefined;
    else if (areCounted.every((mask) => isAll(mask, 0))) loop.limited = 'all';
    else if (!areCounted.some((mask) => isAll(mask, -1)))
      loop.limited = this.b.withLanes(
        this.#both(this.b.not(areCounted.reduce((a, b) => this.b.or(a, b))), loop.active),
      );
    loop.goesOn = this.b.withLanes(this.#both(this.#maskOf(test), loop.diverges ? loop.active : undefined));
    if (loop.diverges) this.#setNext(loop.active as Value, loop.goesOn);
    const end = this.b.fresh('again', 'm32', [], { isShared: true, isOfData: false, loop: loop.outer });
    loop.outer?.inner.push(end);
    this.all.set(end, loop);
    return end;
  }

  exit(node: Node): Value {
    const { b } = this;
    const [again, last] = node.args;
    const [loop, value] = [this.#loopOf(again.args[0]), this.expanded(last)];
    // Where all items leave together, the next value of the last turn is at hand.
    const same =
      !loop.diverges &&
      this.nodes.find((each) => each.next === last && each.args[0] === again.args[0] && each.id < node.id);
    const held = same
      ? this.expanded(same)
      : this.#variable(loop, b.constant(value.result, 0), !this.#varying.has(node));
    if (!same) this.#setNext(held, loop.diverges ? b.select(held.type, loop.active as Value, value, held) : value);
    const isOfData = value.isOfData || loop.diverges;
    return b.fresh('exit', held.type, [this.expanded(again), held], {
      isShared: held.isShared,
      isOfData,
      loop: loop.outer,
    });
  }

  /** Once all nodes are expanded. */
  link(): void {
    for (const node of this.nodes) if (node.next) this.#setNext(this.expanded(node), this.expanded(node.next));
  }
}
