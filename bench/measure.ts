// Measures one row at one size, and prints each side's nanoseconds per call as JSON.
// Usage: measure.js ROW ITEMS [PYTHON]
// It is a process of its own, since V8 compiles a loop less well once it has seen a second set of arrays.

import { configure, runtime } from 'lanewise';
import { copySide } from './copy';
import { bytesOf } from './inputs';
import { withPeers } from './peers/client';
import { ROWS } from './rows';
import type { Work } from './rows/row';
import { race, type Side, sideOf } from './timing';

function answerOf(work: Work, act: () => unknown): Buffer {
  // Not zeros, which work in place could leave as they are.
  for (const output of work.outputs) bytesOf(output).fill('lanewise');
  act();
  return Buffer.concat(work.outputs.map(bytesOf));
}

async function measure(name: string, work: Work, python?: string): Promise<Record<string, number>> {
  const expected = answerOf(work, work.loop);
  const sides: Record<string, Side> = { loop: sideOf(work.loop) };
  if (work.builtIn) sides.Node = sideOf(work.builtIn);
  for (const tier of runtime().tiers) sides[tier] = sideOf(work.run, () => configure({ tier, threads: 1 }));
  for (const [sideName, side] of Object.entries(sides)) {
    if (!answerOf(work, () => side(1)).equals(expected)) throw new Error(`${name}: ${sideName} and the loop disagree`);
  }
  sides.copy = copySide(work);
  if (python === undefined) return race(sides);
  return withPeers(python, name, work.inputs, expected, (peers) => race({ ...sides, ...peers }, 5));
}

const [name, items, python] = process.argv.slice(2);
measure(name, ROWS[name](Number(items)), python).then((times) => console.log(JSON.stringify(times)));
