// A formula that would run for hours is ended from outside, and lanewise then works as before.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Session } from 'node:inspector/promises';
import { setTimeout } from 'node:timers/promises';
import { runInNewContext } from 'node:vm';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { configure, indexed, runtime, vectorize } from 'lanewise';

// No one loop meets the limit on turns for hours.
const nested = vectorize('(x, n) => { let s = 0; while (s < 1) for (let j = 0; j < n; j++) s += x * j; return s; }');
const counted = indexed('(i, n) => { let s = 0; for (let j = 0; j < n; j++) s += (i ^ j) & 1; return s; }');
const zeros = new Float64Array(50_000);
const CALLS = [
  () => nested(zeros, 1e6),
  () => nested.sum(zeros, 1e6, { by: zeros, groups: 1 }),
  () => counted.max(3, 2 ** 48),
  () => indexed('(i) => Math.sin(i)').sum(2 ** 40),
];

/** Runs `call` where the stack has no room left for more than the call itself. */
function atFullStack(call) {
  try {
    return atFullStack(call);
  } catch {
    return call();
  }
}

if (isMainThread) {
  const settings = runtime().tiers.flatMap((tier) => [
    { tier, jit: true, threads: 3 },
    { tier, jit: false, threads: 1 },
  ]);
  for (const [i, setting] of settings.entries()) {
    configure(setting);
    for (const call of CALLS) {
      assert.throws(() => runInNewContext('call()', { call }, { timeout: 50 }), {
        code: 'ERR_SCRIPT_EXECUTION_TIMEOUT',
      });
      assert.deepEqual([...counted(3, 5)], [2, 3, 2]);
    }
    const worker = new Worker(new URL(import.meta.url), { workerData: { setting, call: i % CALLS.length } });
    await once(worker, 'message');
    await setTimeout(100);
    await worker.terminate();
    assert.deepEqual([...atFullStack(() => counted(1, 2e7))], [1e7]);
  }

  if (runtime().tier !== 'wasm') {
    for (const expression of ['out.buffer.resize(0)', 'lanewise.sum(out)']) {
      const worker = new Worker(new URL(import.meta.url), { workerData: { expression } });
      const [exited, out] = [
        once(worker, 'exit'),
        new Float64Array(new ArrayBuffer(8 * zeros.length, { maxByteLength: 2 ** 20 })),
      ];
      Object.assign(globalThis, { out, lanewise: await import('lanewise') });
      await once(worker, 'message');
      assert.throws(() => nested(zeros, 1e6, { out }), /a debugger has/);
      worker.postMessage('done');
      await exited;
    }
  }
  console.log('survived');
} else if (workerData.expression) {
  // A debugger runs its expression in the middle of the other thread's call.
  const session = new Session();
  session.connectToMainThread();
  const done = once(parentPort, 'message');
  parentPort.postMessage('ready');
  await setTimeout(300);
  await session.post('Runtime.evaluate', { expression: workerData.expression });
  await done;
  session.disconnect();
} else {
  configure(workerData.setting);
  parentPort.postMessage('ready');
  CALLS[workerData.call]();
}
