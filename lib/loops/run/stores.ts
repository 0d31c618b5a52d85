// Runs a chunk in the manner of its layout. Whatever may fail comes before the first store that could not be repeated.

import type { Columns } from '../../../binding';
import type { Nested } from '../../formula/compile';
import { addon } from '../../host/addon';
import { settings } from '../../host/settings';
import { store, storeInPlace } from '../../launch/store';
import type { Variants } from '../../launch/variants';
import { handleOf, update, wasForgotten } from '../../run';
import type { TypedArray } from '../../types';
import type { Chunk } from './chunk';
import { pitchOf } from './layout';
import type { Total } from './passes';
import { SCRATCH, SCRATCH_OF_PRELUDE } from './scratch';
import { type State, Tally } from './tally';
import { copyOut, packOut } from './unstage';

const NO_TOTALS: readonly Total[] = [];
/** For a heavier program, threads gain more than tiles do. */
const MAX_TILED_WEIGHT = 64;

/** As the addon takes them. */
function operandsOf(outputs: readonly TypedArray[], itemBytes: readonly number[], others: Columns): Columns {
  const operands: Columns = [];
  for (let i = 0; i < outputs.length; i++) operands.push(outputs[i], itemBytes[i]);
  for (let i = 0; i < others.length; i++) operands.push(others[i]);
  return operands;
}

/** False if the program cannot skip the gaps between the rows. */
function fillRows(chunk: Chunk): boolean {
  const { passes, places, sizes, shape } = chunk;
  const { layout } = passes;
  const { program, itemBytes } = passes.columns(NO_TOTALS);
  const pitch = pitchOf(layout.items[0], places, layout, sizes);
  if (Number.isNaN(pitch)) return false;
  const tables: Columns = [];
  const variants = chunk.prepare(program, tables);
  if (!variants.spreadRows(pitch)) return false;
  const items = (shape[0] - 1) * pitch + shape[1];
  const columns = itemBytes.map((_, i) => chunk.columnAt(i, 0, items));
  const operands = operandsOf(columns, itemBytes, tables);
  const isInPlace = layout.overlap === 'tables';
  // The rows of one column may lie in the gaps of another.
  if (isInPlace || columns.length > 1) update(variants.chosen, 0, items, columns.length, operands, isInPlace);
  else store('lanewise', variants, items, 1, 0, operands);
  return true;
}

/** How many items to compute before their scratch is read. `scratchBytes` has an item's bytes in each such column. */
function tileFor(
  { passes, shape }: Chunk,
  { isOneCall, chosen }: Variants<Nested>,
  scratchBytes: readonly number[],
): number {
  const { plan, layout } = passes;
  // If a later tile fails, JavaScript makes the stores of the earlier ones again. An approximate sum's order must not change.
  const mayTile = isOneCall && layout.overlap === 'none' && plan.inner.length === 0 && !plan.isApproximate;
  const isCopied = layout.manner !== 'direct' && layout.items.some(({ way }) => !plan.ways[way].packing);
  const gains = settings.tier !== 'wasm' && (settings.threads === 1 || chosen.weight <= MAX_TILED_WEIGHT);
  if (!mayTile || isCopied || !gains) return Infinity;
  const most = Math.ceil(settings.tileBytes / scratchBytes.reduce((a, b) => a + b));
  // The end of a row that fills no lap would be interpreted.
  const row = shape[shape.length - 1];
  return row < most ? most - (most % row) : most;
}

/** Runs the program that writes columns. Then it folds those of the totals, and takes the staged ones to their places. */
function fill(chunk: Chunk, totals: readonly Total[], tally: Tally): void {
  const { manner, items, overlap } = chunk.passes.layout;
  const { program, itemBytes } = chunk.passes.columns(totals);
  const outputs = itemBytes.length;
  const direct = manner === 'direct' ? items.length : 0;
  const scratchBytes = itemBytes.slice(direct);
  const others: Columns = overlap === 'column' ? [chunk.columnAt(0, 0, chunk.items), itemBytes[0]] : [];
  const variants = chunk.prepare(program, others);
  const tile = direct < outputs ? tileFor(chunk, variants, scratchBytes) : Infinity;
  for (let first = 0; first < chunk.items; first += tile) {
    const count = Math.min(tile, chunk.items - first);
    const columns: TypedArray[] = [];
    for (let i = 0; i < direct; i++) columns.push(chunk.columnAt(i, first, count));
    const scratch = direct < outputs ? SCRATCH.columnsFor(scratchBytes, count) : [];
    for (let i = 0; i < scratch.length; i++) columns.push(scratch[i]);
    const operands = operandsOf(columns, itemBytes, others);
    if (count < chunk.items) update(variants.chosen, first, count, outputs, operands, false);
    else if (direct > 0 && overlap === 'tables') storeInPlace(variants, count, outputs, operands);
    else store('lanewise', variants, count, outputs, Number(overlap === 'column'), operands);
    for (let i = 0, output = outputs - totals.length; i < totals.length; i++, output++)
      tally.fold(totals[i], scratch[output - direct], first, variants, output);
    if (direct < items.length) copyOut(chunk, scratch);
    if (chunk.passes.plan.packings.length > 0) packOut(chunk, scratch, tally.state);
  }
}

function scatter(chunk: Chunk): void {
  const program = chunk.passes.scatter();
  const tables: Columns = [];
  const { chosen } = chunk.prepare(program, tables);
  const targets = program.making.targets?.length as number;
  const modify = (): number =>
    addon.modify(
      chunk.items,
      handleOf(chosen),
      0,
      tables.length / 2 - targets,
      targets,
      chosen.weight,
      chosen.numbers,
      ...tables,
    );
  while (wasForgotten('lanewise', chosen, modify()));
}

function runItems(chunk: Chunk, before: State): State {
  const { manner, items } = chunk.passes.layout;
  if (manner === 'pitched' && fillRows(chunk)) return before;
  const tally = new Tally(chunk, before.size > 0 ? new Map(before) : before);
  const totals = before.size > 0 ? tally.reduceSome() : NO_TOTALS;
  if (items.length + totals.length > 0) fill(chunk, totals, tally);
  if (manner === 'scattered') scatter(chunk);
  return tally.state;
}

/** Gives the totals after the chunk's turns. */
export function runChunk(chunk: Chunk, before: State): State {
  const { prelude, passes } = chunk;
  chunk.enter();
  if (!prelude) return runItems(chunk, before);
  const { program, itemBytes } = prelude.passes.columnsOfPrelude();
  const columns = SCRATCH_OF_PRELUDE.columnsFor(itemBytes, prelude.items);
  const operands = operandsOf(columns, itemBytes, []);
  store('lanewise', prelude.prepare(program, operands), prelude.items, columns.length, 0, operands);
  if (passes.space.shared) {
    const { buffer, byteOffset, length } = columns[columns.length - 1];
    passes.plan.expressions.entry.values[passes.space.shared.step] = new Float64Array(buffer, byteOffset, length / 8);
  }
  const state = runItems(chunk, before);
  // The items have read memory as it was, so these stores come last.
  copyOut(prelude, columns);
  return state;
}
