// Where the results of one call of a kernel go.

import type { Columns } from '../../../binding';
import { type CheckedArray, readArray, readSameType } from '../../checks/arrays';
import { isBitmask, type MaskTarget, readMaskOut } from '../../checks/masks';
import { holderOf, requireValues } from '../../checks/stored';
import { allocate } from '../../elements/allocate';
import { carries, elementsPerValue, STORED, type Stored, storedIn } from '../../elements/stored';
import { classNameOf } from '../../elements/types';
import { show, typeError, wrongKind, wrongLength } from '../../errors';
import type { TypedArray } from '../../types';
import { maskFor } from '../internal/results';

/** How the results of one item lie in memory. */
export interface Packing {
  readonly components: number;
  readonly isPlanar: boolean;
}

/** A call's `out`, with every getter run: a mask, or else one array or a list of planes. */
export interface Out {
  readonly given: unknown;
  readonly mask: MaskTarget | undefined;
  readonly planes: readonly unknown[] | undefined;
}

export function unwrapOut(fn: string, given: unknown, { components, isPlanar }: Packing): Out {
  if (given === undefined || classNameOf(given) !== undefined) return { given, mask: undefined, planes: undefined };
  if (isBitmask(given)) return { given, mask: readMaskOut(fn, { out: given }), planes: undefined };
  if (!Array.isArray(given) || !isPlanar)
    throw wrongKind(
      fn,
      'out',
      isPlanar ? 'a typed array or a list of planes' : 'a typed array, or with the option planar a list of planes',
      given,
    );
  if (given.length !== components)
    throw wrongLength(fn, 'out', given.length, `the formula gives ${components} components`);
  return { given, mask: undefined, planes: [...given] };
}

/** The array that decides the result's type, if there is one. */
export function readFirstOut(fn: string, { given, mask, planes }: Out): CheckedArray | undefined {
  if (planes) return readArray(fn, 'out[0]', planes[0]);
  return given === undefined || mask ? undefined : readArray(fn, 'out', given);
}

function wrongOut(fn: string, name: string, given: string, named: Stored): TypeError {
  const remedy = 'to let out decide the type, leave the option type out';
  return typeError(fn, `${name} must be ${holderOf(named)}, but it is ${given}; ${remedy}`);
}

/** The type of its class, or else `named`, the option `type`, which it must then hold. */
export function typeOfOut(
  fn: string,
  { name, array, className, type }: CheckedArray,
  named: Stored | undefined,
): Stored {
  if (!named) return storedIn(className, type);
  // Whoever passes a Uint8ClampedArray counts on it to clamp.
  const wouldWrap = named === STORED.uint8 && className === 'Uint8ClampedArray';
  if (carries(type, named) && !wouldWrap) return named;
  throw wrongOut(fn, name, show(array), named);
}

/** Undefined if it follows from the formula. `first` is what `readFirstOut` gives. */
export function typeOfResult(
  fn: string,
  out: Out,
  first: CheckedArray | undefined,
  named: Stored | undefined,
): Stored | 'bits' | undefined {
  if (out.mask && named) throw wrongOut(fn, 'out', 'a Bitmask', named);
  return out.mask ? 'bits' : first ? typeOfOut(fn, first, named) : named;
}

function planesIn({ buffer, byteOffset }: TypedArray, count: number, items: number, { width }: Stored): Columns {
  const planes: Columns = [];
  for (let i = 0; i < count; i++)
    planes.push(new Uint8Array(buffer, byteOffset + i * items * width, items * width), width);
  return planes;
}

function readPlanes(fn: string, planes: readonly unknown[], first: CheckedArray, type: Stored, items: number): Columns {
  const arrays = planes.map((plane, i) => readSameType(fn, `out[${i}]`, plane, first));
  for (const data of arrays) requireValues(fn, data, type, items);
  return arrays.flatMap(({ array }) => [array, type.width]);
}

/** What the call returns, and the columns that fill it. */
export function placeResults(
  fn: string,
  out: Out,
  first: CheckedArray | undefined,
  type: Stored | 'bits',
  items: number,
  { components, isPlanar }: Packing,
): { result: unknown; outputs: Columns } {
  if (type === 'bits') {
    const { result, bytes, offset } = maskFor(fn, out.mask, items);
    return { result, outputs: [bytes, -offset] };
  }
  if (first && out.planes) return { result: out.given, outputs: readPlanes(fn, out.planes, first, type, items) };
  if (first) requireValues(fn, first, type, items * components);
  const result = first?.array ?? allocate(type.className, items * components * elementsPerValue(type));
  return { result, outputs: isPlanar ? planesIn(result, components, items, type) : [result, components * type.width] };
}
