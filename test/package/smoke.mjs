// What any runtime must get right. It needs no test runner.

import assert from 'node:assert/strict';
import process from 'node:process';
import lanewise from 'lanewise';
import { ramp } from '../support/arrays.mjs';

const { byteswap, compare, configure, countTrue, deinterleave, filter, isNaN: areNaN, runtime, take, where } = lanewise;
const { Float16Array } = globalThis;

for (const tier of runtime().tiers) {
  configure({ tier, threads: 2 });
  const x = ramp(Int32Array, 2_000_000);
  assert.deepEqual([...filter(x, compare(x, '>=', 1_999_998))], [1_999_998, 1_999_999]);
  assert.equal(countTrue(compare(where(compare(x, '<', 10), x, -1), '==', -1)), 1_999_990);
  assert.deepEqual([...take(BigInt64Array.of(5n, -6n), [1, 0])], [-6n, 5n]);
  assert.deepEqual([...deinterleave(x.subarray(1, 5), 2)[1]], [2, 4]);
  assert.throws(() => where([1], x, 0), { code: 'ERR_OUT_OF_RANGE' });

  const shared = new Uint16Array(new SharedArrayBuffer(8), 2).fill(0x0102);
  assert.deepEqual([...byteswap(shared, { out: shared })], [0x0201, 0x0201, 0x0201]);

  if (Float16Array) {
    const halves = Float16Array.of(0.1, -0, NaN, 65504);
    assert.deepEqual([...where(areNaN(halves), 0.5, halves)], [halves[0], -0, 0.5, 65504]);
    assert.deepEqual([...filter(halves, compare(halves, '<', 0.1))], [halves[0], -0]);
  }
}

const name = ['bun', 'deno', 'node'].find((key) => key in process.versions);
console.log(
  `${name} ${process.versions[name]}: passed on ${runtime().tiers}, ${Float16Array ? 'with' : 'without'} Float16Array`,
);
