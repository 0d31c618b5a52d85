// From values to the keys and fields that native/kernels/group.h scatters.

import { loopsAmong } from '../formula';
import type { Graph } from '../graph/graph';
import type { Effect, Node } from '../graph/node';
import { lower, type TypedFormula } from './index';
import type { Loads } from './loads';
import { type Content, contentOf, halvesOf, inOrder, ofOneClass, type Reducing } from './reductions';
import { isPlaceIn } from './tables';
import { asNumber, type Value } from './values';

/** Where a result lies among the fields. */
export interface Fields {
  readonly content: Content;
  /** A high half follows the low one. */
  readonly value: number;
  /** Of a sum that counts its entries. */
  readonly count?: number | undefined;
}

export interface Grouped {
  readonly effects: Effect[];
  /** For each item. */
  readonly keys: number;
  readonly fields: number;
  readonly results: readonly Fields[];
}

function effectsFor(g: Graph, keys: readonly Node[], selected: Node, fields: readonly Node[]): Effect[] {
  const counted = keys.map((key) => g.op('select', selected, key, -1));
  const stores: Effect[] = [{ op: 'store', width: 4, values: counted, column: 0 }];
  return fields.length > 0 ? [...stores, { op: 'store', width: 8, values: fields, column: 1 }] : stores;
}

/** Each of the formula's results is a key. */
export function count(loads: Loads, typed: TypedFormula): Grouped {
  const { g } = loads;
  const { results, mask, sideEffects } = lower(loads, typed, 'value');
  const keys = results.map((value) => g.op('toIndex', asNumber(g, value)));
  return { effects: [...effectsFor(g, keys, mask, []), ...sideEffects], keys: keys.length, fields: 0, results: [] };
}

function fieldsOf(g: Graph, values: readonly Value[], { ending, skipsNaN, counts }: Reducing): [Node[], Fields[]] {
  const fields: Node[] = [];
  const add = (...nodes: Node[]): number => fields.push(...nodes) - nodes.length;
  const one = g.constant('f64', 1);
  let countOfAll: number | undefined;
  const results = (ending === 'sum' ? values : ofOneClass(g, values)).map((value): Fields => {
    const [content, number] = [contentOf(value), asNumber(g, value)];
    if (ending !== 'sum')
      return { content, value: add(value.kind === 'bigint' ? inOrder(g, value.big, content) : number) };
    if (skipsNaN && content === 'floats') {
      const unlessNaN = (node: Node): Node => g.op('select', g.op('equal', number, number), node, 0);
      return { content, value: add(unlessNaN(number)), count: counts ? add(unlessNaN(one)) : undefined };
    }
    if (counts) countOfAll ??= add(one);
    return { content, value: add(...(value.kind === 'bigint' ? halvesOf(g, value.big) : [number])), count: countOfAll };
  });
  return [fields, results];
}

/** With a matrix, the keys are those of its rows, and each group has a cell for each column. */
export function group(loads: Loads, typed: TypedFormula, reducing: Reducing): Grouped {
  const [{ g }, { keys, groups, matrix }] = [loads, typed.roles];
  const numberAt = (source: number | undefined, component = 0): Node =>
    asNumber(g, loads.load(source as number, component));
  const key = numberAt(keys);
  const isKey = isPlaceIn(g, key, numberAt(groups));
  const hasColumns = matrix !== undefined;
  const cell = hasColumns ? g.op('add', g.op('multiply', key, loads.wordOf(matrix, 1)), numberAt(matrix, 1)) : key;

  // The scatter itself drops a key past the last group, but that must run no loop, nor reach another's cell.
  const { results, mask, sideEffects } = lower(
    loads,
    typed,
    reducing.ending === 'sum' ? 'value' : 'order',
    hasColumns || loopsAmong(typed.formula.terms).length > 0 ? isKey : undefined,
  );
  const [fields, places] = fieldsOf(g, results, reducing);
  const effects = [...effectsFor(g, [g.op('toIndex', cell)], mask, fields), ...sideEffects];
  return { effects, keys: 1, fields: fields.length, results: places };
}
