import { type CheckedArray, readArray } from '../checks/arrays';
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

const UNSIGNED = { 1: 'Uint8Array', 2: 'Uint16Array', 4: 'Uint32Array', 8: 'BigUint64Array' } as const;
/** Comparing with each member beats a lookup in memory while they fill no more than this. */
const MAX_FEW_BYTES = 96;
/** A bitmap of up to so many bits stays in registers on every vector tier, and then wins from fewer members on. */
const SHORT_BITS = 2048 - 64;
const MAX_FEW_BYTES_IF_SHORT = 24;
/** A bitmap may always have this many bits, and beyond that 64 for each member. */
const FREE_BITS = 2 ** 16;

/** The elements that equal one of `values`, as their bits, in ascending order. */
function membersOf({ className, type }: CheckedArray, values: ArrayLike<Scalar>): TypedArray {
  const members = new (classNamed(className))(values.length + 2);
  let [count, hasZero] = [0, false];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof type.max === 'bigint' && !isWhole(value)) continue;
    members[count] = typeof type.max === 'bigint' ? BigInt(value) : Number(value);
    if (!(members[count] <= value && members[count] >= value)) continue;
    if (members[count] === 0) hasZero = true;
    else count++;
  }
  for (const zero of hasZero ? [0, -0] : []) members[count++] = zero;
  return viewAs(UNSIGNED[type.width], members).subarray(0, count).sort();
}

function formOf(members: TypedArray): [SetForm, set: TypedArray, least: Scalar] {
  const least = members[0] ?? 0;
  const distanceOf = (member: Scalar): number => Number((member as number) - (least as number));
  const span = distanceOf(members.at(-1) ?? 0);
  if (members.length > 0 && members.byteLength <= (span < SHORT_BITS ? MAX_FEW_BYTES_IF_SHORT : MAX_FEW_BYTES))
    return [SetForm.few, members, 0];
  if (span > FREE_BITS + 64 * members.length) return [SetForm.sorted, members, 0];
  const bitmap = new Uint8Array(Math.floor(span / 8) + 8);
  for (const member of members) bitmap[Math.floor(distanceOf(member) / 8)] |= 1 << (distanceOf(member) % 8);
  return [SetForm.bitmap, bitmap, least];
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
