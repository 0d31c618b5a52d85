// From a graph's effects to a graph of instructions. The rules spell out single operations, and this does the rest.

import { ElementType, Ending } from '../../host/enums';
import { Graph } from '../graph/graph';
import {
  type ByNode,
  byNode,
  type Effect,
  isStore,
  type Node,
  nodesBehind,
  settleVariance,
  valuesOf,
} from '../graph/node';
import { type Type, typeFor } from '../graph/operations';
import { tableOf } from '../graph/patterns';
import { type Cap, Loops } from './loops';
import { readOf } from './reads';
import { EXPANSIONS, SIMPLIFICATIONS } from './rules';

const RULES = tableOf([...SIMPLIFICATIONS, ...EXPANSIONS]);

const NARROW = [ElementType.int8, ElementType.int16, ElementType.int24];
const WHOLE_LANES: Partial<Record<Type, ElementType>> = {
  i32: ElementType.int32,
  i64: ElementType.int64,
  f32: ElementType.float32,
  f64: ElementType.float64,
};

export interface Expanded {
  readonly g: Graph;
  /** The ends of all loops, and the stores or what reductions absorb. */
  readonly agains: readonly Node[];
  readonly effects: readonly Node[];
}

/** An effect or a region needs a lane for each item, even of a uniform value. */
export const withLanes = (g: Graph, node: Node): Node => (node.isUniform ? g.op('spread', node) : node);

class Expansion {
  readonly g = new Graph(RULES);
  readonly #copies: ByNode<Node>;
  readonly of = ({ id }: Node): Node => this.#copies[id];

  readonly loops: Loops;

  constructor(nodes: readonly Node[], cap: Cap | undefined) {
    this.#copies = byNode(nodes);
    this.loops = new Loops(this.g, nodes, this.of, cap);
    for (const node of nodes) this.#copies[node.id] = this.#expand(node, this.loops).inherit(node);
    for (const node of nodes) if (node.next) this.of(node).next ??= this.of(node.next);
  }

  #expand(node: Node, loops: Loops): Node {
    switch (node.op) {
      case 'loop':
        return loops.begin(node);
      case 'again':
        return loops.end(node);
      case 'carry':
      case 'exit':
        return loops[node.op](node);
      case 'read':
        return readOf(this.g, node, node.args.map(this.of));
      default:
        return this.g.copy(node, node.args.map(this.of));
    }
  }

  /**
   * A clamped integer, right in all but its top byte. A NaN may stay one, since it becomes 0 or the least int32.
   * Both bounds of an integer stay, needed or not, as x86 has one instruction for those and the narrowing.
   */
  #lowBytesOf(node: Node): Node {
    const { g } = this;
    const converts = node.op === 'truncToInt32' || node.op === 'nearestToInt32';
    const clamped = converts ? node.args[0] : node;
    if (clamped.op !== (converts ? 'clamp' : 'bound')) return this.of(node);
    const [x, low, high] = clamped.args.map(this.of);
    const bounded = g.op('lesser', high, g.op('greater', low, x));
    return converts ? g.op(node.op, bounded) : bounded;
  }

  stores({ op, values, column, width = 0 }: Effect): Node[] {
    const { g } = this;
    if (op === 'storeBits' || op === 'fail')
      return [g.typed(op, values[0].type, [withLanes(g, this.of(values[0]))], [column])];
    return (op === 'storeAt' ? values.slice(0, 1) : values).map((node, i) => {
      const value = withLanes(g, width < 4 ? this.#lowBytesOf(node) : this.of(node));
      const element = (NARROW[width - 1] ?? WHOLE_LANES[value.type]) as ElementType;
      if (op === 'store') return g.typed(op, value.type, [value], [column, i * width, element]);
      const [, mask, index] = values.map((each) => withLanes(g, this.of(each)));
      return g.typed('storeAt', value.type, [g.make('table', 'table', [], [column]), index, value, mask], [element]);
    });
  }

  /** Generated code widens as it loads, so the ending that widens serves only programs that are `isDirect`, and need no code. */
  absorb({ op, values, column, component = 0 }: Effect, isDirect: boolean): Node {
    const [{ g }, [value, counts]] = [this, values.map(this.of)];
    const absorb = (lanes: Node, ending: Ending): Node =>
      g.typed('absorb', lanes.type, [withLanes(g, lanes)], [column, ending, component]);
    const ending = Ending[op as 'sum'];
    if (op === 'wideSum' && !isDirect) return absorb(g.op('toFloat64', value), Ending.sum);
    if (counts.isAll(-1)) return absorb(value, ending);
    // Zeros change no sum.
    if (op === 'sum') return absorb(g.op('select', counts, value, 0), ending);
    const operands = [value, g.as(typeFor('I', value.type), counts)].map((each) => withLanes(g, each));
    return g.typed('absorbIf', value.type, operands, [column, ending, component]);
  }
}

/** `inputs` has the bytes per item of each column. With a cap, one more output gets a byte for each item, which is 0 if that is done. */
export function expand(effects: readonly Effect[], inputs: readonly number[], cap?: Cap): Expanded {
  const nodes = nodesBehind(valuesOf(effects));
  settleVariance(nodes);
  const expansion = new Expansion(nodes, cap);
  const flags = cap && expansion.g.as('i32', expansion.loops.unfinishedBy(cap));
  const column = effects.filter(isStore).length;
  const unfinished = flags ? [expansion.g.typed('store', 'i32', [flags], [column, 0, ElementType.int8])] : [];
  const isDirect = effects.every(
    ({ values: [{ op, element, numbers }] }) =>
      op === 'load' && element === ElementType.float32 && inputs[numbers[0]] === 4,
  );
  return {
    g: expansion.g,
    agains: effects.flatMap(({ op, values: [again] }) => (op === 'keep' ? expansion.of(again) : [])),
    // Nothing may follow an instruction that stores or absorbs.
    effects: effects
      .toSorted((a, b) => Number(b.op === 'fail') - Number(a.op === 'fail'))
      .flatMap((effect) =>
        effect.op === 'keep'
          ? []
          : isStore(effect) || effect.op === 'storeAt' || effect.op === 'fail'
            ? expansion.stores(effect)
            : expansion.absorb(effect, isDirect),
      )
      .concat(unfinished),
  };
}
