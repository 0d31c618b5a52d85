// How the values of a matrix are dealt to results. These numbers fix the order of a sum, and so its last bits:
// test/support/sum-order.mjs has that order as plain JavaScript.

import { RUN_ITEMS } from '../formula/formula';

/** Each `grain` items give `components` results, or partial ones if a result has more values than that. */
export interface Layout {
  readonly grain: number;
  readonly components: number;
  /** The entries of a ring. native/reduce/rings.h explains it. */
  readonly period: number;
  /** With more than one, an item is a column of so many rows, of which each `runRows` are a run. */
  readonly rows: number;
  readonly runRows: number;
}

const PERIOD = 128;
const PERIODS_PER_RUN = 256;
/** A run of long periods ends once it has so many elements. */
const RUN_ELEMENTS = 2 ** 21;
/** The ring of a wider row would leave the cache. */
const WIDEST_RING = 8192;

/** So many integers of 32 bits have an exact sum in a double. */
export const EXACT_LENGTH = 2 ** 21;

/** The values of a row of up to so many are joined in their order. An array's own row is then one item. */
export const MAX_SHORT_ROW = 24;

/** For rows that each give a result. A longer one than a run needs a chunk of its own. */
export function alongRows(length: number): Layout {
  const period = length <= MAX_SHORT_ROW ? 1 : PERIOD;
  return { grain: Math.min(length, RUN_ITEMS), components: 1, period, rows: 1, runRows: 1 };
}

export const FLAT = alongRows(Infinity);

/** For columns that each give a result. Unless `isOrdered`, no order of the values could change one. */
export function downColumns(rows: number, columns: number, isOrdered: boolean): Layout {
  // A period has whole rows, and if that is not too long, a multiple of PERIOD: 384 for 3 columns.
  const aligned = (columns * PERIOD) / Math.min(PERIOD, columns & -columns);
  const period = aligned <= 4096 ? aligned : columns * Math.ceil(1024 / columns);
  const periods = Math.min(PERIODS_PER_RUN, Math.ceil(RUN_ELEMENTS / period));
  // More rows than RUN_ITEMS could overflow the narrow lanes of a sum.
  if (columns > WIDEST_RING && rows <= RUN_ITEMS)
    return { grain: 1, components: 1, period: 1, rows, runRows: isOrdered ? periods : rows };
  return { grain: period * periods, components: columns, period, rows: 1, runRows: 1 };
}
