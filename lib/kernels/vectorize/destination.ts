// Where the results of one call of a kernel go.

import type { Columns } from '../../../binding';
import { type CheckedArray, readArray, readSameType } from '../../checks/arrays';
import { isBitmask, type MaskTarget, readMaskOut } from '../../checks/masks';
import { requireValues } from '../../checks/stored';
import { allocate } from '../../elements/allocate';
import { carries, elementsPerValue, type Stored, storedIn } from '../../elements/stored';
import { classNameOf } from '../../elements/types';
import { wrongKind, wrongLength } from '../../errors';
import type { TypedArray, TypeName } from '../../types';
import { maskFor } from '../internal/results';

export interface Shape {
  readonly components: number;
  readonly isPlanar: boolean;
}

/** A call's `out`, with every getter run: a mask, or else one array or a list of planes. */
export interface Out {
  readonly given: unknown;
  readonly mask: MaskTarget | undefined;
  readonly planes: readonly unknown[] | undefined;
}

export function unwrapOut(fn: string, given: unknown, { components, isPlanar }: Shape): Out {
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

/** The types that travel in another's class. Image libraries hand out a `Buffer` for clamped bytes. */
const GUESTS: readonly TypeName[] = ['float16', 'bfloat16', 'int24', 'uint8clamped'];

/** An array has the type of its class, unless it carries the guest that the kernel names. */
export function typeOfOut({ className, type }: CheckedArray, named: Stored | undefined): Stored {
  return named && GUESTS.includes(named.name) && carries(type, named) ? named : storedIn(className, type);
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
  { components, isPlanar }: Shape,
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
