import { countGroups, readArray, readLike } from '../checks/arrays';
import { OUT, readInteger, readOptions } from '../checks/options';
import { wrongKind, wrongLength } from '../errors';
import { addon } from '../host/addon';
import type { Like, Out, OutOptions, Result, TypedArray } from '../types';
import { resultFor } from './internal/results';

/** Each costs an object, however short `x` is. */
const MAX_CHANNELS = 2 ** 20;

/** A copy, so that no getter runs later. */
function readList(fn: string, name: string, list: unknown): unknown[] {
  if (!Array.isArray(list)) throw wrongKind(fn, name, 'an array of typed arrays', list);
  readInteger(fn, `${name}.length`, list.length, 1, MAX_CHANNELS);
  return [...list];
}

/**
 * `out[i * planes.length + c] = planes[c][i]`: from an array per channel to frames.
 *
 * @example
 * interleave([left, right]); // stereo
 */
export function interleave<T extends TypedArray, O extends Out<T> = undefined>(
  planes: readonly T[],
  options?: OutOptions<O>,
): Result<T, O> {
  const { out } = readOptions('interleave', options, OUT);
  const list = readList('interleave', 'planes', planes);
  const first = readArray('interleave', 'planes[0]', list[0]);
  const arrays = list.map((plane, channel) => readLike('interleave', `planes[${channel}]`, plane, first));
  const result = resultFor('interleave', out, first, first.length * arrays.length);
  addon.interleave(first.length, first.type.width, arrays.length, result, arrays);
  return result as Result<T, O>;
}

/**
 * `out[c][i] = x[i * channels + c]`: the inverse of {@link interleave}. `out` is an array of `channels` planes.
 *
 * @throws RangeError if planes of `out` overlap each other.
 * @example
 * const [red, green, blue] = deinterleave(rgb, 3);
 */
export function deinterleave<T extends TypedArray, O extends readonly Like<T>[] | undefined = undefined>(
  x: T,
  channels: number,
  options?: OutOptions<O>,
): O extends object ? O : Result<T>[] {
  const fn = 'deinterleave';
  const { out } = readOptions(fn, options, OUT);
  readInteger(fn, 'channels', channels, 1, MAX_CHANNELS);
  const given = out === undefined ? undefined : readList(fn, 'out', out);
  if (given && given.length !== channels) throw wrongLength(fn, 'out', given.length, `channels is ${channels}`);
  const data = readArray(fn, 'x', x);
  const frames = countGroups(fn, data, channels, 'channels');
  const planes: TypedArray[] = [];
  for (let channel = 0; channel < channels; channel++) {
    const name = `out[${channel}]`;
    if (given && given[channel] === undefined) throw wrongKind(fn, name, 'a typed array', undefined);
    planes.push(resultFor(fn, given?.[channel], data, frames, name));
  }
  addon.deinterleave(frames, data.type.width, channels, planes, x);
  return (out ?? planes) as O extends object ? O : Result<T>[];
}
