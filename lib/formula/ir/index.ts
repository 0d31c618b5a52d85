// The last stage: from a graph's effects to the form of a program.

import { ElementType, Ending, MAX_TURNS } from '../../host/enums';
import { type Effect, type Facts, type Node, nodesBehind } from '../graph';
import { factsOf } from '../optimize/facts';
import { Builder, isAll, type Loop, type Value } from './builder';
import type { Context } from './context';
import { expand, lowBytesOf } from './expand';
import { type Form, typeFor } from './form';
import { Loops, TYPES } from './loops';
import { Order } from './order';

const WIDTHS: Record<string, number> = { int8: 1, int16: 2, int24: 3, int32: 4, int64: 8 };

const isColumnOfLanes = ({ inputs }: Context, { op, value, element }: Node): boolean =>
  op === 'load' && element === 'float32' && inputs[Number(value)] === 4;

function instructionsFor(
  context: Context,
  { op, type: element, values: nodes, column, component = 0 }: Effect,
  isDirect: boolean,
): Value[] {
  const { b } = context;
  const values = nodes.map(context.expanded);
  if (op === 'keep') return [];
  if (op === 'storeBits') return [b.op(op, 'm32', b.withLanes(b.as('m32', values[0])), column)];
  if (op === 'store') {
    const width = WIDTHS[element];
    return values.map((value, i) => {
      const type = width < 4 ? 'i32' : TYPES[nodes[i].lane];
      const stored = (width < 4 && lowBytesOf(context, nodes[i])) || b.as(type, value);
      return b.op('store', type, b.withLanes(stored), column, i * width, ElementType[element]);
    });
  }
  const [type, [value, counts]] = [TYPES[nodes[0].lane], values];
  // Generated code widens as it loads, so the ending that widens serves only programs that need no code.
  if (op === 'wideSum' && !isDirect)
    return [b.op('absorb', 'f64', b.withLanes(b.op('toFloat64', 'f32', value)), column, Ending.sum, component)];
  const numbers = [column, Ending[op as 'sum'], component];
  if (isAll(counts, -1)) return [b.op('absorb', type, b.withLanes(b.as(type, value)), ...numbers)];
  // Zeros change no sum.
  if (op === 'sum')
    return [b.op('absorb', type, b.withLanes(b.select(type, counts, value, b.constant(type, 0))), ...numbers)];
  return [
    b.op('absorbIf', type, b.withLanes(b.as(type, value)), b.withLanes(b.as(typeFor('I', type), counts)), ...numbers),
  ];
}

export type Header = Pick<Form, 'inputs' | 'scalars' | 'tables' | 'axes' | 'counters'>;

export function formOf(effects: readonly Effect[], header: Header, ownTables: readonly Uint32Array[]): Form {
  const b = new Builder();
  const [values, facts]: [Value[], Facts[]] = [[], []];
  const [nodes, expanded] = [nodesBehind(effects), ({ id }: Node) => values[id]];
  const loops = new Loops(b, nodes, expanded);
  const context = {
    b,
    inputs: header.inputs,
    tables: ownTables,
    loops,
    expanded,
    factsOf: ({ id }: Node) => facts[id],
  };
  for (const node of nodes) {
    facts[node.id] = factsOf(node, node.args.map(context.factsOf));
    values[node.id] = expand(context, node);
  }
  const outputs: number[] = [];
  for (const { op, type, values: stored, column } of effects)
    if (op.startsWith('store'))
      outputs[column] = (outputs[column] ?? 0) + (op === 'storeBits' ? 0 : stored.length * WIDTHS[type]);
  const isDirect = effects.every(({ values: [value] }) => isColumnOfLanes(context, value));
  const last = effects.flatMap((effect) => instructionsFor(context, effect, isDirect));
  loops.link();
  const order = new Order((end) => loops.all.get(end) as Loop);
  const kept = effects.flatMap(({ op, values: [end] }) => (op === 'keep' && !expanded(end).loop ? expanded(end) : []));
  order.dropUnusedVariables([...kept, ...last]);
  for (const value of [...kept, ...last.flatMap(({ operands }) => operands), ...last]) order.place(value);
  return { ...header, accesses: [], outputs, ownTables, maxTurns: MAX_TURNS, instructions: order.instructions };
}
