// Measures one job at one size, as ../measure.ts does a row.
// Usage: measure.js JOB ITEMS [PYTHON]

import { configure, runtime, type TypedArray } from 'lanewise';
import { withPeers } from '../peers/client';
import { race, type Side, sideOf } from '../timing';
import { JOBS, type Job } from './jobs';

const asArray = (answer: TypedArray | number): Float64Array =>
  typeof answer === 'number' ? Float64Array.of(answer) : (answer as Float64Array);

async function measure(name: string, job: Job, python?: string): Promise<Record<string, number>> {
  const out = asArray(job.loop());
  const expected = out.slice();
  const allowed = (job.tolerance ?? 0) * expected.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  const sides: Record<string, Side> = { loop: sideOf(job.loop) };
  for (const tier of runtime().tiers) {
    const prepare = (): void => configure({ tier, threads: 1 });
    prepare();
    out.fill(77);
    if (!asArray(job.run()).every((value, i) => Math.abs(value - expected[i]) <= allowed))
      throw new Error(`${name}: ${tier} and the loop disagree`);
    sides[tier] = sideOf(job.run, prepare);
  }
  if (python === undefined) return race(sides);
  return withPeers(python, name, job.inputs, expected, (peers) => race({ ...sides, ...peers }, 2));
}

const [name, items, python] = process.argv.slice(2);
measure(name, JOBS[name](Number(items)), python).then((times) => console.log(JSON.stringify(times)));
