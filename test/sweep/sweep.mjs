// Every function, on every type and many lengths, against the oracles in cases/.

import { readdirSync, writeSync } from 'node:fs';
import lanewise from 'lanewise';
import { addon } from '../support/addon.mjs';
import { Random } from '../support/random.mjs';
import { checkTrial } from './check.mjs';

const folder = new URL('cases/', import.meta.url);
const modules = await Promise.all(readdirSync(folder).map((file) => import(new URL(file, folder))));

/**
 * By function name: `{ types, trial(random, Type, length), hasSlowOracle, isProgram }`.
 * Thinning skips more of those with a slow oracle. A program runs both generated and interpreted.
 */
export const cases = Object.assign({}, ...modules.map((module) => module.default));

const SEED = Number(process.env.SEED ?? 1);
const SHORT_LENGTHS = Array.from({ length: 70 }, (_, length) => length);
const EDGE_LENGTHS = [95, 96, 127, 128, 129, 191, 192, 193, 255, 256, 257, 320, 511, 512, 513];
const LONG_LENGTHS = [700, 1031, 2500, 4201];

/** Runs a function's trials on each of `tiers`, and returns how many. `thinning` skips all but one short length in so many. */
export function sweep(name, tiers, thinning = 1) {
  const { types, trial: makeTrial, hasSlowOracle, isProgram } = cases[name];
  const engines = tiers.flatMap((tier) => (isProgram ? [false, true] : [true]).map((jit) => ({ tier, jit })));
  let count = 0;
  for (const [typeIndex, Type] of types.entries()) {
    const thinned = (lengths, step) => lengths.filter((_, i) => (i + typeIndex) % step === 0);
    const extra = hasSlowOracle && thinning > 1 ? 3 : 1;
    const long = thinned(LONG_LENGTHS, extra * extra);
    for (const length of [...thinned([...SHORT_LENGTHS, ...EDGE_LENGTHS], thinning * extra), ...long]) {
      const random = new Random(Math.imul(SEED, 0x1000193) + 7919 * typeIndex + 104729 * length);
      const trial = makeTrial(random, Type, length);
      // Half of the trials take the paths that only huge arrays and long loops would.
      if (random.oneIn(2)) addon.setThresholds(random.pick([0, 0, undefined]), random.pick([0, 1000, undefined]), 50);
      for (const { tier, jit } of engines) {
        const where = `${name} on ${tier}, jit ${jit}, ${Type.name}, length ${length}, SEED=${SEED}`;
        if (process.env.VERBOSE) writeSync(1, `${where}\n`);
        lanewise.configure({ tier, jit, threads: 3 });
        try {
          checkTrial(lanewise[name], trial, random);
        } catch (cause) {
          throw new Error(`${where}, ${cause.message}`, { cause });
        }
        count++;
      }
      addon.setThresholds();
    }
  }
  return count;
}
