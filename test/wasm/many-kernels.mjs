// Makes 30,000 different kernels in one synchronous loop, each with a module of its own.

import assert from 'node:assert/strict';
import { runtime, vectorize } from 'lanewise';

const MB = 2 ** 20;
const [x, out] = [Float64Array.from({ length: 64 }, (_, i) => i), new Float64Array(64)];
const first = vectorize((v) => v / 7);
const wanted = first(x);

function make(from, to) {
  for (let i = from; i < to; i++) assert.equal(vectorize(`(v) => v + ${i}`)(x, { out })[63], 63 + i);
}

make(0, 8000);
const before = process.memoryUsage.rss();
make(8000, 30_000);
const grown = (process.memoryUsage.rss() - before) / MB;
// Keeping each one's module would take 200 MB.
assert.ok(grown < 60, `they took ${grown} MB`);
assert.deepEqual([first(x), runtime().jit], [wanted, true]);
console.log('survived');
