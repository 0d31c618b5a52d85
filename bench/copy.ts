import type { Work } from './rows/row';
import { type Side, sideOf } from './timing';

/** On Zen 3, a copy runs up to ten times slower at some distances between its source and its target. */
const GAPS = [0, 1088, 2048];
const PAGE = 4096;

/** A copy that moves as many bytes as `work` reads and writes, at the best of several distances. */
export function copySide({ inputs, outputs }: Work): Side {
  const traffic = [...inputs, ...outputs].reduce((sum, array) => sum + array.byteLength, 0);
  const bytes = Math.ceil(traffic / 2);
  const distance = Math.ceil(bytes / PAGE) * PAGE;
  const memory = new Uint8Array(2 * distance + PAGE).fill(1);
  const source = memory.subarray(0, bytes);
  const sides = GAPS.map((gap) => sideOf(() => memory.set(source, distance + gap)));
  return (repeats) => Math.min(...sides.map((side) => side(repeats) as number));
}
