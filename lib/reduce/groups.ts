// Runs a reduction by groups. The addon scatters the items into cells, in their order, and the results are read
// from those. native/reduce/scatter.h has their layout.

import type { Columns } from '../../binding';
import { borrowZeros } from '../elements/allocate';
import type { Stored } from '../elements/stored';
import { viewAs } from '../elements/types';
import { noMemory, rangeError } from '../errors';
import type { CompiledGrouping } from '../formula/compile';
import { addon } from '../host/addon';
import { Ending, FIELDS, GROUP_TILE_BYTES, GroupField } from '../host/enums';
import { handleOf, wasForgotten } from '../run';
import type { Out } from './driver';
import { floatOf, PASSING_DOUBLES } from './exact';
import { emptyIn, KINDS, type Kind } from './kinds';
import { EXACT_LENGTH } from './layout';

export interface GroupJob {
  /** The function that the user called. */
  readonly fn: string;
  readonly program: CompiledGrouping;
  readonly tables: Columns;
  /** `read` gives a chunk's inputs, and may reuse the memory of the chunk before. */
  readonly chunks: readonly { readonly items: number; read(): Columns }[];
  readonly groups: number;
  /** The items that share a key. A group has a cell for each. */
  readonly columns: number;
  /** True if each key updates several cells. A repeated key then waits for no addition, so one copy of a cell is enough. */
  readonly hasRows: boolean;
}

const MAX_CELLS = 2 ** 31 - 1;
const TOP_BIT = 1n << 63n;

/** `each` is the number of a group's results. */
export function requireCells(fn: string, groups: number, each: number): void {
  if (groups * each > MAX_CELLS)
    throw rangeError(
      fn,
      `groups asks for ${groups * each} results, but the limit is ${MAX_CELLS}; factorize numbers sparse keys densely`,
    );
}

/** `make` allocates what the groups need. */
export function withRoomFor<T>(fn: string, groups: number, make: () => T): T {
  try {
    return make();
  } catch (cause) {
    throw Object.assign(noMemory(fn, `no memory for ${groups} groups; factorize numbers sparse keys densely`), {
      cause,
    });
  }
}

/** Items take turns among so many copies of a cell, as long as those stay in the cache. */
const copiesFor = ({ groups, hasRows }: GroupJob): number => (hasRows || groups > 2 ** 14 ? 1 : groups > 64 ? 4 : 8);

const itemsOf = ({ chunks }: GroupJob): number => chunks.reduce((sum, { items }) => sum + items, 0);

/** Zeros for the cells and the totals, and room for a tile. */
interface Memory {
  readonly cells: Float64Array;
  readonly totals: Float64Array;
  readonly room: Float64Array;
}

function memoryFor({ fn, program: { keys, fields }, groups }: GroupJob, cells: number, totals = 0): Memory {
  const room = Math.max(GROUP_TILE_BYTES / 8, 128 * (keys + fields)) + 16;
  const all = withRoomFor(fn, groups, () => borrowZeros(cells + totals + room));
  return {
    cells: all.subarray(0, cells),
    totals: all.subarray(cells, cells + totals),
    room: all.subarray(cells + totals),
  };
}

function scatter(
  job: GroupJob,
  kind: Kind,
  skipsNaN: boolean,
  copies: number,
  period: number,
  { cells, totals, room }: Memory,
): void {
  const { program, tables, groups, columns } = job;
  const { keys, fields, wide } = program;
  const { numbers } = program;
  const at = numbers.length - FIELDS;
  numbers[at + GroupField.ending] = Ending[kind.ending];
  numbers[at + GroupField.isOfIntegers] = Number(wide !== undefined);
  numbers[at + GroupField.skipsNaN] = Number(skipsNaN);
  numbers[at + GroupField.keys] = keys;
  numbers[at + GroupField.values] = fields;
  numbers[at + GroupField.groups] = groups * columns;
  numbers[at + GroupField.copies] = copies;
  numbers[at + GroupField.period] = period;
  numbers[at + GroupField.firstItem] = 0;
  numbers[at + GroupField.allItems] = itemsOf(job);
  for (const { items, read } of job.chunks) {
    const inputs = read();
    const counts = [inputs.length / 2, tables.length / 2] as const;
    let refusal: number;
    do {
      refusal = addon.group(items, handleOf(program), ...counts, numbers, cells, totals, room, ...inputs, ...tables);
    } while (wasForgotten(job.fn, program, refusal));
    numbers[at + GroupField.firstItem] += items;
  }
}

/** Before anything is written, `check` gets the number of keys that no group has, those of masked items too. */
export function countKeys(job: GroupJob, out: Uint32Array, check: (uncounted: number) => void): void {
  const [{ groups }, copies] = [job, copiesFor(job)];
  const memory = memoryFor(job, Math.ceil(((groups + 1) * copies) / 2));
  scatter(job, KINDS.sum, false, copies, MAX_CELLS, memory);
  const cells = viewAs<Uint32Array>('Uint32Array', memory.cells);
  const countOf = (group: number): number => {
    let count = 0;
    for (let at = group * copies; at < (group + 1) * copies; at++) count += cells[at];
    return count;
  };
  check(countOf(groups));
  if (copies === 1) out.set(cells.subarray(0, groups));
  for (let group = 0; copies > 1 && group < groups; group++) out[group] = countOf(group);
}

