// Puts a graph's nodes in order. Each comes as late as it can, and the highest operand first, so that few wait in
// registers. But it stands outside every loop whose turns it does not depend on, and within a region if only a costly branch needs it.

import { LaneType, MAX_REGIONS } from '../../host/enums';
import type { Line } from '../form';
import type { Graph } from '../graph/graph';
import { type ByNode, byNode, type Node, nodesBehind } from '../graph/node';
import { type Instruction, isMask, OPS, type Type } from '../graph/operations';
import { type Branch, Branches, isChoice, LEAST_SKIPPED_WEIGHT } from './branches';
import { type Expanded, withLanes } from './expand';

/** A loop goes before the values around it, which would only wait in registers. */
const HEIGHT_OF_A_LOOP = 2 ** 20;
const LANE_TYPES = Object.keys(LaneType) as Type[];
const NONE: readonly Node[] = [];

/** The nodes that must stand before this one. A loop's end places what the loop needs by itself. */
function operandsOf({ op, role, args }: Node): readonly Node[] {
  if (role === 'structure') return op === 'exit' ? [args[0]] : NONE;
  return role === 'input' ? NONE : args;
}

/** The type of the instruction, which for a comparison or a conversion is that of its operand. */
function ownTypeOf({ op, type, args, numbers }: Node): Type {
  if (op === 'table' || op === 'entries') return op === 'table' ? 'i32' : LANE_TYPES[numbers[3]];
  const { result } = OPS[op];
  return result === 'T' || result === '' || args.length === 0 ? type : args[0].type;
}

class Schedule {
  readonly lines: Line[] = [];
  /** By node: where it stands, where its variable does, and the longest chain of work on items behind it. */
  readonly #positions: ByNode<number | undefined>;
  readonly #variables: ByNode<number> = [];
  readonly #heights: ByNode<number>;
  /** By loop, its carried values and the ends of the loops within. */
  readonly #members = new Map<Node | undefined, Node[]>();
  /** Undefined if the graph has no choice. */
  readonly #branches: Branches | undefined;
  /** How many regions the next line lies in. */
  #depth = 0;

  constructor(
    readonly g: Graph,
    nodes: readonly Node[],
  ) {
    this.#branches = nodes.some(isChoice) ? new Branches(nodes) : undefined;
    this.#positions = byNode(nodes);
    this.#heights = byNode(nodes);
    for (const node of nodes) {
      const { op } = node;
      this.#heights[node.id] = this.#heightOf(node);
      if (op === 'loop') this.#members.set(node, []);
      if (op === 'carry' || op === 'again') this.#members.get(op === 'carry' ? node.args[0] : node.loop)?.push(node);
    }
  }

  #heightOf(node: Node): number {
    if (node.role === 'structure') return node.op === 'again' || node.op === 'exit' ? HEIGHT_OF_A_LOOP : 0;
    if (node.isUniform) return 0;
    const operands = operandsOf(node);
    let highest = 0;
    for (let i = operands.length; i-- > 0; ) highest = Math.max(highest, this.#heights[operands[i].id]);
    return highest + 1;
  }

  /** A choice's condition goes last, since mask registers are few. */
  #urgencyOf({ id, type }: Node): number {
    return isMask(type) ? -1 / (1 + this.#heights[id]) : this.#heights[id];
  }

