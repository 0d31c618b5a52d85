// What an element of a typed array holds once a value is stored in it, in a formula's own operators.

import type { Stored } from '../elements/stored';

/** `apply` makes an operation, in which a number stands for a constant. */
export function storedAs<T>(
  { name, kind, width }: Stored,
  value: T,
  apply: (operator: string, ...args: (T | number)[]) => T,
): T {
  if (kind === 'float') return apply(width === 8 ? 'unary +' : width === 4 ? 'Math.fround' : 'asFloat16', value);
  if (width === 8) return apply(kind === 'signed' ? 'BigInt.asIntN' : 'BigInt.asUintN', 64, value);
  if (name === 'uint8clamped') return apply('asClamped', value);
  if (width === 4) return apply(kind === 'signed' ? '|' : '>>>', value, 0);
  const spare = 32 - 8 * width;
  return kind === 'signed' ? apply('>>', apply('<<', value, spare), spare) : apply('&', value, 256 ** width - 1);
}
