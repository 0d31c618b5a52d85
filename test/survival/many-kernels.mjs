// Makes 60,000 different kernels in one synchronous loop, while a worker runs its own on the helper threads.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { configure, runtime, vectorize } from 'lanewise';

const MB = 2 ** 20;
const x = Float64Array.from({ length: 64 }, (_, i) => i);

/** The bytes of memory that no file backs, and that has all of these permissions. */
function mapped(permissions) {
  const lines = readFileSync('/proc/self/maps', 'utf8').matchAll(/^(\w+)-(\w+) (\w\S\S)p 0+ 00:00 0 *$/gm);
  return [...lines].reduce(
    (sum, [, start, end, own]) => sum + (own === permissions ? Number(`0x${end}`) - Number(`0x${start}`) : 0),
    0,
  );
}

if (isMainThread) {
  const worker = new Worker(new URL(import.meta.url));
  await once(worker, 'message');
  const first = vectorize((v) => v / 7);
  const [wanted, out] = [first(x), new Float64Array(64)];
  const make = (from, to) => {
    for (let i = from; i < to; i++) assert.equal(vectorize(`(v) => v + ${i}`)(x, { out })[63], 63 + i);
  };
  make(0, 10_000);
  const before = { all: process.memoryUsage.rss(), writable: mapped('rwx') };
  make(10_000, 60_000);
  // Keeping each one's page of code would take 200 MB.
  assert.ok(
    process.memoryUsage.rss() - before.all < 60 * MB,
    `they took ${(process.memoryUsage.rss() - before.all) / MB} MB`,
  );
  assert.ok(mapped('rwx') - before.writable < MB, 'generated code is writable');
  assert.ok(runtime().jit ? mapped('r-x') > 2 * MB && mapped('r-x') < 32 * MB : mapped('r-x') < MB);
  // The addon has long forgotten it.
  assert.deepEqual(first(x), wanted);
  await worker.terminate();
  console.log('survived');
} else {
  configure({ threads: 2 });
  const [long, out] = [new Float32Array(2 ** 20).fill(3), new Float32Array(2 ** 20)];
  parentPort.postMessage('ready');
  for (let i = 0; ; i++) {
    assert.equal(vectorize(`(v) => v * ${i}`)(long, { out }).at(-1), 3 * i);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
  }
}
