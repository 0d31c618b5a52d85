// The helpers give the bytes of one thread, also once they have slept.

import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { compare, configure, filter, indexed, runtime, sum, vectorize } from 'lanewise';
import { Random } from '../support/random.mjs';
import { sameBytes } from '../sweep/memory.mjs';

const x = new Random(4).array(Int32Array, 3_000_017);
const ACTS = [
  () => filter(x, compare(x, '<', 0)),
  () => Float64Array.of(sum(vectorize((v) => Math.cbrt(v))(x))),
  () => indexed('(i, x) => { let n = 0; for (let v = x[i] >>> 0; v > 0; v >>>= 1) n++; return n; }')(x.length, x),
];

for (const tier of runtime().tiers) {
  for (const act of ACTS) {
    const [alone, together] = [1, 4].map((threads) => {
      configure({ tier, threads });
      return act();
    });
    assert.ok(sameBytes(alone, together), `${act} on ${tier}`);
  }
}
await setTimeout(50);
assert.ok(
  sameBytes(
    ACTS[0](),
    x.filter((v) => v < 0),
  ),
  'after the helpers have slept',
);
console.log(`${runtime().tiers}: threads give the same bytes`);
