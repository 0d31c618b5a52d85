// Runs a reduction by groups. The addon scatters the items into cells, in their order, and the results are read
// from those. native/reduce/scatter.h has their layout.

import type { Columns } from '../../binding';
import { borrow } from '../elements/allocate';
import type { Stored } from '../elements/stored';
import { noMemory, rangeError } from '../errors';
import type { CompiledGrouping } from '../formula/compile';
import { handleOf, unlessEmpty, wasForgotten } from '../formula/run';
import { addon } from '../host/addon';
import { Ending } from '../host/enums';
import type { TypedArray } from '../types';
import { emptyIn, KINDS, type Kind } from './kinds';
import { EXACT_LENGTH } from './layout';

export interface GroupJob {
  readonly program: CompiledGrouping;
  readonly tables: Columns;
  /** `read` gives a chunk's inputs, and may reuse the memory of the chunk before. */
  readonly chunks: readonly { readonly items: number; read(): Columns }[];
  readonly groups: number;
  /** The items that share a key. A group has a cell for each. */
  readonly columns: number;
  /** A row of several components, as items or as results, gives a run of one key time enough. */
  readonly hasRows: boolean;
}

const MAX_CELLS = 2 ** 31 - 1;
/** As kTileBytes in native/kernels/group.h. */
const TILE_BYTES = 12 * 1024;
const MIN_ADVISED_DOUBLES = 2 ** 19;
const TOP_BIT = 1n << 63n;

const NO_TOTALS = new Float64Array(0);

/** `each` is the number of a group's results. */
export function requireCells(fn: string, groups: number, each: number): void {
  if (groups * each > MAX_CELLS)
    throw rangeError(
      fn,
      `groups asks for ${groups * each} results, but the limit is ${MAX_CELLS}; factorize numbers sparse keys densely`,
    );
}

/** `make` allocates what the groups need. */
export function withRoomFor<T>(groups: number, make: () => T): T {
  try {
    return make();
  } catch (cause) {
    throw Object.assign(noMemory(`no memory for ${groups} groups; factorize numbers sparse keys densely`), { cause });
  }
}

/** Items take turns among so many copies of a cell, as long as those stay in the cache. */
const copiesFor = ({ groups, hasRows }: GroupJob): number => (hasRows || groups > 2 ** 14 ? 1 : groups > 64 ? 4 : 8);

function scatter(
  job: GroupJob,
  kind: Kind,
  skipsNaN: boolean,
  copies: number,
  period: number,
  cells: TypedArray,
  totals: Float64Array = NO_TOTALS,
): void {
  const { program, tables, groups, columns } = job;
  const { keys, fields, wide } = program;
  const room = borrow('Uint8Array', Math.max(TILE_BYTES, 128 * (4 * keys + 8 * fields)) + 128);
  let firstItem = 0;
  for (const { items, read } of job.chunks) {
    const inputs = read();
    let refusal: number;
    do {
      refusal = addon.group(
        items,
        handleOf(program),
        inputs.length / 2,
        tables.length / 2,
        Ending[kind.ending],
        wide ? 1 : 0,
        skipsNaN ? 1 : 0,
        keys,
        fields,
        groups * columns,
        copies,
        period,
        firstItem,
        unlessEmpty(program.numbers),
        cells,
        totals,
        room,
        ...inputs.concat(tables),
      );
    } while (wasForgotten(program, refusal));
    firstItem += items;
  }
}

export function countKeys(job: GroupJob, out: Uint32Array): void {
  const [{ groups }, copies] = [job, copiesFor(job)];
  const cells = withRoomFor(groups, () => new Uint32Array((groups + 1) * copies));
  scatter(job, KINDS.sum, false, copies, MAX_CELLS, cells);
  if (copies === 1) out.set(cells.subarray(0, groups));
  for (let group = 0; copies > 1 && group < groups; group++) {
    let count = 0;
    for (let at = group * copies; at < (group + 1) * copies; at++) count += cells[at];
    out[group] = count;
  }
}

/** Where the sums of a scatter lie. */
interface Sums {
  readonly cells: Float64Array;
  /** Empty unless the cells were folded. */
  readonly totals: Float64Array;
  readonly copies: number;
  readonly pitch: number;
  readonly fields: number;
}

function unfolded({ cells, copies, pitch }: Sums, cell: number, field: number): number {
  let sum = 0;
  for (let row = cell * copies; row < (cell + 1) * copies; row++) sum += cells[row * pitch + field];
  return sum;
}

