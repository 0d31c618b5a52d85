// A costly part that depends on one byte becomes a table of its 256 values, which an engine computes.
// If they lie on a line, that takes the table's place.

import { type Effect, Graph, isWide, type Node, nodesBehind, weightOf } from '../graph';
import { lineThrough } from './line';

/** About what a lookup costs where the table does not fit the registers. */
const MIN_WEIGHT = 16;
const MIN_WEIGHT_FOR_LINE = 6;
const MAX_TABLES = 64;
/** A table changes from call to call, and a loop must not run for bytes that no item has. */
const OF_THE_CALL = /^(read|loop)/;

/** The bits of `value` for each byte from 0 to 255, which it loads from input column 0. */
export type Tabulator = (value: Node) => ArrayBuffer;

function byteTypeOf({ op, args, element, lane }: Node): 'int8' | 'uint8' | undefined {
  if (op === 'load' || op === 'loadAccess') return element === 'int8' || element === 'uint8' ? element : undefined;
  const operand = lane === 'int32' && args[1]?.op === 'constant' ? args[1].value : undefined;
  if ((op === 'and' && operand === 255) || (op === 'shiftRight' && operand === 24)) return 'uint8';
  return op === 'shiftRightSigned' && operand === 24 ? 'int8' : undefined;
}

/** The one byte that a node depends on, if any, and the work between the two. */
interface Dependence {
  readonly byte?: Node;
  readonly weight: number;
}

function dependencesOf(nodes: readonly Node[]): (Dependence | undefined)[] {
  const dependences: (Dependence | undefined)[] = [];
  for (const node of nodes) {
    const args = node.args.map(({ id }) => dependences[id]);
    const bytes = new Set(args.flatMap((arg) => arg?.byte ?? []));
    if (
      node.op === 'constant' ||
      (args.length > 0 && !OF_THE_CALL.test(node.op) && args.every(Boolean) && bytes.size <= 1)
    ) {
      const weight = args.reduce((most, arg) => Math.max(most, arg?.weight ?? 0), 0);
      dependences[node.id] = { byte: [...bytes][0], weight: node.isUniform ? 0 : weight + weightOf(node) };
    } else if (!node.isUniform && byteTypeOf(node)) {
      dependences[node.id] = { byte: node, weight: 0 };
    }
  }
  return dependences;
}

/** `root`, with a load in the place of `byte`. */
function detached(root: Node, byte: Node): Node {
  const g = new Graph();
  const copies: Node[] = [];
  for (const node of nodesBehind([{ values: [root] }], (each) => each === byte))
    copies[node.id] =
      node === byte
        ? g.numbered('load', 'int32', 0, [], { element: byteTypeOf(byte) })
        : g.copy(
            node,
            node.args.map(({ id }) => copies[id]),
          );
  return copies[root.id];
}

interface Replacement {
  readonly op: 'lookUp' | 'line';
  readonly byte: Node;
  readonly table: ArrayBuffer;
}

function replacementFor(node: Node, { byte, weight }: Dependence, tableOf: Tabulator): Replacement | undefined {
  if (!byte || isWide(node.lane)) return undefined;
  const [wide] = node.args;
  const line =
    weight >= MIN_WEIGHT_FOR_LINE &&
    node.op === 'toFloat32' &&
    wide.lane === 'float64' &&
    lineThrough(new Float64Array(tableOf(detached(wide, byte))), byteTypeOf(byte) === 'int8');
  if (line) return { op: 'line', byte, table: line.buffer as ArrayBuffer };
  return weight >= MIN_WEIGHT ? { op: 'lookUp', byte, table: tableOf(detached(node, byte)) } : undefined;
}

export function tabulate(effects: readonly Effect[], tableOf: Tabulator): [Effect[], Uint32Array[]] {
  const nodes = nodesBehind(effects);
  const dependences = dependencesOf(nodes);
  const chosen = new Map<Node, Replacement>();
  nodesBehind(effects, (node) => {
    const dependence = chosen.size < MAX_TABLES && dependences[node.id];
    const replacement = dependence && replacementFor(node, dependence, tableOf);
    if (replacement) chosen.set(node, replacement);
    return chosen.has(node);
  });
  if (chosen.size === 0) return [[...effects], []];

  const g = new Graph();
  const copies: Node[] = [];
  const tables: Uint32Array[] = [];
  for (const node of nodes) {
    const replacement = chosen.get(node);
    const value = replacement ? tables.push(new Uint32Array(replacement.table)) - 1 : node.value;
    const args = replacement ? [replacement.byte] : node.args;
    copies[node.id] = g.copy(
      { ...node, op: replacement?.op ?? node.op, value },
      args.map(({ id }) => copies[id]),
    );
  }
  for (const { id, next } of nodes) if (next) copies[id].next = copies[next.id];
  return [effects.map((effect) => ({ ...effect, values: effect.values.map(({ id }) => copies[id]) })), tables];
}
