// A kernel's items as a matrix. What has an entry for each row or each column only is read as a table.

import { countGroups } from '../../checks/arrays';
import { asMask, BYTE_MASK, type CheckedMask } from '../../checks/masks';
import { readValues, type Values } from '../../checks/stored';
import { allocate } from '../../elements/allocate';
import { classNameOf, viewAs } from '../../elements/types';
import { rangeError } from '../../errors';
import { BoundArgument } from '../../launch/bound';
import { unpackMask } from '../logic';
import { Bits } from '../vectorize/arguments';
import { tableOf } from '../vectorize/bound';
import type { Parameter } from '../vectorize/parameters';

export const bytesOf = (fn: string, mask: CheckedMask): Values =>
  readValues(fn, mask.name, mask.offset === BYTE_MASK ? mask.bytes : unpackMask(asMask(mask)));

/** Undefined for what is no array. */
function countItems(fn: string, { name, size, from }: Parameter, value: unknown): number | undefined {
  if (value instanceof Bits) return value.mask.length;
  if (value instanceof BoundArgument) return value.count;
  return classNameOf(value) ? countGroups(fn, readValues(fn, name, value, from), size, 'components') : undefined;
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

function repeated(row: Values, times: number): Values {
  if (times === 1) return row;
  const bytes = viewAs<Uint8Array>('Uint8Array', row.array);
  const rows = allocate<Uint8Array>('Uint8Array', bytes.length * times);
  rows.set(bytes);
  for (let filled = bytes.length; filled < rows.length; filled *= 2) rows.copyWithin(filled, 0, filled);
  return { ...row, array: rows, length: row.length * times };
}

/** Without `all` items, the first array sets the number of rows. If `mayJoin`, nothing but these values depends on the shape. */
export function readRows(
  fn: string,
  parameters: readonly Parameter[],
  given: readonly unknown[],
  length: number,
  mayJoin = false,
  all?: number,
): Rows {
  const counts = given.map((value, i) => countItems(fn, parameters[i], value));
  // The sources are in the order in which the formula names them.
  const first = counts.reduce<number>(
    (best, count, i) =>
      count !== undefined && (best < 0 || parameters[i].parameter < parameters[best].parameter) ? i : best,
    -1,
  );
  const items = all ?? counts[first] ?? 0;
  if (items % length !== 0)
    throw rangeError(
      fn,
      `${parameters[first].name} has ${items} items, but it needs a multiple of components (${length})`,
    );

  const [rows, isIndexed] = [items / length, parameters.some(({ role }) => role === 'index')];
  const joined = mayJoin && !isIndexed && items > 4 * REPEATED_ITEMS ? Math.ceil(REPEATED_ITEMS / length) : 1;
  const values = given.map((value, i) => {
    const [{ name, size, from }, count] = [parameters[i], counts[i] ?? items];
    if (count === items) return value;
    if (count !== length)
      throw rangeError(
        fn,
        `${name} has ${count} items, but it needs the ${items} of ${parameters[first].name}, or one row of ${length}`,
      );
    const isMask = value instanceof Bits;
    const row = isMask ? bytesOf(fn, value.mask) : readValues(fn, name, value, from);
    return tableOf(repeated(row, joined), {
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
