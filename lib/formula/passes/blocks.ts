// Computes a few rows at once, where their loops load the same values. The graph is copied for each row, but for the nodes
// that do not depend on the row. So a matrix product loads each vector of its second factor once for four rows.

import { MAX_ACCESSES, MAX_BLOCK_ROWS } from '../../host/enums';
import { Graph } from '../graph/graph';
import { byNode, type Effect, isStore, type Node, nodesBehind, valuesOf } from '../graph/node';
import { bytesOf } from '../graph/operations';
import type { Accesses, Way } from '../interior/accesses';
import type { Block } from '../nest';

/** Of the innermost loops' work, the rows must have so much in common. */
const LEAST_COMMON_SHARE = 1 / 8;
/** For each item, the registers hold so many bytes of carried values, and still have room for a turn's work. */
const CARRIED_BYTES = 32;
const MAX_NODES = 2048;

const movesAlong = ({ start }: Way, axis: number): boolean => start.some(({ variable }) => variable === axis);

/** The nodes that differ from row to row. Undefined if the rows cannot turn together, or compute with their index. */
function nodesAlong(nodes: readonly Node[], ways: readonly Way[], axis: number): Set<Node> | undefined {
  const found = new Set(nodes.filter(({ op, numbers }) => op === 'loadAccess' && movesAlong(ways[numbers[0]], axis)));
  const isSteep = [...found].some(({ numbers }) => ways[numbers[0]].isSteep);
  if (isSteep || nodes.some(({ op, numbers }) => op === 'coordinate' && numbers[0] === axis)) return undefined;
  // A carried value depends on a later node, so one pass may not find all.
  for (let size = -1; size < found.size; ) {
    size = found.size;
    for (const node of nodes)
      if (node.args.some((arg) => found.has(arg)) || found.has(node.next as Node)) found.add(node);
  }
  return [...found].some(({ op }) => op === 'loop' || op === 'again') ? undefined : found;
}

/** The block that saves most, if any saves enough. */
export function blockFor(effects: readonly Effect[], { ways, box }: Accesses): Block | undefined {
  if (box.sizes.length === 1 || effects.some(({ op }) => op !== 'store' && op !== 'keep')) return undefined;
  const nodes = effects.some(({ op }) => op === 'keep') ? nodesBehind(valuesOf(effects)) : [];
  const depth = nodes.reduce((deepest, node) => Math.max(deepest, node.depth), 0);
  const inner = nodes.filter((node) => node.depth === depth && !node.isShared && node.op !== 'carry');
  const weightOf = (some: readonly Node[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
  let [best, mostCommon]: [Block | undefined, number] = [undefined, LEAST_COMMON_SHARE * weightOf(inner)];
  for (let axis = 0; axis < box.sizes.length - 1 && inner.length > 0; axis++) {
    const own = nodesAlong(nodes, ways, axis);
    const common = own ? weightOf(inner.filter((node) => !own.has(node))) : 0;
    if (!own || common < mostCommon) continue;
    const carried = [...own].reduce(
      (sum, { op, type, loop }) => sum + (op === 'carry' && loop?.nesting === depth ? bytesOf(type) : 0),
      0,
    );
    const moving = ways.filter((way) => movesAlong(way, axis)).length;
    const rows = Math.floor(
      Math.min(
        MAX_BLOCK_ROWS,
        CARRIED_BYTES / carried,
        MAX_NODES / own.size,
        1 + (MAX_ACCESSES - ways.length) / moving,
      ),
    );
    if (rows > 1) [best, mostCommon] = [{ axis, rows }, common];
  }
  return best;
}

/** Each output becomes one for each row. */
export function inBlocks(effects: readonly Effect[], accesses: Accesses, { axis, rows }: Block): Effect[] {
  const nodes = nodesBehind(valuesOf(effects));
  const own = nodesAlong(nodes, accesses.ways, axis) as Set<Node>;
  const [g, copies] = [new Graph(), byNode<Node[]>(nodes)];
  const copyOf = (node: Node, row: number): Node => copies[node.id][own.has(node) ? row : 0];
  const copy = (node: Node, row: number): Node => {
    const args = node.args.map((arg) => copyOf(arg, row));
    if (node.op !== 'loadAccess' || row === 0) return g.copy(node, args).inherit(node);
    const [number, offset, element] = node.numbers;
    const later = accesses.shifted(accesses.ways[number], axis, row);
    const traits = { isShared: node.isShared, isOfData: node.isOfData, loops: args };
    return g.input(node.op, node.type, [later.way.number, offset + later.offset, element], traits).inherit(node);
  };
  const rowsOf = (isOwn: boolean): number[] => Array.from({ length: isOwn ? rows : 1 }, (_, row) => row);
  for (const node of nodes) copies[node.id] = rowsOf(own.has(node)).map((row) => copy(node, row));
  for (const node of nodes)
    for (const row of node.next ? rowsOf(own.has(node)) : []) copyOf(node, row).next = copyOf(node.next as Node, row);
  return effects.flatMap((effect) =>
    rowsOf(isStore(effect)).map((row) => ({
      ...effect,
      column: effect.column * rows + row,
      values: effect.values.map((value) => copyOf(value, row)),
    })),
  );
}
