// A costly part that depends on one byte may become a table of its 256 values, which an engine computes.
// If they lie on a line, that may take the table's place.

import { ElementType } from '../../host/enums';
import { Graph } from '../graph/graph';
import { type ByNode, byNode, type Effect, type Node, nodesBehind } from '../graph/node';
import { isMask, type Op } from '../graph/operations';
import { PLAIN_RULES } from '../passes/ranges';
import { BITS, Form, LANE_BYTES, typeIn } from './forms';
import { lineThrough } from './line';
import { costOfLookUp, lookUp } from './memory';
import { type Offer, type Recipe, recipe } from './recipes';

/** Less work than this is never worth a table or a line. */
const MIN_WEIGHT = 12;
const LINEAR = new Set<Op>(['add', 'subtract', 'multiply', 'divide', 'negate', 'toFloat64', 'toFloat32']);

/** What `store` gives for each byte from 0 to 255, which it loads from input column 0. The result has room for 256 words. */
export type Tabulator = (g: Graph, store: Effect) => ArrayBuffer;

const { int8, uint8, uint16, int32, float32 } = ElementType;
/** By form. */
const ENTRIES = [uint8, uint16, int32, float32];

function byteTypeOf(node: Node): ElementType | undefined {
  const { op, args, type } = node;
  if (op === 'load' || op === 'loadAccess') return node.element <= uint8 ? node.element : undefined;
  const operand = type === 'i32' && args[1]?.op === 'constant' ? args[1].value : undefined;
  if ((op === 'and' && operand === 255) || (op === 'shiftRight' && operand === 24)) return uint8;
  return op === 'shiftRightSigned' && operand === 24 ? int8 : undefined;
}

export const isByte = (node: Node): boolean => byteTypeOf(node) !== undefined && !node.isUniform;

/** The one byte that a node depends on, if any, and the work between the two. */
interface Dependence {
  readonly byte?: Node;
  readonly weight: number;
  readonly mayBeLine: boolean;
}

const OF_CONSTANT: Dependence = { weight: 0, mayBeLine: true };

export class Tabulation {
  /** The program's own tables. */
  readonly tables: Uint32Array[] = [];
  readonly #dependences: ByNode<Dependence | undefined>;

  /** The tables count from `firstTable` on. */
  constructor(
    readonly plain: Graph,
    nodes: readonly Node[],
    readonly firstTable: number,
    readonly tableOf: Tabulator,
  ) {
    this.#dependences = byNode(nodes);
    for (const node of nodes)
      this.#dependences[node.id] =
        this.#dependenceOf(node) ?? (isByte(node) ? { ...OF_CONSTANT, byte: node } : undefined);
  }

  /** Scalars and tables change from call to call, and a loop must not run for bytes that no item has. */
  #dependenceOf(node: Node): Dependence | undefined {
    if (node.op === 'constant') return OF_CONSTANT;
    if (node.args.length === 0 || node.role !== 'pure') return undefined;
    let byte: Node | undefined;
    let weight = 0;
    let mayBeLine = LINEAR.has(node.op);
    for (let i = 0; i < node.args.length; i++) {
      const arg = this.#dependences[node.args[i].id];
      byte ??= arg?.byte;
      if (!arg || (arg.byte && arg.byte !== byte)) return undefined;
      weight = Math.max(weight, arg.weight);
      mayBeLine &&= arg.mayBeLine;
    }
    return { byte, weight: weight + node.weight, mayBeLine };
  }

  /** The values of `root` in this form. */
  #valuesOf(root: Node, byte: Node, form: Form): ArrayBuffer {
    const g = new Graph(PLAIN_RULES);
    const nodes = nodesBehind([root], (each) => each === byte);
    const copies = byNode<Node>(nodes);
    const copyOf = ({ id }: Node): Node => copies[id];
    for (const node of nodes) {
      const load = node === byte && g.input('load', 'i32', [0, 0, byteTypeOf(byte) as ElementType, 1]);
      copies[node.id] = load || g.copy(node, node.args.map(copyOf)).inherit(node);
    }
    const [value, type] = [copyOf(root), typeIn(root, Math.max(form, Form.bits32) as Form)];
    const stored = value.type === type ? value : g.op(type === 'f32' ? 'toFloat32' : 'toInt32', value);
    return this.tableOf(g, { op: 'store', width: LANE_BYTES[form], values: [stored], column: 0 });
  }

  #line(node: Node, byte: Node): Recipe | undefined {
    const line = lineThrough(
      new Float64Array(this.#valuesOf(node.args[0], byte, Form.wide)),
      byteTypeOf(byte) === int8,
    );
    return (
      line &&
      recipe(5, Form.single, [[byte, Form.single]], (g, x) => {
        const part = (i: number): Node => g.op('add', g.op('multiply', x, line[i]), line[i + 1]);
        return g.op('add', part(0), part(2));
      })
    );
  }

  #table(node: Node, byte: Node, form: Form): Recipe {
    const index = this.plain.op('and', byte, 255);
    return {
      cost: costOfLookUp(256, form),
      needs: [[index, Math.min(form, Form.bits32) as Form]],
      build: (g, [lanes]) => {
        const number =
          this.firstTable + this.tables.push(new Uint32Array(this.#valuesOf(node, byte, form), 0, 256)) - 1;
        return lookUp(g, typeIn(node, form), g.make('table', 'table', [], [number]), [ENTRIES[form], 0, 256], lanes);
      },
    };
  }

  offersFor(node: Node): Offer[] {
    const { byte, weight = 0, mayBeLine } = this.#dependences[node.id] ?? {};
    if (!byte || weight < MIN_WEIGHT || isMask(node.type) || node.type === 'i64') return [];
    const line = mayBeLine && node.op === 'toFloat32' && node.args[0].type === 'f64' && this.#line(node, byte);
    const tables = (node.type === 'i32' ? BITS : [...BITS, Form.single]).map(
      (form): Offer => [form, this.#table(node, byte, form)],
    );
    return line ? [[Form.single, line], ...tables] : tables;
  }
}
