// A costly part that depends on one byte becomes a table of its 256 values, which an engine computes.
// If they lie on a line, that takes the table's place.

import { ElementType } from '../../host/enums';
import { Graph } from '../graph/graph';
import { type Effect, type Node, nodesBehind, valuesOf } from '../graph/node';
import { isMask, isWide, OPS } from '../graph/operations';
import { lineThrough } from './line';

/** About what a lookup costs where the table does not fit the registers. */
const MIN_WEIGHT = 16;
const MIN_WEIGHT_FOR_LINE = 6;
const MAX_TABLES = 64;

/** The bits of `value` for each byte from 0 to 255, which it loads from input column 0. */
export type Tabulator = (value: Node) => ArrayBuffer;

const { int8, uint8 } = ElementType;

function byteTypeOf(node: Node): ElementType | undefined {
  const { op, args, type, element } = node;
  if (op === 'load' || op === 'loadAccess') return element === int8 || element === uint8 ? element : undefined;
  const operand = type === 'i32' && args[1]?.op === 'constant' ? args[1].value : undefined;
  if ((op === 'and' && operand === 255) || (op === 'shiftRight' && operand === 24)) return uint8;
  return op === 'shiftRightSigned' && operand === 24 ? int8 : undefined;
}

/** The one byte that a node depends on, if any, and the work between the two. */
interface Dependence {
  readonly byte?: Node;
  readonly weight: number;
}

/** Scalars and tables change from call to call, and a loop must not run for bytes that no item has. */
function dependenceOf(node: Node, dependences: readonly (Dependence | undefined)[]): Dependence | undefined {
  if (node.op === 'constant') return { weight: 0 };
  let byte: Node | undefined;
  let weight = 0;
  for (let i = 0; i < node.args.length; i++) {
    const arg = dependences[node.args[i].id];
    byte ??= arg?.byte;
    if (!arg || (arg.byte && arg.byte !== byte)) return undefined;
    weight = Math.max(weight, arg.weight);
  }
  return node.args.length > 0 && OPS[node.op].role === 'pure' ? { byte, weight: weight + node.weight } : undefined;
}

/** `root`, with a load in the place of `byte`. */
function detached(root: Node, byte: Node): Node {
  const g = new Graph();
  const copies: Node[] = [];
  for (const node of nodesBehind([root], (each) => each === byte))
    copies[node.id] =
      node === byte
        ? g.input('load', 'i32', [0, 0, byteTypeOf(byte) as ElementType])
        : g
            .copy(
              node,
              node.args.map(({ id }) => copies[id]),
            )
            .inherit(node);
  return g.as(isMask(root.type) ? 'i32' : root.type, copies[root.id]);
}

interface Replacement {
  readonly byte: Node;
  /** The terms of a line, or else a table. */
  readonly line?: Float32Array;
  readonly table?: ArrayBuffer;
}

function replacementFor(node: Node, { byte, weight }: Dependence, tableOf: Tabulator): Replacement | undefined {
  if (!byte || isWide(node.type)) return undefined;
  const [wide] = node.args;
  const line =
    weight >= MIN_WEIGHT_FOR_LINE &&
    node.op === 'toFloat32' &&
    wide.type === 'f64' &&
    lineThrough(new Float64Array(tableOf(detached(wide, byte))), byteTypeOf(byte) === int8);
  if (line) return { byte, line };
  return weight >= MIN_WEIGHT ? { byte, table: tableOf(detached(node, byte)) } : undefined;
}

/** The program's own tables count from `firstTable` on. */
export function tabulate(
  effects: readonly Effect[],
  firstTable: number,
  tableOf: Tabulator,
): [Effect[], Uint32Array[]] {
  const nodes = nodesBehind(valuesOf(effects));
  const dependences: (Dependence | undefined)[] = [];
  for (const node of nodes)
    dependences[node.id] =
      dependenceOf(node, dependences) ??
      (!node.isUniform && byteTypeOf(node) !== undefined ? { byte: node, weight: 0 } : undefined);
  if (!dependences.some((each) => each?.byte && each.weight >= MIN_WEIGHT_FOR_LINE)) return [[...effects], []];
  const chosen = new Map<Node, Replacement>();
  nodesBehind(valuesOf(effects), (node) => {
    const dependence = chosen.size < MAX_TABLES && dependences[node.id];
    const replacement = dependence && replacementFor(node, dependence, tableOf);
    if (replacement) chosen.set(node, replacement);
    return chosen.has(node);
  });
  if (chosen.size === 0) return [[...effects], []];

  const g = new Graph();
  const copies: Node[] = [];
  const tables: Uint32Array[] = [];
  const replaced = ({ type }: Node, { byte: { id }, line, table }: Replacement): Node => {
    if (line) {
      const part = (i: number): Node =>
        g.op('add', g.op('multiply', g.op('toFloat32', copies[id]), line[i]), line[i + 1]);
      return g.op('add', part(0), part(2));
    }
    const number = firstTable + tables.push(new Uint32Array(table as ArrayBuffer)) - 1;
    return g.as(type, g.make('lookUp', 'i32', [g.make('table', 'table', [], [number]), copies[id]]));
  };
  for (const node of nodes) {
    const replacement = chosen.get(node);
    const copy = replacement
      ? replaced(node, replacement)
      : g.copy(
          node,
          node.args.map(({ id }) => copies[id]),
        );
    copies[node.id] = copy.inherit(node);
  }
  for (const { id, next } of nodes) if (next) copies[id].next = copies[next.id];
  return [effects.map((effect) => ({ ...effect, values: effect.values.map(({ id }) => copies[id]) })), tables];
}
