// Where the results of one call of a kernel go.

import type { Columns } from '../../../binding';
import { type CheckedArray, readArray, readSameType } from '../../checks/arrays';
import { isBitmask, type MaskTarget, readMaskOut } from '../../checks/masks';
import { requireValues } from '../../checks/stored';
import { allocate } from '../../elements/allocate';
import { carries, elementsPerValue, type Stored, storedIn } from '../../elements/stored';
import { classNameOf } from '../../elements/types';
import { wrongKind, wrongLength } from '../../errors';
import type { TypedArray } from '../../types';
import { maskFor } from '../internal/results';

export interface Shape {
  readonly components: number;
  readonly isPlanar: boolean;
}

/** A call's `out`, with every getter run: a mask, or else one array or a list of planes. */
export interface Out {
  readonly given: unknown;
  readonly mask?: MaskTarget;
  readonly planes?: readonly unknown[];
}

export function unwrapOut(fn: string, given: unknown, { components, isPlanar }: Shape): Out {
  if (given === undefined || classNameOf(given) !== undefined) return { given };
  if (isBitmask(given)) return { given, mask: readMaskOut(fn, { out: given }) };
  if (!Array.isArray(given) || !isPlanar)
    throw wrongKind(
      fn,
      'out',
      isPlanar ? 'a typed array or a list of planes' : 'a typed array, or with the option planar a list of planes',
      given,
    );
  if (given.length !== components)
    throw wrongLength(fn, 'out', given.length, `the formula gives ${components} components`);
  return { given, planes: [...given] };
}

export function readOutArrays(fn: string, { given, mask, planes }: Out): CheckedArray[] {
  if (!planes) return given === undefined || mask ? [] : [readArray(fn, 'out', given)];
  const first = readArray(fn, 'out[0]', planes[0]);
  return planes.map((plane, i) => readSameType(fn, `out[${i}]`, plane, first));
}

/** An array has the type of its class, unless it carries the stored form that the kernel names. */
export function typeOfOut({ className, type }: CheckedArray, named: Stored | undefined): Stored {
  const hasNoClass = named && (named.name === 'int24' || (named.kind === 'float' && named.width === 2));
  return hasNoClass && carries(type, named) ? named : storedIn(className, type);
}

function planesOf({ buffer, byteOffset }: TypedArray, count: number, bytes: number): Uint8Array[] {
  return Array.from({ length: count }, (_, i) => new Uint8Array(buffer, byteOffset + i * bytes, bytes));
}

/** What the call returns, and the columns that fill it. */
export function placeResults(
  fn: string,
  out: Out,
  arrays: readonly CheckedArray[],
  type: Stored | 'bits',
  items: number,
  shape: Shape,
): [unknown, Columns] {
  if (type === 'bits') {
    const { result, bytes, offset } = maskFor(fn, out.mask, items);
    return [result, [bytes, -offset]];
  }
  const { components, isPlanar } = shape;
  for (const data of arrays) requireValues(fn, data, type, out.planes ? items : items * components);
  const whole = arrays[0]?.array ?? allocate(type.className, items * components * elementsPerValue(type));
  if (!isPlanar) return [whole, [whole, components * type.width]];
  const planes = out.planes ? arrays.map(({ array }) => array) : planesOf(whole, components, items * type.width);
  return [out.given ?? whole, planes.flatMap((plane) => [plane, type.width])];
}