function sumOf(sums: Sums, cell: number, field: number): number {
  const { totals, fields } = sums;
  if (totals.length === 0) return unfolded(sums, cell, field);
  const at = 2 * (cell * fields + field);
  // What an infinite total has rounded off is NaN.
  return totals[at] + ((Number.isFinite(totals[at]) ? totals[at + 1] : 0) + unfolded(sums, cell, field));
}

function exactSumOf(sums: Sums, cell: number, field: number): bigint {
  const { totals, fields } = sums;
  const at = 2 * (cell * fields + field);
  return BigInt(unfolded(sums, cell, field)) + (totals.length > 0 ? BigInt(totals[at]) + BigInt(totals[at + 1]) : 0n);
}

function zeros(length: number): Float64Array {
  const array = new Float64Array(length);
  if (length >= MIN_ADVISED_DOUBLES) addon.adviseHugePages(array);
  return array;
}

function sumGroups(job: GroupJob, kind: Kind, out: TypedArray, type: Stored, present?: Uint8Array): void {
  const { program, groups, columns } = job;
  const { fields, results, contents } = program;
  const [cellCount, copies] = [groups * columns, copiesFor(job)];
  const pitch = fields <= 8 ? 2 ** Math.ceil(Math.log2(fields)) : 8 * Math.ceil(fields / 8);
  // These rows make a fold cheap beside the scatter, and bound the error of a sum of floats.
  const areFloats = contents.every((content) => content === 'floats');
  const rows = Math.min(Math.max(8192, 16 * groups * copies), areFloats ? Infinity : EXACT_LENGTH);
  const period = Math.min(rows, Math.floor(MAX_CELLS / columns)) * columns;
  const isFolded = job.chunks.reduce((sum, { items }) => sum + items, 0) >= period;
  const [cells, totals] = withRoomFor(groups, () => [
    zeros((cellCount + 1) * copies * pitch),
    isFolded ? zeros(2 * cellCount * fields) : NO_TOTALS,
  ]);
  scatter(job, kind, false, copies, period, cells, totals);

  const areResults = areFloats && !isFolded && copies === 1 && pitch === results.length && fields === pitch;
  if (areResults) {
    present?.fill(1);
    out.set(cells.subarray(0, out.length) as never);
    return;
  }
  const sums = { cells, totals, copies, pitch, fields };
  for (const [i, { content, value, count }] of results.entries()) {
    const hasHalves = content !== 'floats' && content !== 'integers';
    for (let cell = 0, at = i; cell < cellCount; cell++, at += results.length) {
      const entries = count === undefined ? 1 : sumOf(sums, cell, count);
      if (present) present[at] = entries > 0 ? 1 : 0;
      const low = sumOf(sums, cell, value);
      const high = hasHalves ? sumOf(sums, cell, value + 1) : 0;
      const isRounded = content !== 'floats' && Math.abs(low) + Math.abs(high) > Number.MAX_SAFE_INTEGER;
      let sum = low + high * 2 ** 32;
      if (isRounded || type.kind !== 'float') {
        const exact = exactSumOf(sums, cell, value) + (hasHalves ? exactSumOf(sums, cell, value + 1) << 32n : 0n);
        sum = type.kind === 'float' ? Number(exact) : (exact as never);
      }
      out[at] = kind.divides ? sum / entries : sum;
    }
  }
}

function keepExtremes(
  job: GroupJob,
  kind: Kind,
  skipsNaN: boolean,
  out: TypedArray,
  type: Stored,
  present?: Uint8Array,
): void {
  const { program, groups, columns } = job;
  const cells = withRoomFor(groups, () => new Float64Array(2 * (groups * columns + 1) * program.fields));
  scatter(job, kind, skipsNaN, 1, MAX_CELLS, cells);
  const [integers, flip] = [new BigInt64Array(cells.buffer), program.wide === 'uint64' ? TOP_BIT : 0n];
  const empty = emptyIn(type, kind);
  for (let i = 0; i < out.length; i++) {
    const position = cells[2 * i + 1] - 1;
    if (present) present[i] = position < 0 ? 0 : 1;
    if (position < 0) out[i] = empty;
    else if (kind.gives === 'position') out[i] = Math.floor(position / columns);
    else out[i] = program.wide ? integers[2 * i] ^ flip : cells[2 * i];
  }
}

/** Fills `out`, which is of `type`. `present` gets a 0 for each result that had no entries, if the program counts those. */
export function reduceGroups(
  job: GroupJob,
  kind: Kind,
  skipsNaN: boolean,
  out: TypedArray,
  type: Stored,
  present?: Uint8Array,
): void {
  if (kind.ending === 'sum') sumGroups(job, kind, out, type, present);
  else keepExtremes(job, kind, skipsNaN, out, type, present);
}
