// A kernel's items as a matrix. What has an entry for each row or each column only is read as a table.

import { type CheckedArray, countGroups, readArray } from '../../checks/arrays';
import { asMask, BYTE_MASK, type CheckedMask } from '../../checks/masks';
import { allocate } from '../../elements/allocate';
import { classNameOf } from '../../elements/types';
import { rangeError } from '../../errors';
import { BoundArgument } from '../../launch/bound';
import { unpackMask } from '../logic';
import { Bits } from '../vectorize/arguments';
import type { Parameter } from '../vectorize/parameters';

export const bytesOf = (fn: string, mask: CheckedMask): CheckedArray =>
  readArray(fn, mask.name, mask.offset === BYTE_MASK ? mask.bytes : unpackMask(asMask(mask)));

/** Undefined for what is no array. */
function countItems(fn: string, { name, size }: Parameter, value: unknown): number | undefined {
  if (value instanceof Bits) return value.mask.length;
  if (value instanceof BoundArgument) return value.count;
  return classNameOf(value) ? countGroups(fn, readArray(fn, name, value), size, 'components') : undefined;
}

export interface Rows {
  readonly rows: number;
  /** With a table for each array that has one row for all. */
  readonly values: unknown[];
  readonly hasOneForAll: boolean;
  /** The matrix's, which those tables are read by. */
  readonly shape: BoundArgument;
}

/**
 * The end of a row costs a reduction as much as some hundred items, so one row that serves all is repeated to about this
 * length. Without that, rows of up to 100 items take up to 3.5 times as long (Zen 3).
 */
const REPEATED_ITEMS = 4096;

function repeated(fn: string, row: CheckedArray, times: number): CheckedArray {
  if (times === 1) return row;
  const rows = allocate(row.className, row.length * times);
  rows.set(row.array as never);
  for (let filled = row.length; filled < rows.length; filled *= 2) rows.copyWithin(filled, 0, filled);
  return readArray(fn, row.name, rows);
}

/** The first array sets the number of rows. If `mayJoin`, nothing but these values depends on the shape. */
export function readRows(
  fn: string,
  parameters: readonly Parameter[],
  given: readonly unknown[],
  length: number,
  mayJoin = false,
): Rows {
  const counts = given.map((value, i) => countItems(fn, parameters[i], value));
  // The sources are in the order in which the formula names them.
  const first = counts.reduce<number>(
    (best, count, i) =>
      count !== undefined && (best < 0 || parameters[i].parameter < parameters[best].parameter) ? i : best,
    -1,
  );
  const items = counts[first] ?? 0;
  if (items % length !== 0)
    throw rangeError(
      fn,
      `${parameters[first].name} has ${items} items, but it needs a multiple of components (${length})`,
    );

  const [rows, isIndexed] = [items / length, parameters.some(({ role }) => role === 'index')];
  const joined = mayJoin && !isIndexed && items > 4 * REPEATED_ITEMS ? Math.ceil(REPEATED_ITEMS / length) : 1;
  const values = given.map((value, i) => {
    const [{ name, size }, count] = [parameters[i], counts[i] ?? items];
    if (count === items) return value;
    if (count !== length)
      throw rangeError(
        fn,
        `${name} has ${count} items, but it needs the ${items} of ${parameters[first].name}, or one row of ${length}`,
      );
    const isMask = value instanceof Bits;
    const row = isMask ? bytesOf(fn, value.mask) : readArray(fn, name, value);
    return BoundArgument.table(repeated(fn, row, joined), {
      axis: 1,
      components: size,
      isMask,
    });
  });
  const hasOneForAll = counts.some((count = items) => count !== items);
  return {
    rows,
    values,
    hasOneForAll,
    shape: BoundArgument.shape([Math.ceil(rows / joined), joined * length], items),
  };
}
