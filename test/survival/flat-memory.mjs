// Memory stays flat within one synchronous loop, where nothing that waits for the event loop is ever freed.

import assert from 'node:assert/strict';
import { bitwiseNot, compare, filter, interleave, reverse, where } from 'lanewise';

const MB = 2 ** 20;

function growthOver(calls, act) {
  for (let i = 0; i < calls / 5; i++) act();
  const before = process.memoryUsage.rss();
  for (let i = 0; i < calls; i++) act();
  return process.memoryUsage.rss() - before;
}

// Each of these would lose at least 400 MB if it kept its result or its copy.
const x = new Float32Array(1024);
const pair = new Float32Array(2048);
const small = growthOver(100_000, () => {
  filter(where(compare(x, '<', 1), x, 0), compare(x, '==', x));
  interleave([x, x], { out: pair });
  reverse(x, { out: x });
});
assert.ok(small < 100 * MB, `small calls took ${small / MB} MB`);

const big = new Uint8Array(16 * MB);
const large = growthOver(1000, () => bitwiseNot(big));
assert.ok(large < 300 * MB, `large calls took ${large / MB} MB`);

// A call into `out` needs no memory that grows with its arrays.
const [mask, out] = [0, 1].map(() => new Uint8Array(512 * MB).fill(1));
const peak = process.resourceUsage().maxRSS;
where(mask, out, 0, { out });
filter(mask, mask, { out });
assert.ok(process.resourceUsage().maxRSS - peak < 16 * 1024, 'a call into out took memory');
console.log('survived');
