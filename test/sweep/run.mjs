// The sweep without vitest, for emulators and sanitizers. VERBOSE=1 names each trial, which locates a crash.
// Usage: node test/sweep/run.mjs [--best TIER] [--thinning N] [FUNCTION...]
// With --best it runs only that tier, and fails unless the machine chose it.

import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import lanewise from 'lanewise';
import { checkEveryProgram } from '../support/allocation.mjs';
import { IDIOMS } from '../support/integers.mjs';
import { checkBigints } from './bigints.mjs';
import { checkFunctions } from './functions.mjs';
import { checkIdioms, checkIntegers } from './integers.mjs';
import { checkBranches, checkProducts, checkUnevenLoops } from './matrices.mjs';
import { checkAccesses, checkStencils, checkStores } from './nests.mjs';
import { checkOrderedSums } from './ordered-sums.mjs';
import { checkStridedCopies } from './strided.mjs';
import { cases, sweep } from './sweep.mjs';

const { values, positionals } = parseArgs({
  options: { best: { type: 'string' }, thinning: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const { tier, tiers } = lanewise.runtime();
if (values.best) assert.equal(tier, values.best, 'the machine chose another tier');
const chosen = values.best ? [tier] : tiers;

let passed = 0;
let failed = 0;
function count(check) {
  try {
    passed += check();
  } catch (error) {
    failed++;
    console.error(error.message);
  }
}

const thinning = Number(values.thinning);
// These programs are large, and `npm test` runs them too, so even a full run takes a quarter.
const seedsOf = (seeds) => Math.ceil(seeds / Math.max(4, thinning));
// The proofs are the same on every CPU, so a thinned run on a slow one goes without.
if (thinning === 1) checkEveryProgram();
for (const name of positionals.length > 0 ? positionals : Object.keys(cases))
  count(() => sweep(name, chosen, thinning));
for (const each of positionals.length > 0 ? [] : chosen) {
  lanewise.configure({ tier: each });
  for (const check of [checkStridedCopies, checkAccesses, checkStores, checkOrderedSums])
    count(() => check(Math.ceil(300 / thinning)));
  count(() => checkStencils(Math.ceil(80 / thinning)));
  for (const check of [checkProducts, checkBranches]) count(() => check(seedsOf(200)));
  count(() => checkUnevenLoops(seedsOf(60)));
  count(() => checkFunctions(seedsOf(72)));
  count(() => checkBigints(seedsOf(400)));
  count(() => checkIntegers(seedsOf(1200)));
  for (const [i, type] of ['uint8', 'int8', 'uint16', 'int16'].entries())
    count(() =>
      checkIdioms(
        type,
        IDIOMS.filter((_, k) => (k + i) % Math.max(8, 2 * thinning) === 0),
      ),
    );
}
console.log(`${chosen.join('+')}: ${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
