// Reductions along some axes of a view, as flat reductions of a matrix, a tile at a time.

import { allocate } from '../elements/allocate';
import { STORED } from '../elements/stored';
import { rangeError } from '../errors';
import { type Matrix, modelFor, reduceAxis } from '../kernels/reduce/axes';
import { emptyIn } from '../reduce/kinds';
import { MAX_SHORT_ROW } from '../reduce/layout';
import type { Request } from '../reduce/request';
import type { TypedArray } from '../types';
import { cutIntoTiles, isDense, itemsOf, TILE_ITEMS, Tiles } from './tiles';
import { type Axis, alongAxes, broadcastTo, mergeAxes, rowMajor, sizeOf, type View, type Walk } from './view';

/** Values at each position of a shape: those of the one input, or what a formula makes of all, which broadcast. */
export interface Values {
  readonly shape: readonly number[];
  readonly inputs: readonly View[];
  /** The values at each position, which are reduced apart. */
  readonly results: number;
  /** Whether `matrixOf` stores them, so that its tiles should fit the cache. */
  readonly areStored: boolean;
  /** The values of so many items, from a tile of each input. */
  matrixOf(items: number, tiles: TypedArray[]): Matrix;
}

/** The most and the fewest columns of a tile. Its width sets the order of a sum. */
const [MAX_COLUMNS, MIN_COLUMNS] = [4096, 256];
/** With fewer values, a call for each matrix costs more than transposing them. */
const MIN_MATRIX_ITEMS = 4096;

const gapOf = ({ strides }: Axis): number =>
  Math.min(...strides.slice(1).map((stride) => Math.abs(stride) || Infinity));

/** Whether the values of neighbouring results lie closer than those of one result. */
function hasColumns(kept: Walk, reduced: Walk): boolean {
  const [last, count] = [kept.axes.at(-1), itemsOf(reduced)];
  if (!last || count <= MAX_SHORT_ROW || count * last.size < MIN_MATRIX_ITEMS) return false;
  return reduced.axes.every((axis) => gapOf(last) < gapOf(axis));
}

/** A result for each position along the other axes, in a new row-major view. Positions count through `axes` in order. Several results add an axis. */
export function reduceAlong(
  request: Request,
  { shape, inputs, results, areStored, matrixOf }: Values,
  axes: readonly number[],
): View {
  const { name, kind } = request;
  const keptAxes = [...shape.keys()].filter((axis) => !axes.includes(axis));
  const [keptShape, reducedShape] = [keptAxes, axes].map((list) => list.map((axis) => shape[axis]));
  const count = sizeOf(reducedShape);
  const empty = matrixOf(
    0,
    inputs.map((input) => input.data.subarray(0, 0)),
  );
  const { className, type } = modelFor(kind, empty.programFor(request), empty.array);
  const data = allocate(className, sizeOf(keptShape) * results);
  const result = rowMajor(data, results > 1 ? [...keptShape, results] : keptShape);
  if (data.length === 0) return result;
  if (count === 0) {
    if (kind.gives !== 'number' && results === 1) throw rangeError(name, 'the axis has no entries, and so no extreme');
    data.fill(emptyIn(STORED[type.name], kind) as never);
    return result;
  }

  const along = (list: readonly number[]): View[] => inputs.map((input) => alongAxes(broadcastTo(input, shape), list));
  const [kept, reduced] = [
    mergeAxes(rowMajor(data, keptShape), along(keptAxes)),
    mergeAxes(rowMajor(data, reducedShape), along(axes)),
  ];
  const isByColumns = hasColumns(kept, reduced);
  const withValues = ({ axes: own, offsets }: Walk): Walk => ({
    axes: isByColumns ? [...reduced.axes, ...own] : [...own, ...reduced.axes],
    offsets,
  });
  const whole = isByColumns ? { ...kept, axes: kept.axes.slice(-1) } : kept;
  const isInPlace = !areStored && inputs.every((_, i) => isDense(withValues(whole).axes, i + 1));
  const fitting = isInPlace ? Infinity : Math.max(isByColumns ? MIN_COLUMNS : 1, Math.floor(TILE_ITEMS / count));
  const limit = Math.min(fitting, itemsOf(whole), isByColumns ? MAX_COLUMNS : Infinity);

  const sources = inputs.map((input, i) => new Tiles(input, i + 1));
  for (const part of cutIntoTiles(kept, limit)) {
    const [tile, first, width] = [withValues(part), part.offsets[0], itemsOf(part)];
    const flats = sources.map((source) => source.read(tile));
    const x = matrixOf(width * count, flats);
    const out = data.subarray(first * results, (first + width) * results);
    reduceAxis(request, x, isByColumns ? width : count, isByColumns ? 0 : 1, out, (i) => `result ${first + i}`);
  }
  return result;
}
