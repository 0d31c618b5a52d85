// Sorts keys in place: signed integers of any width, which native/order/keys.h makes of elements.

import type { Width } from '../../../binding';
import { addon } from '../../host/addon';
import { settings } from '../../host/settings';
import { requireDone, unlessEmpty } from '../../run';
import type { TypedArray } from '../../types';

/** Fewer keys are sorted before a second thread has woken. */
const MIN_PARALLEL_KEYS = 2 ** 16;
/** A key's work, as the bytes that a copy would move in that time. */
const [SPLIT_WEIGHT, SORT_WEIGHT] = [8, 64];
const MAX_WEIGHT = 2 ** 32 - 1;
const ALL_RANKS = new Float64Array(0);
const ONE_SPAN = new Float64Array(2);

/** Cuts the keys into spans that threads can sort apart. Each has a start and an end, and none a key above the next. */
function splitForThreads(keys: TypedArray, width: Width): Float64Array {
  let spans = Float64Array.of(0, keys.length);
  // With more spans than threads, an uneven split costs little.
  for (let count = 1; count < 8 * settings.threads && keys.length / count > MIN_PARALLEL_KEYS / 8; count *= 2) {
    const [splits, parts] = [new Float64Array(2 * count), new Float64Array(4 * count)];
    addon.splitSpans(
      count,
      width,
      1,
      Math.min(MAX_WEIGHT, Math.ceil(keys.length / count) * SPLIT_WEIGHT),
      splits,
      keys,
      spans,
    );
    for (let i = 0; i < 2 * count; i += 2) parts.set([spans[i], splits[i], splits[i + 1], spans[i + 1]], 2 * i);
    spans = parts;
  }
  return spans;
}

/**
 * With `ranks`, which ascend, only those places are sure to get their sorted keys.
 * Gives the work, as the number of keys that were moved or compared.
 */
export function sortKeys(keys: TypedArray, ranks: Float64Array = ALL_RANKS): number {
  const { length } = keys;
  const width = keys.BYTES_PER_ELEMENT as Width;
  if (length < 2) return 0;
  if (width < 4) {
    requireDone('sort', addon.sortNarrow(1, width, keys));
    return length;
  }
  const isParallel =
    settings.threads > 1 && settings.tier !== 'wasm' && length >= MIN_PARALLEL_KEYS && ranks.length === 0;
  ONE_SPAN[1] = length;
  const spans = isParallel ? splitForThreads(keys, width) : ONE_SPAN;
  const count = spans.length / 2;
  const weight = isParallel ? Math.min(MAX_WEIGHT, Math.ceil(length / count) * SORT_WEIGHT) : 0;
  return addon.sortSpans(count, width, 1, weight, keys, unlessEmpty(ranks), spans);
}