  #push(name: Instruction, type: Type, ...args: number[]): number {
    if (name === 'loop' || name === 'when') this.#depth++;
    if (name === 'again' || name === 'end') this.#depth--;
    return this.lines.push({ name, type, args }) - 1;
  }

  /** Without recursion, since a chain can be thousands of nodes long. */
  place(wanted: Node): number {
    const pending = [wanted];
    const positions = this.#positions;
    for (let waiting = 1; waiting > 0; waiting = pending.length) {
      const node = pending[waiting - 1];
      const operands = operandsOf(node);
      let next: Node | undefined;
      for (let i = 0, count = operands.length; i < count; i++) {
        const operand = operands[i];
        if (positions[operand.id] === undefined && (!next || this.#urgencyOf(operand) > this.#urgencyOf(next)))
          next = operand;
      }
      const branch = next && this.#depth < MAX_REGIONS && this.#branches?.costlyBranchOf(node, next);
      if (branch) pending.push(...this.#placeWithin(branch, next as Node));
      else if (next) pending.push(next);
      else positions[(pending.pop() as Node).id] ??= this.#write(node);
    }
    return positions[wanted.id] as number;
  }

  /** Places `wanted` in a region of `branch`, or else gives the nodes to place first. */
  #placeWithin(branch: Branch, wanted: Node): Node[] {
    const [positions, branches, mask] = [this.#positions, this.#branches as Branches, branch.mask as Node];
    const [uses, outside] = [new Map([[wanted, 0]]), new Set(positions[mask.id] === undefined ? [mask] : [])];
    let weight = 0;
    for (const member of uses.keys()) {
      weight += member.weight;
      for (const arg of member.args.filter(({ id }) => positions[id] === undefined)) {
        if (branches.isWithin(arg, branch)) uses.set(arg, (uses.get(arg) ?? 0) + 1);
        else outside.add(arg);
      }
    }
    if (weight < LEAST_SKIPPED_WEIGHT) return [wanted];
    if (outside.size > 0) return [...outside].sort((a, b) => this.#urgencyOf(a) - this.#urgencyOf(b));

    // What is needed after the region leaves it in a variable. If the region is skipped, no lane cares what that holds.
    const leaving = [...uses.keys()].filter((member) => (uses.get(member) as number) < branches.uses[member.id]);
    const variables = leaving.map(({ type }) => this.#push('variable', type, this.#push('constant', type, 0, 0), 0));
    let test = positions[mask.id] as number;
    if (branch.isNegated) test = this.#push('xor', mask.type, test, this.#push('constant', mask.type, -1, -1));
    this.#push('when', mask.type, mask.isUniform ? this.#push('spread', mask.type, test) : test);
    for (const [i, member] of leaving.entries()) this.#push('set', member.type, variables[i], this.place(member));
    this.#push('end', 'm32');
    for (const { id } of uses.keys()) positions[id] = undefined;
    for (const [i, { id, type }] of leaving.entries()) positions[id] = this.#push('get', type, variables[i]);
    return [];
  }

  #write(node: Node): number {
    const { op, type, args, numbers } = node;
    if (op === 'again') return this.#writeLoop(node);
    if (op === 'carry' || op === 'exit')
      return this.#push('get', type, this.#variables[(op === 'exit' ? args[1] : node).id]);
    const positions = operandsOf(node).map(({ id }) => this.#positions[id] as number);
    const own = op === 'entries' ? numbers.slice(0, 3) : numbers;
    return this.lines.push({ name: op as Instruction, type: ownTypeOf(node), args: positions.concat(own) }) - 1;
  }

  #membersOf(loop: Node, op: 'carry' | 'again'): Node[] {
    return (this.#members.get(loop) as Node[]).filter((member) => member.op === op);
  }

  /** The masks of a loop as regions take them. One that is constant needs no region. */
  #masksOf({
    args: [loop, goesOn, limited],
  }: Node): [enters: Node | undefined, goesOn: Node, limited: Node | undefined] {
    const { g } = this;
    return [
      loop.args[0].isAll(-1) ? undefined : withLanes(g, loop.args[0]),
      withLanes(g, goesOn),
      limited.op === 'constant' ? undefined : withLanes(g, limited),
    ];
  }

  #needsOf(again: Node): Node[] {
    const [loop] = again.args;
    const carried = this.#membersOf(loop, 'carry').flatMap(({ args, next }) => [args[1], next]);
    return [...this.#masksOf(again), ...carried, ...this.#membersOf(loop, 'again')].filter(
      (need) => need !== undefined,
    );
  }

  /** Places what the loop takes from outside, and gives all that lies within. */
  #placeAround(again: Node): Set<Node> {
    const needs = new Set(this.#needsOf(again));
    const outer: Node[] = [];
    for (const node of needs) {
      if (node.depth < again.args[0].nesting) outer.push(node);
      else for (const need of node.op === 'again' ? this.#needsOf(node) : operandsOf(node)) needs.add(need);
    }
    for (const node of outer.sort((a, b) => (this.#heights[b.id] ?? 0) - (this.#heights[a.id] ?? 0))) this.place(node);
    return needs;
  }

  #writeLoop(again: Node): number {
    const needs = this.#placeAround(again);
    const [[loop], [enters, goesOn, limited]] = [again.args, this.#masksOf(again)];
    const carried = this.#membersOf(loop, 'carry');
    for (const { id, type, args, isShared } of carried)
      this.#variables[id] = this.#push('variable', type, this.place(args[1]), Number(isShared));
    if (enters) this.#push('when', enters.type, this.place(enters));
    this.#push('loop', 'm32', again.numbers[0]);
    if (limited) this.#push('when', limited.type, this.place(limited));
    if (!again.args[2].isAll(0)) this.#push('count', 'm32');
    if (limited) this.#push('end', 'm32');
    for (const inner of this.#membersOf(loop, 'again')) this.place(inner);

    // Variables are assigned in reverse order of declaration: later ones tend to read earlier ones, whose old values
    // then need no copy.
    for (const variable of carried.sort((a, b) => Number(a.isShared) - Number(b.isShared) || b.id - a.id)) {
      const position = this.place(variable.next as Node);
      if (needs.has(variable)) this.place(variable);
      this.#push('set', variable.type, this.#variables[variable.id], position);
    }
    const end = this.#push('again', goesOn.type, this.place(goesOn));
    return enters ? this.#push('end', 'm32') : end;
  }
}

export function schedule({ g, agains, effects }: Expanded): Line[] {
  const order = new Schedule(g, nodesBehind([...agains, ...effects]));
  const outermost = agains.filter(({ loop }) => !loop);
  for (const node of [...outermost, ...effects.flatMap(({ args }) => args), ...effects]) order.place(node);
  return order.lines;
}
