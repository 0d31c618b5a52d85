// Bit masks as Arrow uses them. An absent validity mask means that every row is valid.

import { nonzero } from '../../kernels/filter';
import { combineBits } from '../../kernels/internal/columnar';
import { newBitmask } from '../../kernels/internal/results';
import { A, B, logicalAnd, logicalOr } from '../../kernels/logic';
import type { Bitmask } from '../../types';

export type Validity = Bitmask | undefined;

export function constantBits(length: number, value: boolean): Bitmask {
  return { bits: new Uint8Array(Math.ceil(length / 8)).fill(value ? 0xff : 0), offset: 0, length };
}

export function bitAt({ bits, offset }: Bitmask, row: number): boolean {
  return ((bits[(offset + row) >>> 3] >> ((offset + row) & 7)) & 1) === 1;
}

/** 0, 1, 2 and so on. */
export function positions(length: number): Uint32Array {
  return nonzero(constantBits(length, true));
}

/** `table` is a formula over A and B. */
export function combine(table: number, a: Bitmask, b: Bitmask, out = newBitmask(a.length).result): Bitmask {
  combineBits(table, a, b, out);
  return out;
}

export function bothValid(a: Validity, b: Validity): Validity {
  return a && b ? combine(A & B, a, b) : (a ?? b);
}

export function chooseBits(condition: Bitmask, ifSet: Bitmask, ifClear: Bitmask): Bitmask {
  return logicalOr(logicalAnd(condition, ifSet), combine(~A & B, condition, ifClear));
}

export function totalLength(parts: readonly { readonly length: number }[]): number {
  return parts.reduce((sum, { length }) => sum + length, 0);
}

export function joinBits(masks: readonly Bitmask[]): Bitmask {
  if (masks.length === 1) return masks[0];
  const { result } = newBitmask(totalLength(masks));
  let offset = 0;
  for (const mask of masks) {
    combine(A, mask, mask, { bits: result.bits, offset, length: mask.length });
    offset += mask.length;
  }
  return result;
}
