// Reductions along an axis of a matrix of items by components.

import { type CheckedArray, countGroups, readArray } from '../../checks/arrays';
import { BYTE_MASK, type CheckedMask } from '../../checks/masks';
import { allocate } from '../../elements/allocate';
import { rangeError, typeError } from '../../errors';
import { RUN_ITEMS } from '../../formula/formula';
import type { ReductionName } from '../../formula/lower/reductions';
import type { Mask, Scalar, TypedArray } from '../../types';
import { countOf, firstOf } from '../count';
import { Partials } from '../internal/partials';
import { PERIOD, type Request, reduceToOne, requestFor, requireEntryPerItem } from '../internal/reduction';
import { resultFor } from '../internal/results';
import { where } from '../where';
import { programFor } from './programs';
import { MAX_SHORT_COMPONENTS, reducerOfItems, testOfEmptyItems } from './short-items';

/** Undefined for an extreme of nothing. */
type ResultAt = (index: number) => Scalar | undefined;

const PERIODS_PER_RUN = 256;
/** About so many elements get a mask of their own at a time. */
const SLAB_ELEMENTS = 2 ** 21;

/** Whole items, and if that is not too long, whole strides too. */
function periodFor(components: number): number {
  const aligned = (components * PERIOD) / Math.min(PERIOD, components & -components);
  return aligned <= 4096 ? aligned : components * Math.ceil(1024 / components);
}

function rowsOf({ bytes, offset }: CheckedMask, first: number, length: number): Mask {
  return offset === BYTE_MASK
    ? (bytes.subarray(first, first + length) as Uint8Array)
    : { bits: bytes as Uint8Array, offset: offset + first, length };
}

function reduceEachComponent(request: Request, x: CheckedArray, components: number): ResultAt {
  const { name, mask, skipsNaN } = request;
  const period = periodFor(components);
  const runs = { items: period * Math.min(PERIODS_PER_RUN, Math.ceil(SLAB_ELEMENTS / period)), period, components };
  const program = programFor(requestFor(name, mask && { ...mask, offset: BYTE_MASK }, skipsNaN), x);
  const partials = new Partials(program, runs, x.length);
  if (mask) {
    const slab = runs.items * Math.ceil(SLAB_ELEMENTS / runs.items);
    const spread = allocate<Uint8Array>('Uint8Array', Math.min(slab, x.length));
    for (let first = 0; first < x.length; first += slab) {
      const length = Math.min(slab, x.length - first);
      const out = where(rowsOf(mask, first / components, length / components), 1, 0, {
        components,
        out: spread.subarray(0, length),
      });
      partials.fill(first, length, [x.array.subarray(first), x.type.width, out, 1]);
    }
  } else {
    partials.fill(0, x.length, [x.array, x.type.width]);
  }
  const [selected, firstEntry] = mask ? [countOf(mask), firstOf(mask, 1)] : [x.length / components, 0];
  return (component) => partials.result(0, Math.ceil(x.length / runs.items), component, selected, () => firstEntry);
}

/** For items with many components, each of which is a run. */
function reduceEachItem(request: Request, x: CheckedArray, components: number): ResultAt {
  const program = programFor(request, x);
  if (components > RUN_ITEMS) {
    return (item) => {
      const result = reduceToOne(program, request, components, [x.array.subarray(item * components), x.type.width]);
      return result === -1 && request.name.startsWith('arg') ? undefined : result;
    };
  }
  const partials = new Partials(program, { items: components, period: PERIOD, components: 1 }, x.length);
  partials.fill(0, x.length, [x.array, x.type.width]);
  const firstEntry = (): number => 0;
  return (item) => partials.result(item, item + 1, 0, components, firstEntry);
}

const [DOUBLES, POSITIONS] = [Float64Array, Uint32Array].map((Class) =>
  readArray('reduce', 'the result', new Class(0)),
);

/** An array of the class that a reduction of `x` along an axis gives. */
export function modelFor(name: ReductionName, x: CheckedArray): CheckedArray {
  return name === 'sum' || name === 'mean' ? DOUBLES : name.startsWith('arg') ? POSITIONS : x;
}

/** `nameOf` says in a message which result is meant. */
export function reduceAxis(
  request: Request,
  x: CheckedArray,
  components: number,
  axis: number,
  out: unknown,
  nameOf = (index: number): string => `${axis === 0 ? 'component' : 'item'} ${index}`,
): TypedArray {
  const { name, mask, skipsNaN } = request;
  const items = countGroups(name, x, components, 'components');
  if (mask && axis === 1) throw typeError(name, 'mask counts items, so it goes with axis 0 only');
  requireEntryPerItem(request, items);
  const isSum = name === 'sum' || name === 'mean';
  const model = modelFor(name, x);
  const result = resultFor(name, out, model, axis === 0 ? components : items);
  const noEntries = (index: number): RangeError =>
    rangeError(name, `${nameOf(index)} has no entries, and so no extreme`);

  const isBig = typeof x.type.max === 'bigint';
  if (axis === 1 && components <= MAX_SHORT_COMPONENTS && !(isBig && isSum)) {
    const isEmpty = skipsNaN && !isSum ? testOfEmptyItems(components) : undefined;
    if (isEmpty?.max(x.array)) throw noEntries(isEmpty.argmax(x.array));
    return reducerOfItems(request, components, isBig)(x.array, { out: result });
  }

  const resultAt = (axis === 0 ? reduceEachComponent : reduceEachItem)(request, x, components);
  const values = out === undefined ? result : allocate(model.className, result.length);
  for (let i = 0; i < values.length; i++) {
    const value = resultAt(i);
    if (value === undefined) throw noEntries(i);
    values[i] = isSum ? Number(value) : value;
  }
  if (values !== result) result.set(values as never);
  return result;
}
