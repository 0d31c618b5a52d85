// Lengths past 2 ** 31 and bit offsets past 2 ** 32. Pages that nothing writes cost no memory.

import assert from 'node:assert/strict';
import {
  any,
  bitwiseNot,
  compare,
  countTrue,
  filter,
  indexed,
  logicalNot,
  nonzero,
  reverse,
  take,
  where,
} from 'lanewise';

const N = 2 ** 31 + 77;
const x = new Uint8Array(N);
x[N - 1] = 9;
x[5] = 4;

const mask = compare(x, '>', 0);
assert.deepEqual([...nonzero(mask)], [5, N - 1]);
assert.deepEqual([...filter(x, mask)], [4, 9]);
assert.equal(countTrue(logicalNot(mask)), N - 2);
assert.deepEqual([...take(x, Uint32Array.of(N - 1, 5))], [9, 4]);
assert.deepEqual([...take(x, Int8Array.of(-1), { mode: 'wrap' })], [9]);

assert.deepEqual([...indexed((i, t) => t[t.length - i] ?? t[i + 5])(3, x)], [4, 9, 0]);
assert.equal(indexed(([y, z]) => y === 2 ** 15 && z === 6).argmax([2 ** 15 + 1, 2 ** 16]), 2 ** 31 + 6);

const out = reverse(x);
assert.deepEqual([out[0], out[N - 6], out[N - 1]], [9, 4, 0]);
bitwiseNot(where(mask, x, 1, { out }), { out });
assert.deepEqual([...out.subarray(N - 2)], [254, 246]);

const far = { bits: x, offset: 2 ** 33 + 3, length: 1000 };
compare(new Int16Array(1000).fill(1, 998), '==', 1, { out: far });
assert.deepEqual([...x.subarray(2 ** 30 + 124, 2 ** 30 + 127)], [0, 0b110, 0]);
assert.deepEqual([...nonzero(far)], [998, 999]);

const long = { bits: x, offset: 48, length: 2 ** 34 };
assert.deepEqual([countTrue(long), any(long)], [2, true]);
assert.throws(() => nonzero(long), { code: 'ERR_OUT_OF_RANGE' });
console.log('survived');
