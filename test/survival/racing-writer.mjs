// Another thread keeps rewriting a mask and some indices. Results may be any mix of the inputs, and nothing else.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import {
  argsort,
  bincount,
  configure,
  expand,
  factorize,
  filter,
  indexed,
  max,
  nonzero,
  quantile,
  runtime,
  sort,
  sum,
  take,
} from 'lanewise';
import { addon } from '../support/addon.mjs';
import { Random } from '../support/random.mjs';
import { Memory } from '../sweep/memory.mjs';

const N = 4096;
const sharedOf = (Class) => new Class(new SharedArrayBuffer(N * Class.BYTES_PER_ELEMENT));
const { mask, wide, narrow, doubles } = workerData ?? {
  doubles: sharedOf(Float64Array),
  mask: sharedOf(Uint8Array),
  wide: sharedOf(Int32Array),
  narrow: sharedOf(Int16Array),
};

if (!isMainThread) {
  parentPort.postMessage('ready');
  for (let turn = 0; ; turn++) {
    mask.fill([0, 255, 0x55][turn % 3]);
    for (const indices of [wide, narrow]) indices[(turn >> 1) % 64] = turn % 2 ? 1 : -1;
    for (let i = turn % 13; i < N; i += 13) doubles[i] = [NaN, -1, turn, 2 ** 31, 1][(i + turn) % 5];
  }
}

const worker = new Worker(new URL(import.meta.url), { workerData: { mask, wide, narrow, doubles } });
await once(worker, 'message');
const random = new Random(2);
const bits = { bits: mask, offset: 3, length: N };

const lookUp = indexed((i, x, keys) => x[keys[i & 63] * 2 ** 29] ?? x[i + keys[0]] ?? 0, { type: 'uint8' });
let answers = 0;

function unlessRefused(act) {
  try {
    const result = act();
    answers++;
    return result;
  } catch (error) {
    assert.equal(error.code, 'ERR_OUT_OF_RANGE');
    return new Float64Array(0);
  }
}

for (let round = 0; round < 4000; round++) {
  configure({ tier: random.pick(runtime().tiers), threads: 2 });
  addon.setThresholds(undefined, random.oneIn(10) ? 0 : undefined);
  // Leaves a telltale in the heap that the next result comes from.
  Buffer.allocUnsafeSlow(4 * N).fill(0xee);
  const memory = new Memory(random);
  const [Type, components, truth] = [
    random.pick([Uint8Array, Uint32Array]),
    random.pick([1, 3]),
    random.pick([mask, bits]),
  ];
  const [x, half, out] = [N, N / 2, N].map((items) => memory.place(new Type(items * components).fill(7)));
  const results = [
    lookUp(N, half, wide),
    filter(x, truth, { components }),
    filter(x, truth, { components, out }),
    unlessRefused(() => expand(random.pick([x, half]), truth, { components })),
    unlessRefused(() =>
      take(half, random.pick([wide, narrow]), { components, mode: random.pick(['raise', 'wrap', 'clip']) }),
    ),
  ];
  for (const result of results) assert.ok(result.every((value) => value === 7 || value === 0));
  assert.ok(nonzero(truth).every((position) => position < N));
  assert.ok(memory.isIntact);
}

for (let round = 0; round < 600; round++) {
  configure({ tier: random.pick(runtime().tiers) });
  const memory = new Memory(random);
  const [ones, counts] = [memory.place(new Float64Array(N).fill(1)), memory.place(new Uint32Array(2))];
  const keys = random.pick([mask, wide, narrow, doubles]);
  const options = { groups: 2, mode: random.pick(['raise', 'skip']) };
  assert.ok(sum(unlessRefused(() => bincount(keys, { ...options, out: counts }))) <= N);
  assert.ok(sum(unlessRefused(() => sum(ones, { by: keys, ...options }))) <= N);
  const greatest = unlessRefused(() => max(ones, { by: keys, ...options }));
  assert.ok(greatest.every((value) => value === 1 || value === -Infinity));
  const { values, indices } = factorize(keys);
  assert.ok(indices.every((index) => index < values.length));
  assert.ok(argsort(keys).every((position) => position < N));
  quantile(keys, 0.5, { skipNaN: true });
  sort(keys, { out: keys });
  assert.ok(memory.isIntact);
}
assert.ok(answers > 0, 'every call was refused');
await worker.terminate();
console.log('survived');
