import { type CheckedArray, countGroups, readArray, readIntegers, readLike } from '../checks/arrays';
import { readPlainIntegers } from '../checks/indices';
import { readInteger, readOptions } from '../checks/options';
import { lowByte } from '../elements/encoding';
import { wrongKind, wrongLength, wrongValue } from '../errors';
import { addon } from '../host/addon';
import type { Indices, Like, Out, OutOptions, Result, TypedArray } from '../types';
import { resultFor } from './internal/results';
import { sharedPattern } from './swizzle';

const OPTIONS = ['lanes', 'outLanes', 'out'];

/** The options of {@link shuffle} and {@link shuffle2}. */
export interface ShuffleOptions<O> extends OutOptions<O> {
  /** Elements per vector: 2, 4, 8, 16, 32 or 64. Without it, `x` is one vector. */
  readonly lanes?: number | undefined;
  /** Elements per vector of the result, from 1 to 64. The default is `lanes`, or without that `indices.length`. */
  readonly outLanes?: number | undefined;
}

const VECTOR_SIZES = [2, 4, 8, 16, 32, 64];
const VECTOR_SIZES_TEXT = '2, 4, 8, 16, 32 or 64';

function readLanes(fn: string, lanes: unknown, x: CheckedArray): number {
  if (lanes === undefined) {
    if (VECTOR_SIZES.includes(x.length)) return x.length;
    throw wrongLength(fn, 'x', x.length, `without lanes it is one vector, of ${VECTOR_SIZES_TEXT}`);
  }
  if (VECTOR_SIZES.includes(lanes as number)) return lanes as number;
  throw (typeof lanes === 'number' ? wrongValue : wrongKind)(fn, 'lanes', VECTOR_SIZES_TEXT, lanes);
}

function shuffleSources<R>(fn: string, sources: unknown[], indices: unknown, options?: ShuffleOptions<unknown>): R {
  const { lanes, outLanes, out } = readOptions(fn, options, OPTIONS);
  const typedIndices = Array.isArray(indices)
    ? new Uint8Array(readPlainIntegers(fn, 'indices', indices).map(lowByte))
    : indices;
  const picks = readIntegers(fn, 'indices', typedIndices);
  const x = readArray(fn, 'x', sources[0]);
  const y = sources.length === 2 ? readLike(fn, 'y', sources[1], x) : 0;
  if (lanes === undefined && x.length === 0 && picks.length === 0) return resultFor(fn, out, x) as R;

  const inSize = readLanes(fn, lanes, x);
  const outSize =
    outLanes !== undefined
      ? readInteger(fn, 'outLanes', outLanes, 1, 64)
      : (lanes ?? readInteger(fn, 'indices.length', picks.length, 1, 64));
  const vectors = countGroups(fn, x, inSize, 'lanes');
  if (picks.length !== outSize && picks.length !== outSize * vectors) {
    throw wrongLength(
      fn,
      'indices',
      picks.length,
      `it needs ${outSize} for all vectors, or ${outSize * vectors} for ${vectors}`,
    );
  }

  const result = resultFor(fn, out, x, vectors * outSize);
  if (picks.length === outSize) {
    for (let j = 0; j < outSize; j++) sharedPattern[j] = lowByte(picks.array[j]) & (sources.length * inSize - 1);
    addon.swizzle(vectors, x.type.width, inSize, outSize, result, x.array, y, sharedPattern);
  } else {
    addon.shuffle(vectors, x.type.width, inSize, outSize, picks.type.width, result, x.array, y, picks.array);
  }
  return result as R;
}

/**
 * `out[j] = x[indices[j] & (lanes - 1)]` within each vector of `lanes` elements: OpenCL's `shuffle`.
 *
 * `indices` has `outLanes` entries that serve every vector, or `outLanes` entries for each.
 *
 * @example
 * shuffle(Uint8Array.of(0, 1, 2, 3), [1, 0], { lanes: 2 }); // Uint8Array [1, 0, 3, 2]
 */
export function shuffle<T extends TypedArray, O extends Out<T> = undefined>(
  x: T,
  indices: Indices,
  options?: ShuffleOptions<O>,
): Result<T, O> {
  return shuffleSources('shuffle', [x], indices, options);
}

/**
 * `out[j] = [...x, ...y][indices[j] & (2 * lanes - 1)]` within each pair of vectors: OpenCL's `shuffle2`.
 *
 * @example
 * shuffle2(x, y, [0, 2, 1, 3], { lanes: 2, outLanes: 4 }); // x[0], y[0], x[1], y[1], ...
 */
export function shuffle2<T extends TypedArray, O extends Out<T> = undefined>(
  x: T,
  y: Like<T>,
  indices: Indices,
  options?: ShuffleOptions<O>,
): Result<T, O> {
  return shuffleSources('shuffle2', [x, y], indices, options);
}
