// One pool for the process. It is done with a buffer when a call returns, sleeps when idle, and lets the process end.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { bitwiseNot, configure } from 'lanewise';

/** The state of each helper. */
function helpers() {
  const stats = readdirSync('/proc/self/task').map((id) =>
    readFileSync(`/proc/self/task/${id}/stat`, 'utf8').split(' '),
  );
  return stats.filter(([, name]) => name === '(lanewise)').map(([, , state]) => state);
}

function work() {
  const BYTES = 2 ** 23;
  const buffer = new ArrayBuffer(0, { maxByteLength: BYTES });
  for (let round = 0; round < 30; round++) {
    buffer.resize(BYTES);
    const x = new Uint8Array(buffer);
    assert.equal(bitwiseNot(x, { out: x }).indexOf(0), -1);
    buffer.resize(0); // Any later access faults.
  }
}

if (isMainThread) assert.deepEqual(helpers(), []);
configure({ threads: 3 });
if (isMainThread) {
  const workers = Array.from({ length: 4 }, () => new Worker(new URL(import.meta.url)));
  const finished = workers.map((worker) => once(worker, 'message'));
  work();
  await Promise.all(finished);
  await setTimeout(500);
  assert.deepEqual(helpers(), ['S', 'S'], 'two helpers, both asleep');
  await Promise.all(workers.map((worker) => worker.terminate()));
  work();
  console.log('survived');
} else {
  work();
  parentPort.postMessage('done');
  parentPort.on('message', work);
}
