// Checks a job's answer on every tier, and then races those, its loop and the peers.

import { configure, runtime, type TypedArray } from 'lanewise';
import { withPeers } from '../peers/client';
import { race, type Side, sideOf } from '../timing';
import type { Job } from './jobs';

const asArray = (answer: TypedArray | number): Float64Array =>
  typeof answer === 'number' ? Float64Array.of(answer) : (answer as Float64Array);

async function timesOf(name: string, job: Job, python?: string): Promise<Record<string, number>> {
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
  return withPeers(python, name, job.inputs, expected, (peers) => {
    if (!job.hasSortingPeers || !runtime().tiers.includes('avx512')) return race({ ...sides, ...peers }, 1);
    process.env.NPY_DISABLE_CPU_FEATURES = 'X86_V4 AVX512_ICL AVX512_SPR';
    return withPeers(python, name, job.inputs, expected, (narrow) => {
      const renamed = Object.entries(narrow).map(([form, side]) => [`${form}:avx2`, side]);
      return race({ ...sides, ...peers, ...Object.fromEntries(renamed) }, 1);
    });
  });
}

export async function measureJob(name: string, job: Job, python?: string): Promise<void> {
  console.log(JSON.stringify(await timesOf(name, job, python)));
}
