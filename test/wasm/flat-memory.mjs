// Counts the memory that WebAssembly is given, and what the process holds.

import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';

const MB = 2 ** 20;
const memories = [];
WebAssembly.Memory = class extends WebAssembly.Memory {
  constructor(pages) {
    super(pages);
    memories.push(pages.maximum / 16);
  }
};
const require = createRequire(import.meta.url);
const { any, bitwiseNot, filter, nonzero, reverse, sum, take, where } = require('lanewise');
const { max } = require('lanewise/ndarray');

const [x, out] = [0, 1].map(() => new Float32Array(64 * MB).fill(2));
const mask = new Uint8Array(x.length).fill(1, 5);
const peak = process.resourceUsage().maxRSS;
assert.equal(sum(where(mask, x, 0, { out })), 2 * (x.length - 5));
assert.equal(filter(x, mask, { out }).length, x.length - 5);
assert.equal(nonzero(mask, { out: new Uint32Array(out.buffer) }).at(-1), x.length - 1);
assert.equal(reverse(x, { out })[0], 2);
assert.equal(any(bitwiseNot(mask, { out: mask })), true);
assert.equal(max({ data: x, shape: [8192, 100], stride: [8192, 2] }), 2);
assert.deepEqual([...take(x, [7, x.length - 1])], [2, 2]);
assert.deepEqual(memories, [16]);
assert.ok(process.resourceUsage().maxRSS - peak < 64 * 1024, 'a call took memory');

const scattered = Int32Array.from({ length: MB }, (_, i) => 61 * i);
const before = process.memoryUsage.rss();
for (let i = 0; i < 12; i++) assert.equal(take(x, scattered, { out: out.subarray(0, scattered.length) })[i], 2);
assert.ok(process.resourceUsage().maxRSS - peak < 2 * 256 * 1024, 'the copies of a table pile up');
assert.deepEqual(memories, [16, 512]);
await sleep(0); // A weak reference holds until the job that read it has ended.
globalThis.gc();
await sleep(200);
assert.ok(process.memoryUsage.rss() - before < 64 * MB, 'the copy of a table is kept');
console.log('survived');