/** As pitch_of in native/reduce/scatter.h. */
const pitchOf = (fields: number): number =>
  fields <= 8 ? 2 ** Math.ceil(Math.log2(fields)) : 8 * Math.ceil(fields / 8);

/** The sums of one field: its totals if there are any, and else its cells. */
class Sums {
  readonly isFolded: boolean;
  readonly numbers: Float64Array;
  readonly first: number;
  readonly step: number;

  constructor({ fields }: CompiledGrouping, { cells, totals }: Memory, field: number) {
    this.isFolded = totals.length > 0;
    this.numbers = this.isFolded ? totals : cells;
    this.first = this.isFolded ? 2 * field : field;
    this.step = this.isFolded ? 2 * fields : pitchOf(fields);
  }

  of(cell: number): number {
    const at = this.first + cell * this.step;
    const sum = this.numbers[at];
    // What an infinite total has rounded off is NaN.
    return this.isFolded && Number.isFinite(sum) ? sum + this.numbers[at + 1] : sum;
  }

  exactly(cell: number): bigint {
    const at = this.first + cell * this.step;
    return BigInt(this.numbers[at]) + (this.isFolded ? BigInt(this.numbers[at + 1]) : 0n);
  }
}

/** `high` has the upper halves of 64-bit integers. */
function sumOfIntegers(low: Sums, high: Sums | undefined, cell: number, type: Stored): number | bigint {
  const lower = low.of(cell);
  const upper = high ? high.of(cell) : 0;
  // Two exact doubles add with one rounding.
  const size = Math.abs(lower) + Math.abs(upper) * (type === PASSING_DOUBLES ? 2 ** 32 : 1);
  if (type.kind === 'float' && size <= Number.MAX_SAFE_INTEGER) return lower + upper * 2 ** 32;
  const exact = low.exactly(cell) + (high ? high.exactly(cell) << 32n : 0n);
  return type.kind === 'float' ? floatOf(exact, type) : exact;
}

function sumGroups(job: GroupJob, kind: Kind, out: Out, type: Stored, present?: Uint8Array): void {
  const { program, groups, columns } = job;
  const { fields, results, contents } = program;
  const [cellCount, copies] = [groups * columns, copiesFor(job)];
  const pitch = pitchOf(fields);
  // These rows make a fold cheap beside the scatter, and bound the error of a sum of floats.
  const areFloats = contents.every((content) => content === 'floats');
  const rows = Math.min(Math.max(8192, 16 * groups * copies), areFloats ? Infinity : EXACT_LENGTH);
  const period = Math.min(rows, Math.floor(MAX_CELLS / columns)) * columns;
  const isFolded = copies > 1 || itemsOf(job) >= period;
  const memory = memoryFor(job, (cellCount + 1) * copies * pitch, isFolded ? 2 * cellCount * fields : 0);
  scatter(job, kind, false, copies, period, memory);

  present?.fill(1);
  if (areFloats && !isFolded && pitch === results.length && fields === pitch) {
    (out as Float64Array).set(memory.cells.subarray(0, out.length));
    return;
  }
  const sumsOf = (field: number): Sums => new Sums(program, memory, field);
  for (const [i, { content, value, count }] of results.entries()) {
    const low = sumsOf(value);
    const high = content === 'int64' || content === 'uint64' ? sumsOf(value + 1) : undefined;
    const counts = count === undefined ? undefined : sumsOf(count);
    for (let cell = 0, at = i; cell < cellCount; cell++, at += results.length) {
      const entries = counts ? counts.of(cell) : 1;
      if (present && entries === 0) present[at] = 0;
      if (content === 'floats') out[at] = kind.divides ? low.of(cell) / entries : low.of(cell);
      else if (kind.divides) out[at] = Number(sumOfIntegers(low, high, cell, type)) / entries;
      else out[at] = sumOfIntegers(low, high, cell, type);
    }
  }
}

function keepExtremes(
  job: GroupJob,
  kind: Kind,
  skipsNaN: boolean,
  out: Out,
  type: Stored,
  present?: Uint8Array,
): void {
  const { program, groups, columns } = job;
  const memory = memoryFor(job, 2 * (groups * columns + 1) * program.fields);
  scatter(job, kind, skipsNaN, 1, MAX_CELLS, memory);
  const { cells } = memory;
  const [integers, flip] = [viewAs<BigInt64Array>('BigInt64Array', cells), program.wide === 'uint64' ? TOP_BIT : 0n];
  const empty = emptyIn(type, kind);
  for (let i = 0; i < out.length; i++) {
    const position = cells[2 * i + 1] - 1;
    if (present) present[i] = position < 0 ? 0 : 1;
    if (position < 0) out[i] = empty;
    else if (kind.gives === 'position') out[i] = Math.floor(position / columns);
    else out[i] = program.wide ? integers[2 * i] ^ flip : cells[2 * i];
  }
}

/** Fills `out`, which is of `type`, or for exact sums a plain array. `present` gets a 0 for each result that had no entries, if the program counts those. */
export function reduceGroups(
  job: GroupJob,
  kind: Kind,
  skipsNaN: boolean,
  out: Out,
  type: Stored,
  present?: Uint8Array,
): void {
  if (kind.ending === 'sum') sumGroups(job, kind, out, type, present);
  else keepExtremes(job, kind, skipsNaN, out, type, present);
}
