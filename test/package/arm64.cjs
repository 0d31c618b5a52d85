// Usage: node arm64.cjs TIER TIERS
// Checks the choice of tier, and then one kernel on each tier in turn.

const assert = require('node:assert/strict');
const { configure, runtime, vectorize } = require('lanewise');

const { tier, tiers, jit } = runtime();
assert.deepEqual([process.arch, tier, `${tiers}`, jit], ['arm64', ...process.argv.slice(2), tier === 'wasm']);

const formula = (v, gain) => Math.sqrt(Math.abs(v)) * gain + ((v * 1e9) | 0) + Math.min(v, 0);
const [kernel, x] = [vectorize(formula), Float64Array.from({ length: 1000 }, (_, i) => (i - 500) / 7)];
for (const each of [...tiers, ...tiers]) {
  configure({ tier: each });
  assert.deepEqual(
    kernel(x, 0.3),
    x.map((v) => formula(v, 0.3)),
  );
}
console.log(`arm64 starts on ${tier}, and has ${tiers}`);
