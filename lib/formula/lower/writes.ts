// From values to the stores of a marked loop.

import type { Storing } from '../../elements/stored';
import type { Graph } from '../graph/graph';
import type { Effect, Node } from '../graph/node';
import { elementOf } from './stores';
import { asNumber, numberOf, truthOf, type Value } from './values';

/**
 * An output, whose items have so many elements. Each takes three results: a value, whether that is stored, and what
 * the element holds otherwise. With a `table`, there is one element, and the third result is its index there.
 */
export interface Write {
  readonly storing: Storing;
  readonly elements: number;
  readonly table?: number;
}

/** A float32 that goes through a double may come back as another NaN. So an element that is kept stays as it was loaded. */
function keptOf(g: Graph, old: Value, storing: Storing): Node {
  const number = storing.type.name === 'float32' ? numberOf(g, old) : undefined;
  return number?.op === 'toFloat64' && number.args[0].type === 'f32' ? number.args[0] : elementOf(g, old, storing);
}

export function write(g: Graph, results: readonly Value[], writes: readonly Write[]): Effect[] {
  const rest = [...results];
  return writes.map(({ storing, elements, table }, column): Effect => {
    const { width } = storing.type;
    const triples = Array.from({ length: elements }, () => rest.splice(0, 3));
    if (table !== undefined) {
      const [[value, isStored, index]] = triples;
      const values = [elementOf(g, value, storing), truthOf(g, isStored), g.op('toIndex', asNumber(g, index))];
      return { op: 'storeAt', width, values, column: table };
    }
    const values = triples.map(([value, isStored, old]) => {
      if (isStored.constant === false) return keptOf(g, old, storing);
      const element = elementOf(g, value, storing);
      return isStored.constant ? element : g.op('select', truthOf(g, isStored), element, keptOf(g, old, storing));
    });
    return { op: 'store', width, values, column };
  });
}
