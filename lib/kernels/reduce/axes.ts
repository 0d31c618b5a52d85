// Reductions along an axis of a matrix of items by components.

import type { Columns } from '../../../binding';
import { type CheckedArray, readArray } from '../../checks/arrays';
import { asMask, BYTE_MASK, byteMaskOf, type CheckedMask } from '../../checks/masks';
import { allocate } from '../../elements/allocate';
import { STORED } from '../../elements/stored';
import { rangeError, typeError } from '../../errors';
import type { CompiledReduction } from '../../formula/compile';
import { RUN_ITEMS } from '../../formula/formula';
import { columnsFrom } from '../../launch/scatter';
import { type Chunk, chunkOf, flatJob, type Job, reduce, reduceToOne } from '../../reduce/driver';
import { emptyIn, type Kind } from '../../reduce/kinds';
import { alongRows, downColumns, MAX_SHORT_ROW } from '../../reduce/layout';
import { countOf } from '../../reduce/masks';
import { type Request, requestFor, requireEntryPerItem } from '../../reduce/request';
import type { TypedArray } from '../../types';
import { modelOf } from '../internal/results';
import { unpackMask } from '../logic';
import type { Operands } from '../vectorize/arguments';
import { where } from '../where';
import { programFor } from './identity';
import { destinationFor, typeOfResults } from './results';

/** The values that are reduced, row after row. */
export interface Matrix {
  readonly items: number;
  readonly columns: Columns;
  readonly tables?: Columns;
  /** If the values are an array's own elements. */
  readonly array?: CheckedArray | undefined;
  programFor(request: Request): CompiledReduction;
}

/** A formula's values for one call. */
export function matrixOfFormula(operands: Operands): Matrix {
  const { items, columns, tables, values, programs } = operands.requireItems();
  return { items, columns, tables, programFor: (request) => programs.reducing(request).programFor(values) };
}

/** With several `results`, an item has an element for each. */
export function matrixOf(x: CheckedArray, results = 1): Matrix {
  return {
    items: x.length / results,
    columns: [x.array, results * x.type.width],
    array: results === 1 ? x : undefined,
    programFor: (request) => programFor(request, x, results),
  };
}

/** Going to a selected row costs as much as masking so many elements. */
const ELEMENTS_PER_SKIP = 64;
/** About so many elements get a mask of their own at a time. */
const SPREAD_ELEMENTS = 2 ** 21;

/** Chunks of whole runs, in which each element has its row's entry of `mask`. */
function withSpreadMask(x: Matrix, mask: CheckedMask, components: number, run: number): Chunk[] {
  const step = run * Math.ceil(SPREAD_ELEMENTS / run);
  const spread = allocate<Uint8Array>('Uint8Array', Math.min(step, x.items));
  return Array.from({ length: Math.ceil(x.items / step) }, (_, i) => {
    const items = Math.min(step, x.items - i * step);
    const read = (): ReturnType<Chunk['read']> => {
      const rows = asMask(mask, (i * step) / components, items / components);
      const out = where(rows, 1, 0, { components, out: spread.subarray(0, items) });
      return { inputs: columnsFrom(x.columns, i * step), mask: byteMaskOf(out) };
    };
    return { items, read };
  });
}

function columnsOf({ name, kind, mask, skipsNaN }: Request, x: Matrix, components: number, selected: number): Job {
  const length = x.items / components;
  const spreads = mask && selected < length && x.items < selected * ELEMENTS_PER_SKIP;
  const program = x.programFor(requestFor(name, spreads ? byteMaskOf(mask.bytes) : undefined, skipsNaN));
  const layout = downColumns(length, components, kind.ending === 'sum' && program.contents.includes('floats'));
  const job = { fn: name, kind, program, tables: x.tables, layout, length };
  if (spreads) return { ...job, chunks: withSpreadMask(x, mask, components, layout.grain) };
  const rows = mask && selected < length ? mask : undefined;
  const bytes = rows && rows.offset !== BYTE_MASK ? byteMaskOf(unpackMask(asMask(rows))) : rows;
  return { ...job, chunks: [chunkOf(x.items / layout.rows, x.columns, bytes)], skipsRows: true };
}

function rowsOf(request: Request, x: Matrix, length: number): Job {
  const [{ name: fn, kind }, { array, items, tables }] = [request, x];
  if (array && length <= MAX_SHORT_ROW) {
    const chunks = [chunkOf(items / length, [array.array, array.type.width * length])];
    return { fn, kind, program: programFor(request, array, length, true), layout: alongRows(1), chunks, length };
  }
  const chunks =
    length > RUN_ITEMS
      ? Array.from({ length: items / length }, (_, row) => chunkOf(length, columnsFrom(x.columns, row * length)))
      : [chunkOf(items, x.columns)];
  return { fn, kind, program: x.programFor(request), tables, layout: alongRows(length), chunks, length };
}

/** An array of the class that a reduction along an axis gives. */
export function modelFor(kind: Kind, program: CompiledReduction, array: CheckedArray | undefined): CheckedArray {
  if (kind.gives === 'value' && array) return array;
  return modelOf(
    kind.gives === 'position' && program.contents.length === 1 ? STORED.uint32 : typeOfResults(kind, program),
  );
}

/** The first of `results` that had no entries, or else -1. Such a one is NaN or 2³² - 1, and so the greatest. */
function firstEmpty({ gives }: Kind, results: TypedArray): number {
  const [request, data] = [requestFor('argmax', undefined, false), readArray('reduce', 'the result', results)];
  const chunks = [chunkOf(data.length, [results, data.type.width])];
  const at = reduceToOne(flatJob(request, programFor(request, data), chunks)) as number;
  return (gives === 'position' ? results[at] === 2 ** 32 - 1 : Number.isNaN(results[at])) ? at : -1;
}

/** `x` has whole rows of `components`. `nameOf` says in a message which result is meant. */
export function reduceAxis(
  request: Request,
  x: Matrix,
  components: number,
  axis: number,
  out: unknown,
  nameOf = (index: number): string => `${axis === 0 ? 'component' : 'item'} ${index}`,
): TypedArray {
  const { name, kind, mask, skipsNaN } = request;
  const rows = x.items / components;
  if (mask && axis === 1) throw typeError(name, 'mask counts items, so it goes with axis 0 only');
  requireEntryPerItem(request, rows);
  const selected = mask ? countOf(mask) : rows;
  const job = axis === 0 ? columnsOf(request, x, components, selected) : rowsOf(request, x, components);
  const { contents } = job.program;
  const needsEntries = contents.length === 1 && kind.gives !== 'number';
  const mayBeEmpty = needsEntries && skipsNaN && contents[0] === 'floats';
  const length = (axis === 0 ? components : rows) * contents.length;
  const { values, type, finish } = destinationFor(
    request,
    job.program,
    modelFor(kind, job.program, x.array),
    out,
    length,
    mayBeEmpty,
  );
  const noEntries = (index: number): RangeError =>
    rangeError(name, `${nameOf(index)} has no entries, and so no extreme`);

  if (length === 0) return finish();
  if (selected === 0 && needsEntries) throw noEntries(0);
  if (selected === 0) values.fill(emptyIn(type, kind) as never);
  else reduce(job, values, type);
  const empty = mayBeEmpty ? firstEmpty(kind, values) : -1;
  if (empty >= 0) throw noEntries(empty);
  return finish();
}
