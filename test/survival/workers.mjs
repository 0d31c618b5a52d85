// Only workers load the addon, so Node would unload it with the last of them, under the pool's threads.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

if (isMainThread) {
  for (let wave = 0; wave < 5; wave++) {
    const lives = Array.from({ length: 8 }, async (_, i) => {
      const worker = new Worker(new URL(import.meta.url), { workerData: i % 2 });
      // One of each wave is stopped while it loads.
      if (i > 0) assert.deepEqual(await once(worker, 'message'), [255]);
      await setTimeout(7 * i + 10 * wave);
      await worker.terminate();
    });
    await Promise.all(lives);
  }
  console.log('survived');
} else {
  const { bitwiseNot, configure, interleave } = await import('lanewise');
  const { addon } = await import('../support/addon.mjs');
  configure({ threads: 3 });
  const [x, out] = [new Uint8Array(2 ** 23), new Uint8Array(2 ** 24)];
  parentPort.postMessage(bitwiseNot(x).at(-1));
  // Half of them are stopped in a kernel, and half while the addon throws.
  for (;;) {
    if (workerData) interleave([x, x], { out });
    else assert.throws(() => addon.configure('no tier'));
  }
}
