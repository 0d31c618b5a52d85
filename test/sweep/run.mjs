// The sweep without vitest, for emulators and sanitizers. VERBOSE=1 names each trial, which locates a crash.
// Usage: node test/sweep/run.mjs [--best TIER] [--thinning N] [FUNCTION...]
// With --best it runs only that tier, and fails unless the machine chose it.

import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import lanewise from 'lanewise';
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
for (const name of positionals.length > 0 ? positionals : Object.keys(cases)) {
  try {
    passed += sweep(name, chosen, Number(values.thinning));
  } catch (error) {
    failed++;
    console.error(error.message);
  }
}
console.log(`${chosen.join('+')}: ${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
