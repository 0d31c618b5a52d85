import { readHolder, readType } from '../checks/stored';
import { typeError } from '../errors';
import { type ConvertOptions, convert as convertFlat } from '../kernels/convert';
import { mapTiles } from '../strided/tiles';
import type { ArraysByType, TypeName } from '../types';
import { modelOf, type NdArray, type NdResult, readOperand, readOut, requireReal, targetFor } from './operands';

/** The name of a type whose values are one element each. */
export type NdTypeName = Exclude<TypeName, 'int24'>;

/** The options of {@link convert}. */
export interface NdConvertOptions<O> extends ConvertOptions<O> {
  readonly from?: NdTypeName | undefined;
}

const OPTIONS = ['from', 'scale', 'offset', 'rounding', 'saturate', 'out'];

export function refuseInt24(fn: string, name: unknown): void {
  if (name === 'int24') throw typeError(fn, 'an ndarray cannot hold int24; use the flat function on its data');
}

/**
 * Stores each `x * scale + offset` in `type`, as the flat `convert` does. `x` broadcasts to `out`.
 *
 * @example
 * convert(image.transpose(2, 0, 1), 'float32', { scale: 1 / 255 });
 */
export function convert<Name extends NdTypeName, O extends NdArray | undefined = undefined>(
  x: NdArray,
  type: Name,
  options?: NdConvertOptions<O>,
): NdResult<ArraysByType[Name], O> {
  const fn = 'convert';
  const { out, given } = readOut(fn, options, OPTIONS);
  const { from, scale, offset, rounding, saturate } = options ?? {};
  const how = { from, scale, offset, rounding, saturate };
  for (const name of [type, from]) refuseInt24(fn, name);
  const source = requireReal(fn, readOperand(fn, 'x', x));
  if (from !== undefined) readHolder(fn, 'x.data', source.data, readType(fn, 'from', from));
  const model = modelOf(convertFlat(source.data.subarray(0, 0), type, how));
  if (given) readHolder(fn, 'out.data', requireReal(fn, given).data, readType(fn, 'type', type));
  const { view, fresh } = targetFor(fn, [source], given, given ?? model);
  mapTiles(view, [source], (flat, tile) => convertFlat(tile, type, { ...how, out: flat as never }));
  return (fresh ?? out) as never;
}
