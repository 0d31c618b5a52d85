// Runs the program that stores a call's results, and that of its edges.

import type { Columns } from '../../binding';
import type { Box } from '../formula/box';
import type { Nested } from '../formula/compile';
import { evaluate, update } from '../run';
import { Edges } from './edges';
import { trimmed } from './footprints';
import { scatter } from './scatter';
import { LEAST_UNEVEN_ITEMS, Uneven } from './uneven';
import type { Variants } from './variants';

/** Calls like the one before have the same box, and so list their edges once. */
const EDGES = new WeakMap<Box, Edges>();
const UNEVEN = new WeakMap<Nested, Uneven>();

function edgesOf(box: Box): Edges {
  if (!EDGES.has(box)) EDGES.set(box, new Edges(box));
  return EDGES.get(box) as Edges;
}

interface Call {
  readonly fn: string;
  readonly items: number;
  readonly outputs: number;
  readonly inputs: number;
  readonly columns: Columns;
}

/** `runInterior` gets the call's columns, with only those parts of the tables that it needs. */
function storeWithEdges(variants: Variants<Nested>, call: Call, runInterior: (columns: Columns) => void): void {
  const { fn, items, outputs, inputs, columns } = call;
  const { box, footprints } = variants;
  if (items === 0 || (!box && footprints.length === 0)) {
    runInterior(columns);
    return;
  }
  const [results, tables] = [columns.slice(0, 2 * outputs), columns.slice(2 * (outputs + inputs))];
  const edges = box && edgesOf(box);
  const listed = edges?.resultsLike(results) ?? [];
  // The edges come first, since an output may overlap a table.
  if (edges)
    evaluate(fn, variants.checked(), edges.count, outputs, box.sizes.length, [...listed, ...edges.indices, ...tables]);
  runInterior([...columns.slice(0, 2 * (outputs + inputs)), ...trimmed(tables, footprints)]);
  if (edges) scatter(results, listed, edges);
}

function storePlainly(variants: Variants<Nested>, call: Call): void {
  const { fn, items, outputs, inputs } = call;
  storeWithEdges(variants, call, (columns) => evaluate(fn, variants.chosen, items, outputs, inputs, columns));
}

function storeInSteps(variants: Variants<Nested>, call: Call): void {
  const { fn, items, outputs, inputs, columns } = call;
  const { chosen } = variants;
  if (!chosen.work || items < LEAST_UNEVEN_ITEMS || items >= 2 ** 31 || (inputs > 0 && variants.sizes)) {
    storePlainly(variants, call);
    return;
  }
  if (!UNEVEN.has(chosen)) UNEVEN.set(chosen, new Uneven(variants, chosen.work));
  const [first, end] = [2 * outputs, 2 * (outputs + inputs)];
  (UNEVEN.get(chosen) as Uneven).run(
    { fn, items, outputs: columns.slice(0, first), inputs: columns.slice(first, end), tables: columns.slice(end) },
    () => storePlainly(variants, call),
  );
}

/** Runs the program that `variants` has chosen last. `columns` are as `evaluate` takes them. */
export function store(
  fn: string,
  variants: Variants<Nested>,
  items: number,
  outputs: number,
  inputs: number,
  columns: Columns,
): void {
  if (variants.isOneCall) evaluate(fn, variants.chosen, items, outputs, inputs, columns);
  else storeInSteps(variants, { fn, items, outputs, inputs, columns });
}

/** The same for a program without loops or inputs, whose items may read what they overwrite. */
export function storeInPlace(variants: Variants<Nested>, items: number, outputs: number, columns: Columns): void {
  storeWithEdges(variants, { fn: 'lanewise', items, outputs, inputs: 0, columns }, (needed) =>
    update(variants.chosen, 0, items, outputs, needed, true),
  );
}
