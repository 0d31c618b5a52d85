import { type CheckedArray, plainView, readArray } from '../checks/arrays';
import { type MaskTarget, readMaskOut } from '../checks/masks';
import { isScalar, isWhole, readScalar } from '../checks/scalars';
import { encodeInteger } from '../elements/encoding';
import { classNamed, classNameOf, viewAs } from '../elements/types';
import { wrongKind } from '../errors';
import { addon } from '../host/addon';
import { SetForm } from '../host/enums';
import type { Bitmask, MaskOut, MaskResult, OutOptions, Scalar, TypedArray } from '../types';
import { isNaN as areNaN } from './compare';
import { maskFor } from './internal/results';
import { logicalOr } from './logic';
import { sort } from './order/sort';

const UNSIGNED = { 1: 'Uint8Array', 2: 'Uint16Array', 4: 'Uint32Array', 8: 'BigUint64Array' } as const;
/** Comparing with each member beats a lookup in memory while they fill no more than this. */
const MAX_FEW_BYTES = 96;
/** A bitmap of up to so many bits stays in registers on every vector tier, and then wins from fewer members on. */
const SHORT_BITS = 2048 - 64;
const MAX_FEW_BYTES_IF_SHORT = 24;
/** A bitmap may always have this many bits, and beyond that 64 for each member. */
const FREE_BITS = 2 ** 16;

/** The elements that equal one of `values`, one by one. */
function convertExactly({ className, type }: CheckedArray, values: ArrayLike<Scalar>): TypedArray {
  const members = new (classNamed(className))(values.length);
  const { min, max } = type;
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof max !== 'bigint') {
      members[count] = Number(value);
      if (members[count] <= value && members[count] >= value) count++;
    } else if (isWhole(value) && value >= min && value <= max) {
      members[count++] = typeof value === 'bigint' ? value : BigInt(value);
    }
  }
  return members.subarray(0, count);
}

/** The elements that equal one of `values`, as their bits, in ascending order. */
function membersOf(model: CheckedArray, values: ArrayLike<Scalar>): TypedArray {
  const { className, type } = model;
  const own =
    classNameOf(values) === className ? plainView(readArray('isIn', 'values', values)) : convertExactly(model, values);
  const zeros = type.kind === 'float' && own.includes(0 as never) ? [0, -0] : [];
  const members = new (classNamed(className))(own.length + zeros.length);
  members.set(own as never);
  members.set(zeros as never, own.length);
  const bits = viewAs(UNSIGNED[type.width], members);
  return sort(bits, { out: bits });
}

/** A bit for each integer from the least member on. Bigints are slow, so this reads the words of those. */
function bitmapOf(members: TypedArray, span: number): Uint8Array {
  const bitmap = new Uint8Array(Math.floor(span / 8) + 8);
  const isWide = members.BYTES_PER_ELEMENT === 8;
  const words = (isWide ? viewAs('Uint32Array', members) : members) as Uint32Array;
  for (let i = 0; i < words.length; i += isWide ? 2 : 1) {
    const distance = words[i] - words[0] + (isWide ? (words[i + 1] - words[1]) * 2 ** 32 : 0);
    bitmap[Math.floor(distance / 8)] |= 1 << (distance & 7);
  }
  return bitmap;
}

function formOf(members: TypedArray): [SetForm, set: TypedArray, least: Scalar] {
  const least = members[0] ?? 0;
  const span = Number(((members.at(-1) ?? 0) as number) - (least as number));
  if (members.length > 0 && members.byteLength <= (span < SHORT_BITS ? MAX_FEW_BYTES_IF_SHORT : MAX_FEW_BYTES))
    return [SetForm.few, members, 0];
  if (span > FREE_BITS + 64 * members.length) return [SetForm.sorted, members, 0];
  return [SetForm.bitmap, bitmapOf(members, span), least];
}

/** A test that serves any number of arrays of the type of `model`. */
export function testOfSet(model: CheckedArray, values: ArrayLike<Scalar>): (x: CheckedArray, out: MaskTarget) => void {
  const [form, set, least] = formOf(membersOf(model, values));
  const [base, hasNaN] = [
    encodeInteger(model.type, least),
    model.type.kind === 'float' && (values as number[]).includes(NaN),
  ];
  return ({ array, length, type }, { bytes, offset, result }) => {
    const nans = hasNaN ? areNaN(array) : undefined;
    addon.isIn(length, type.width, form, bytes, offset, array, set, base);
    if (nans) logicalOr(result as Bitmask, nans, { out: result as Bitmask });
  };
}

/**
 * `out[i] = values.includes(x[i])`, where equality is as exact as in `compare`, but NaN matches NaN.
 *
 * @example
 * isIn(statusCodes, [500, 502, 503]);
 */
export function isIn<O extends MaskOut = undefined>(
  x: TypedArray,
  values: TypedArray | readonly Scalar[],
  options?: OutOptions<O>,
): MaskResult<O> {
  const out = readMaskOut('isIn', options);
  if (!Array.isArray(values) && classNameOf(values) === undefined)
    throw wrongKind('isIn', 'values', 'a plain or a typed array', values);
  const list = Array.isArray(values)
    ? Array.from(values, (value, i) => (isScalar(value) ? value : readScalar('isIn', `values[${i}]`, value)))
    : readArray('isIn', 'values', values).array;
  const data = readArray('isIn', 'x', x);
  const target = maskFor('isIn', out, data.length);
  testOfSet(data, list)(data, target);
  return target.result as MaskResult<O>;
}
