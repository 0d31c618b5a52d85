// Getters that detach or shrink a buffer in the middle of a call, and properties that lie.

import assert from 'node:assert/strict';
import { deinterleave, filter, interleave, logicalAnd, sum, swizzle, take, vectorize, where } from 'lanewise';
import { copy } from 'lanewise/ndarray';
import { addon } from '../support/addon.mjs';

const N = 2 ** 20;
const ones = new Uint8Array(N).fill(1);
const bitmask = { bits: ones, offset: 0, length: N };

const SABOTAGE = [(buffer) => structuredClone(buffer, { transfer: [buffer] }), (buffer) => buffer.resize(16)];

/** `trap(object, key)` makes that property spoil `x` when it is read. */
const CALLS = [
  (x, trap) => where(ones, x, 0, trap({ components: 1 }, 'components')),
  (x, trap) => where(ones, ones, 0, trap({ out: x }, 'out')),
  (x, trap) => where(trap({ ...bitmask }, 'length'), x, 0),
  (x, trap) => filter(x, trap({ ...bitmask }, 'offset')),
  (x, trap) => logicalAnd(x, trap({ ...bitmask }, 'bits')),
  (x, trap) => take(x, trap([N - 1], 0)),
  (x, trap) => swizzle(x, trap([1, 0], 0), { out: ones }),
  (x, trap) => interleave(trap([x, ones], 1)),
  (x, trap) => deinterleave(x, 1, { out: trap([ones], 0) }),
  (x, trap) => copy(trap({ data: ones, shape: [N] }, 'shape'), { out: { data: x, shape: [N] } }),
  (x, trap) => sum(x, trap({ mask: ones }, 'mask')),
  (x, trap) => vectorize((a, { b }) => a + b)(x, trap({ b: ones }, 'b')),
  (x, trap) => vectorize((a) => [a], { planar: true })(x, { out: trap([ones], 0) }),
  (x, trap) => addon.interleave(N / 2, 1, 2, x, trap([ones, ones], 1)),
];

for (const sabotage of SABOTAGE) {
  for (const call of CALLS) {
    const x = new Uint8Array(new ArrayBuffer(N, { maxByteLength: N }));
    function trap(object, key) {
      const value = object[key];
      function get() {
        if (x.length === N) sabotage(x.buffer);
        return value;
      }
      return Object.defineProperty(object, key, { get });
    }
    assert.throws(() => call(x, trap), { name: /^(Type|Range)Error$/ }, `${call}`);
  }
}

const liar = Object.defineProperties(Uint8Array.of(7), { length: { value: N }, byteLength: { value: N } });
assert.throws(() => where(ones, liar, 0), { message: `where: x has 1 element, but mask has ${N}` });
assert.throws(() => addon.reverse(N, 1, ones, liar), { code: 'ERR_OUT_OF_RANGE' });
const impostor = Object.create(Uint8Array.prototype, {
  length: { value: N },
  [Symbol.toStringTag]: { value: 'Uint8Array' },
});
for (const fake of [impostor, new Proxy(ones, {})]) {
  assert.throws(() => where(ones, fake, 0), TypeError);
  assert.throws(() => addon.reverse(N, 1, ones, fake), TypeError);
}
console.log('survived');
