// Runs a reduction of any shape. If no result has more than one run, one call of the addon does it all. Otherwise
// each chunk gives partial results, and a last call joins those.

import type { Columns } from '../../binding';
import type { CheckedMask } from '../checks/masks';
import { allocate } from '../elements/allocate';
import { STORED, type Stored } from '../elements/stored';
import type { CompiledReduction } from '../formula/compile';
import { addon } from '../host/addon';
import { Ending, FIELDS, Finish, ReduceField } from '../host/enums';
import { handleOf, NO_TABLES, ranShort, requireDone, wasForgotten } from '../run';
import type { Scalar, TypedArray } from '../types';
import { floatOf, PASSING_DOUBLES } from './exact';
import { emptyIn, type Kind, needsCount } from './kinds';
import { EXACT_LENGTH, FLAT, type Layout } from './layout';
import { columnOf, countOf, firstOf } from './masks';
import { type Request, requireEntryPerItem } from './request';

/** Items that lie together in memory, such as a batch of a table. Each chunk starts a run. */
export interface Chunk {
  readonly items: number;
  /** Is called once, and may reuse the memory of the chunk before. Either all chunks have a mask, or none. */
  read(): { readonly inputs: Columns; readonly mask: CheckedMask | undefined };
}

export interface Job {
  /** The function that the user called. */
  readonly fn: string;
  readonly kind: Kind;
  readonly program: CompiledReduction;
  readonly tables?: Columns;
  readonly layout: Layout;
  readonly chunks: readonly Chunk[];
  /** How many values each result has, before any mask. */
  readonly length: number;
  /** Says that a mask has a byte for each row, and is no input of the program: the addon skips whole rows. */
  readonly skipsRows?: boolean;
}

export type Out = TypedArray | bigint[];

/** Stands for no position. In a `Uint32Array` it becomes 2³² - 1. */
const NO_POSITION = Number.MAX_SAFE_INTEGER;
/** Most partial results are few, and are done with before the next reduction starts. */
const FEW_PARTIALS = new Float64Array(1024);

function finishFor({ ending, divides }: Kind, { wide }: CompiledReduction): Finish {
  if (ending === 'sum' && wide) return divides ? Finish.meanOfHalves : Finish.halves;
  return divides ? Finish.mean : Finish.total;
}

function describeResults(fields: Float64Array, layout: Layout, type: Stored, planes: number, finish: Finish): void {
  const at = fields.length - FIELDS;
  fields[at + ReduceField.components] = layout.components;
  fields[at + ReduceField.period] = layout.period;
  fields[at + ReduceField.runRows] = layout.runRows;
  fields[at + ReduceField.type] = type.id;
  fields[at + ReduceField.planes] = planes;
  fields[at + ReduceField.finish] = finish;
}

function describeChunk(
  fields: Float64Array,
  entries: number,
  origin: number,
  unbeaten: number,
  firstItem: number,
): void {
  const at = fields.length - FIELDS;
  fields[at + ReduceField.entries] = entries;
  fields[at + ReduceField.origin] = origin;
  fields[at + ReduceField.unbeaten] = unbeaten;
  fields[at + ReduceField.firstItem] = firstItem;
}

/** What the addon has left of each run: for each line of results, run and ring, a plane of `width` numbers. */
interface Partials {
  readonly numbers: Float64Array;
  readonly runs: number;
  readonly width: number;
}

function exactSum({ numbers, runs, width }: Partials, { rings, wide }: CompiledReduction, result: number): bigint {
  let sum = 0n;
  for (let run = 0; run < runs; run++) {
    const at = (Math.floor(result / width) * runs + run) * rings * width + (result % width);
    sum += BigInt(numbers[at]) + (wide ? BigInt(numbers[at + width]) << 32n : 0n);
  }
  return sum;
}

function join(
  { fn, kind, program }: Job,
  partials: Partials,
  entries: number,
  out: Out,
  type: Stored,
  isExact: boolean,
): void {
  const { contents, rings, hasIntegerPartials } = program;
  const { numbers, runs, width } = partials;
  if (!isExact || contents.includes('floats'))
    requireDone(
      fn,
      addon.joinPartials(
        out.length / width,
        runs,
        rings,
        width,
        type.id,
        Ending[kind.ending],
        hasIntegerPartials ? 1 : 0,
        finishFor(kind, program),
        entries,
        out as TypedArray,
        numbers,
      ),
    );
  for (let i = 0; isExact && i < out.length; i++) {
    if (contents[i % contents.length] === 'floats') continue;
    const sum = exactSum(partials, program, i);
    out[i] = type.kind === 'float' ? floatOf(sum, type) / (kind.divides ? entries : 1) : sum;
  }
}

/**
 * Fills `out`, which is of `type`, or for exact sums a plain array. Returns how many values the mask let into each
 * result, if the kind needs to know. A result with no entries is NaN, or no position; one of several is `ofEmpty`.
 */
