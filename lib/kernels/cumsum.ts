import { type CheckedArray, countGroups, plainView, readArray } from '../checks/arrays';
import { readInteger, readOptions } from '../checks/options';
import { readType, requireValues } from '../checks/stored';
import { allocate } from '../elements/allocate';
import { elementsPerValue, STORED, type Stored } from '../elements/stored';
import { mayShareMemory, viewAs } from '../elements/types';
import { addon } from '../host/addon';
import type { ArraysByType, OutOptions, TypedArray, TypeName, WideArray } from '../types';
import { convert } from './convert';
import { MAX_COMPONENTS } from './reduce/options';
import { typeOfOut } from './vectorize/destination';

/** The options of {@link cumsum}. */
export interface CumsumOptions<Name extends TypeName | undefined, O> extends OutOptions<O> {
  /** Adjacent elements that make one item. Each has a total of its own. */
  readonly components?: number | undefined;
  /** The totals start at 0 again after so many items. */
  readonly restart?: number | undefined;
  /** What the totals are stored in, unless there is `out`. An integer type wraps. */
  readonly type?: Name;
}

type Totals<T, Name> = Name extends TypeName
  ? ArraysByType[Name]
  : T extends WideArray
    ? ReturnType<T['slice']>
    : ArraysByType['float64'];

const OPTIONS = ['components', 'restart', 'type', 'out'];
/** Of the elements that go through another type at a time. They stay in the cache. */
const WINDOW_ELEMENTS = 2 ** 13;

/** The types that the addon reads and writes on the way from `x` to `stored`. Sums that wrap need only their low bits. */
function stepsFor({ type }: CheckedArray, stored: Stored): [from: Stored, to: Stored] {
  if (type.kind !== 'float' && stored.kind !== 'float' && stored !== STORED.uint8clamped) {
    const wrapping = stored.width === 3 ? STORED.int32 : stored;
    return [wrapping, wrapping];
  }
  const from = type.name === 'float16' ? STORED.float32 : STORED[type.name];
  return [from, from.kind === 'float' && stored === STORED.float32 ? stored : STORED.float64];
}

/**
 * The loop `out[i] = total += x[i]`. A total is a float64, or for integers exact.
 *
 * @example
 * const samples = cumsum(deltas, { type: 'int16', components: 2 }); // undoes a delta coding of stereo
 */
export function cumsum<
  T extends TypedArray,
  Name extends TypeName | undefined = undefined,
  O extends TypedArray | undefined = undefined,
>(x: T, options?: CumsumOptions<Name, O>): O extends object ? O : Totals<T, Name> {
  const fn = 'cumsum';
  const { components = 1, restart = Number.MAX_SAFE_INTEGER, type, out } = readOptions(fn, options, OPTIONS);
  const size = readInteger(fn, 'components', components, 1, MAX_COMPONENTS);
  const run = readInteger(fn, 'restart', restart, 1);
  const named = type === undefined ? undefined : readType(fn, 'type', type);
  const data = readArray(fn, 'x', x);
  const items = countGroups(fn, data, size, 'components');
  const given = out === undefined ? undefined : readArray(fn, 'out', out);
  const stored = given
    ? typeOfOut(fn, given, named)
    : (named ?? (data.type.width === 8 ? STORED[data.type.name] : STORED.float64));
  if (given) requireValues(fn, given, stored, data.length);
  const result = given?.array ?? allocate(stored.className, data.length * elementsPerValue(stored));
  if (items === 0) return result as never;

  const [from, to] = stepsFor(data, stored);
  const [totals, toOdd] = [new Float64Array(2 * size), stored.kind === 'float' && stored !== to ? 1 : 0] as const;
  const isRead = from.width === data.type.width;
  if (isRead && to === stored) {
    addon.cumsum(items, from.id, to.id, size, run, 0, toOdd, totals, result, x);
    return result as never;
  }

  const source = mayShareMemory(x, result) ? plainView(data).slice() : plainView(data);
  const target = viewAs(stored.className, result);
  const step = Math.min(items, Math.ceil(WINDOW_ELEMENTS / size));
  const [before, after] = [from, to].map(({ className }) => allocate(className, step * size));
  for (let first = 0; first < items; first += step) {
    const count = Math.min(step, items - first);
    const [start, end] = [first * size, (first + count) * size];
    const [part, place] = [
      source.subarray(start, end),
      target.subarray(start * elementsPerValue(stored), end * elementsPerValue(stored)),
    ];
    const input = isRead ? part : convert(part, from.name, { out: before.subarray(0, end - start) as never });
    const sums = to === stored ? place : after.subarray(0, end - start);
    addon.cumsum(count, from.id, to.id, size, run, first, toOdd, totals, sums, input);
    if (sums !== place) convert(sums, stored.name, { out: place as never });
  }
  return result as never;
}
