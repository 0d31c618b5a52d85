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
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const sides: Record<string, Side> = { loop: sideOf(job.loop) };
  const enter = (side: string, run: Job['run'], tolerance = job.tolerance ?? 0, prepare?: () => void): void => {
    prepare?.();
    out.fill(77);
    if (!asArray(run()).every((value, i) => Math.abs(value - expected[i]) <= tolerance * largest))
      throw new Error(`${name}: ${side} and the loop disagree`);
    sides[side] = sideOf(run, prepare);
  };
  for (const tier of runtime().tiers) enter(tier, job.run, undefined, () => configure({ tier, threads: 1 }));
  for (const [side, run] of Object.entries(job.rivals ?? {})) enter(side, run, side === 'OpenBLAS' ? 1e-12 : undefined);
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
  const times = Object.entries(await timesOf(name, job, python));
  console.log(JSON.stringify(Object.fromEntries(times.map(([side, ns]) => [side, ns / (job.share ?? 1)]))));
}