export function reduce(job: Job, out: Out, type: Stored): number {
  const { kind, program, layout, tables = NO_TABLES, chunks, skipsRows } = job;
  const { grain, components, rows } = layout;
  const { rings, contents } = program;
  // The addon's doubles add integers exactly only for so long, and round 64-bit ones to nearest.
  const mayRound = job.length > EXACT_LENGTH || (type === PASSING_DOUBLES && program.wide !== undefined);
  const isExact =
    kind.ending === 'sum' && (type.kind !== 'float' || (mayRound && contents.some((content) => content !== 'floats')));

  let grains = 0;
  for (const { items } of chunks) grains += Math.ceil(items / grain);
  const width = components * contents.length;
  const runs = (grains * width) / out.length;
  const size = grains * rings * width;
  const isDirect = runs === 1 && chunks.length === 1 && !isExact;
  const numbers = isDirect || size <= FEW_PARTIALS.length ? FEW_PARTIALS : allocate<Float64Array>('Float64Array', size);

  const written = isDirect ? type : STORED.float64;
  const planes = (isDirect ? 1 : rings) * contents.length;
  const fields = program.numbers;
  describeResults(fields, layout, written, planes, isDirect ? finishFor(kind, program) : Finish.partials);

  let entries = job.length;
  let unbeaten = NO_POSITION;
  let firstItem = 0;
  let filled = 0;
  for (const chunk of chunks) {
    const { items } = chunk;
    const { inputs, mask } = chunk.read();
    const origin = firstItem === 0 ? 0 : (firstItem / components) % Math.max(1, job.length);
    const entriesPerRow = skipsRows ? 1 : components;
    if (mask && needsCount(kind)) entries -= (mask.length - countOf(mask)) / entriesPerRow;
    // `argmax` starts from the least integer, and moves only for a greater one. If all values equal that, the answer is
    // the first position that counts. No float needs this.
    if (kind.gives === 'position' && !program.isOfFloats && unbeaten === NO_POSITION && items > 0) {
      const first = mask ? firstOf(mask, 1) : 0;
      if (first !== mask?.length) unbeaten = origin + first / entriesPerRow;
    }
    if (mask && !skipsRows) inputs.push(...columnOf(mask));
    describeChunk(fields, entries, origin, unbeaten, firstItem);
    let refusal: number;
    do {
      refusal = addon.reduce(
        items,
        handleOf(program),
        inputs.length / 2,
        tables.length / 2,
        grain,
        written.width * planes * components,
        rows,
        program.weight * rows,
        fields,
        mask && skipsRows ? mask.bytes : 0,
        isDirect ? (out as TypedArray) : filled === 0 ? numbers : numbers.subarray(filled),
        ...(tables.length > 0 ? inputs.concat(tables) : inputs),
      );
    } while (wasForgotten(job.fn, program, refusal));
    filled += Math.ceil(items / grain) * rings * width;
    firstItem += items;
  }

  if (!isDirect && job.length > 0) join(job, { numbers, runs, width }, entries, out, type, isExact);
  if (contents.length === 1) return entries;
  if (entries === 0) out.fill(emptyIn(type, kind) as never);
  for (let i = 0; kind.gives === 'position' && i < out.length; i++) if (out[i] === NO_POSITION) out[i] = kind.ofEmpty;
  return entries;
}

/** All the items of some chunks go into each result. */
export function flatJob(
  { name, kind }: Request,
  program: CompiledReduction,
  chunks: readonly Chunk[],
  tables?: Columns,
): Job {
  let length = 0;
  for (const { items } of chunks) length += items;
  return { fn: name, kind, program, tables, layout: FLAT, chunks, length };
}

const ONE = { float64: new Float64Array(1), int64: new BigInt64Array(1), uint64: new BigUint64Array(1) };

/** For a flat job with one result. */
export function reduceToOne(job: Job): Scalar | undefined {
  const { kind, program } = job;
  const wide = kind.gives === 'position' || kind.divides ? undefined : program.wide;
  const out = !wide ? ONE.float64 : kind.gives === 'number' ? [0n] : ONE[wide];
  if (job.length === 0) return Array.isArray(out) ? 0n : kind.ofNone;

  const entries = reduce(job, out, wide ? STORED[wide] : STORED.float64);
  const result = out[0];
  const isOfNone = kind.gives === 'position' ? result === NO_POSITION : program.isCounted && Number.isNaN(result);
  return isOfNone || entries === 0 ? kind.ofNone : result;
}

/** For few items, of which each counts, and one result that is a double. It spares them the job. Else undefined. */
export function reduceFew(
  { name, kind, mask }: Request,
  program: CompiledReduction,
  items: number,
  columns: Columns,
): number | undefined {
  const { contents, wide, isCounted, numbers } = program;
  const isPlain = contents.length === 1 && !(mask || wide || isCounted) && kind.gives !== 'position';
  if (!isPlain || !ranShort(name, program, items, columns)) return undefined;
  const total = numbers[numbers.length - 1];
  return kind.divides ? total / items : total;
}

export const chunkOf = (items: number, inputs: Columns, mask?: CheckedMask): Chunk => ({
  items,
  read: () => ({ inputs, mask }),
});

/** For items that lie in one chunk. */
export function jobOf(
  request: Request,
  program: CompiledReduction,
  items: number,
  columns: Columns,
  tables?: Columns,
): Job {
  requireEntryPerItem(request, items);
  return flatJob(request, program, [chunkOf(items, columns, request.mask)], tables);
}
