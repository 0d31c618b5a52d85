import { requireSameLength } from '../checks/arrays';
import { BYTE_MASK, type CheckedMask, type MaskTarget, readMask, readMaskOut } from '../checks/masks';
import { allocate } from '../elements/allocate';
import { addon } from '../host/addon';
import type { Mask, MaskOut, MaskResult, OutOptions } from '../types';
import { maskFor, newBitmask } from './internal/results';

/** The operands' columns in a truth table. A formula over them gives its own table. */
export const A = 0b1010;
export const B = 0b1100;

export function applyTable<R>(table: number, a: CheckedMask, b: CheckedMask, target: MaskTarget): R {
  addon.logic(a.length, table & 0b1111, target.bytes, target.offset, a.bytes, a.offset, b.bytes, b.offset);
  return target.result as R;
}

function binary<R>(fn: string, table: number, a: unknown, b: unknown, options?: OutOptions<unknown>): R {
  const out = readMaskOut(fn, options);
  const left = readMask(fn, 'a', a);
  const right = readMask(fn, 'b', b);
  requireSameLength(fn, right, left);
  return applyTable(table, left, right, maskFor(fn, out, left.length));
}

function unary<R>(
  fn: string,
  table: number,
  name: string,
  mask: unknown,
  options?: OutOptions<unknown>,
  create: (length: number) => MaskTarget = newBitmask,
): R {
  const out = readMaskOut(fn, options);
  const operand = readMask(fn, name, mask);
  return applyTable(table, operand, operand, maskFor(fn, out ?? create(operand.length), operand.length));
}

function newByteMask(length: number): MaskTarget {
  const bytes = allocate('Uint8Array', length);
  return { name: 'out', bytes, offset: BYTE_MASK, length, result: bytes };
}

/** `out[i] = a[i] && b[i]`, on masks of any kinds and offsets. */
export function logicalAnd<O extends MaskOut = undefined>(a: Mask, b: Mask, options?: OutOptions<O>): MaskResult<O> {
  return binary('logicalAnd', A & B, a, b, options);
}

/** `out[i] = a[i] || b[i]`, on masks of any kinds and offsets. */
export function logicalOr<O extends MaskOut = undefined>(a: Mask, b: Mask, options?: OutOptions<O>): MaskResult<O> {
  return binary('logicalOr', A | B, a, b, options);
}

/** `out[i] = !a[i] !== !b[i]`, on masks of any kinds and offsets. */
export function logicalXor<O extends MaskOut = undefined>(a: Mask, b: Mask, options?: OutOptions<O>): MaskResult<O> {
  return binary('logicalXor', A ^ B, a, b, options);
}

/** `out[i] = !a[i]`. */
export function logicalNot<O extends MaskOut = undefined>(a: Mask, options?: OutOptions<O>): MaskResult<O> {
  return unary('logicalNot', ~A, 'a', a, options);
}

/** `out[i] = mask[i]`, as a `Bitmask` with offset 0. */
export function packMask<O extends MaskOut = undefined>(mask: Mask, options?: OutOptions<O>): MaskResult<O> {
  return unary('packMask', A, 'mask', mask, options);
}

/** `out[i] = mask[i] ? 1 : 0`, as a `Uint8Array`. */
export function unpackMask<O extends MaskOut = undefined>(
  mask: Mask,
  options?: OutOptions<O>,
): MaskResult<O, Uint8Array<ArrayBuffer>> {
  return unary('unpackMask', A, 'mask', mask, options, newByteMask);
}
