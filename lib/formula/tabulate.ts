// A costly part that depends on one byte becomes a table of its 256 values, which the machine itself computes.

import { type Ending, Graph, isWide, type Node, nodesBehind, weightOf } from './graph';

/** About what a lookup costs where the table does not fit the registers. */
const MIN_WEIGHT = 16;
const MAX_TABLES = 64;

/** The bits of `value` for each byte from 0 to 255, which it loads from input column 0. */
export type Tabulator = (value: Node) => Uint32Array;

function byteTypeOf({ op, args, detail, lane }: Node): 'int8' | 'uint8' | undefined {
  if (op === 'load') return detail === 'int8' || detail === 'uint8' ? detail : undefined;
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
    if (node.op === 'constant' || (args.length > 0 && args.every(Boolean) && bytes.size <= 1)) {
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
        ? g.leaf('load', 'int32', 0, byteTypeOf(byte))
        : g.copy(
            node,
            node.args.map(({ id }) => copies[id]),
          );
  return copies[root.id];
}

export function tabulate(endings: readonly Ending[], tableOf: Tabulator): [Ending[], Uint32Array[]] {
  const dependences = dependencesOf(nodesBehind(endings));
  const byteOf = ({ id, lane }: Node): Node | undefined =>
    !isWide(lane) && (dependences[id]?.weight ?? 0) >= MIN_WEIGHT ? dependences[id]?.byte : undefined;
  const chosen = nodesBehind(endings, (node) => byteOf(node) !== undefined)
    .filter(byteOf)
    .slice(0, MAX_TABLES);
  if (chosen.length === 0) return [[...endings], []];

  const g = new Graph();
  const copies: Node[] = [];
  for (const node of nodesBehind(endings)) {
    const table = chosen.indexOf(node);
    copies[node.id] =
      table < 0
        ? g.copy(
            node,
            node.args.map(({ id }) => copies[id]),
          )
        : g.copy({ ...node, op: 'lookUp', value: table }, [copies[(byteOf(node) as Node).id]]);
  }
  const rewritten = endings.map((ending) => ({ ...ending, values: ending.values.map(({ id }) => copies[id]) }));
  return [rewritten, chosen.map((node) => tableOf(detached(node, byteOf(node) as Node)))];
}
