// Measures one row: every tier, the plain loop and a copy, once each has given the same bytes.

import { configure, runtime, type TypedArray } from 'lanewise';
import { copySide } from './copy';
import type { Work } from './rows/row';
import { race, type Side, sideOf } from './timing';

export function bytesOf(array: TypedArray): Buffer {
  return Buffer.from(array.buffer, array.byteOffset, array.byteLength);
}

function answerOf(work: Work, act: () => unknown): Buffer {
  // Not zeros, which work in place could leave as they are.
  for (const output of work.outputs) bytesOf(output).fill('lanewise');
  act();
  return Buffer.concat(work.outputs.map(bytesOf));
}

/** Nanoseconds per call, by side. */
export async function measure(name: string, work: Work): Promise<Record<string, number>> {
  const expected = answerOf(work, work.loop);
  const sides: Record<string, Side> = { loop: sideOf(work.loop) };
  if (work.builtIn) sides.Node = sideOf(work.builtIn);
  for (const tier of runtime().tiers) sides[tier] = sideOf(work.run, () => configure({ tier, threads: 1 }));
  for (const [sideName, side] of Object.entries(sides)) {
    if (!answerOf(work, () => side(1)).equals(expected)) throw new Error(`${name}: ${sideName} and the loop disagree`);
  }
  sides.copy = copySide([...work.inputs, ...work.outputs].reduce((sum, array) => sum + array.byteLength, 0));
  return race(sides);
}
