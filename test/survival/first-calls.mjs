// Ever longer timeouts strike a thread's first calls: as the parser loads, as the compiler loads, and as both work.

import assert from 'node:assert/strict';
import { runInNewContext } from 'node:vm';
import { indexed, vectorize } from 'lanewise';

function hurry(call) {
  for (let timeout = 1, timeouts = 0; ; timeout = Math.ceil(timeout * 1.2), timeouts++) {
    try {
      return { timeouts, result: runInNewContext('call()', { call }, { timeout }) };
    } catch (error) {
      if (error.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    }
  }
}

const x = Uint8Array.from({ length: 5000 }, (_, i) => i * i);
const smooth = (i, x) => (x[Math.max(i - 1, 0)] + 2 * x[i] + x[Math.min(i + 1, x.length - 1)]) >> 2;
const { timeouts, result } = hurry(() => indexed(smooth)(x.length, x));
assert.ok(timeouts > 3);
assert.deepEqual(
  [...result],
  Array.from(x, (_, i) => smooth(i, x)),
);

// One kernel lives through all these timeouts, with whatever they have left in it.
const curve = (v) => (v > 9 ? Math.sqrt(v) | 0 : v * v);
const kernel = vectorize(curve);
const expected = Array.from(x, curve);
assert.deepEqual([...hurry(() => kernel(x)).result], expected);
assert.equal(
  hurry(() => kernel.sum(x)).result,
  expected.reduce((a, b) => a + b),
);
console.log('survived');
