// Runs the program that stores a call's results, and that of its edges.

import type { Columns } from '../../binding';
import type { Box } from '../formula/box';
import type { Compiled } from '../formula/compile';
import { evaluate } from '../run';
import { Edges } from './edges';
import { trimmed } from './footprints';
import type { Variants } from './variants';

/** Calls like the one before have the same box, and so list their edges once. */
const EDGES = new WeakMap<Box, Edges>();

function edgesOf(box: Box): Edges {
  if (!EDGES.has(box)) EDGES.set(box, new Edges(box));
  return EDGES.get(box) as Edges;
}

/** Runs the program that `variants` has chosen last. `columns` are as `evaluate` takes them. */
export function store(
  fn: string,
  variants: Variants<Compiled>,
  items: number,
  outputs: number,
  inputs: number,
  columns: Columns,
): void {
  const { chosen, box, footprints } = variants;
  if (items === 0 || (!box && footprints.length === 0)) {
    evaluate(fn, chosen, items, outputs, inputs, columns);
    return;
  }
  const [results, tables] = [columns.slice(0, 2 * outputs), columns.slice(2 * (outputs + inputs))];
  const edges = box && edgesOf(box);
  // The edges come first, since an output may overlap a table.
  if (edges) {
    const listed = [...edges.resultsLike(results), ...edges.columns, ...tables];
    evaluate(fn, variants.checked(), edges.count, outputs, box.sizes.length, listed);
  }
  evaluate(fn, chosen, items, outputs, inputs, [
    ...columns.slice(0, 2 * (outputs + inputs)),
    ...trimmed(tables, footprints),
  ]);
  edges?.scatter(results);
}
