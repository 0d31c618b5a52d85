// Runs the program that stores a call's results, and that of its edges.

import type { Columns } from '../../binding';
import type { Box } from '../formula/box';
import type { Compiled } from '../formula/compile';
import { evaluate } from '../programs';
import { Edges } from './edges';
import { trimmed } from './footprints';
import type { Variants } from './variants';

/** Calls like the one before have the same box, and so list their edges once. */
const EDGES = new WeakMap<Box, Edges>();

/** `program` is the last that `variants` has given. */
export function store(
  fn: string,
  variants: Variants<Compiled>,
  program: Compiled,
  items: number,
  outputs: Columns,
  inputs: Columns,
  tables: Columns,
): void {
  const { box, footprints } = variants;
  const edges = box && (EDGES.get(box) ?? (EDGES.set(box, new Edges(box)).get(box) as Edges));
  // The edges come first, since an output may overlap a table.
  if (edges) evaluate(fn, variants.checked(), edges.count, edges.resultsLike(outputs), edges.columns, tables);
  evaluate(fn, program, items, outputs, inputs, items === 0 ? tables : trimmed(tables, footprints));
  edges?.scatter(outputs);
}
