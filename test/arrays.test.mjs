// The rules that all functions share, shown on `where`.

import { runInNewContext } from 'node:vm';
import { where } from 'lanewise';
import { expect, test } from 'vitest';
import { ramp } from './support/arrays.mjs';
import { rangeError, thrownBy, typeError } from './support/expect.mjs';

const mask = Uint8Array.of(1, 0, 2);
const x = Float32Array.of(1, 2, 3);

test.each([
  ['a subarray', () => new Float32Array(9).subarray(5, 8)],
  ['shared memory', () => new Float32Array(new SharedArrayBuffer(16), 4)],
  ['a resizable buffer', () => new Float32Array(new ArrayBuffer(12, { maxByteLength: 64 }))],
  ['a growable shared buffer', () => new Float32Array(new SharedArrayBuffer(12, { maxByteLength: 64 }))],
  ['WebAssembly memory', () => new Float32Array(new WebAssembly.Memory({ initial: 1 }).buffer, 20, 3)],
  ['another realm', () => runInNewContext('new Float32Array(3)')],
  ['a subclass', () => new (class Vector3 extends Float32Array {})(3)],
])('reads and writes %s, and keeps its class', (_, make) => {
  const [input, out] = [make(), make()];
  input.set(x);
  const fresh = where(mask, input, 0);
  expect([...fresh]).toEqual([1, 0, 3]);
  expect(Object.getPrototypeOf(fresh)).toBe(Object.getPrototypeOf(input));
  expect(fresh.buffer).toBeInstanceOf(ArrayBuffer);
  expect(where(mask, input, 0, { out })).toBe(out);
  expect([...out]).toEqual([1, 0, 3]);
});

test.each([3, 5000, 5_000_000])(
  'a Buffer of %i bytes gives a Buffer with a transferable ArrayBuffer of its own',
  (length) => {
    const result = where(new Uint8Array(length), Buffer.allocUnsafe(length), new Uint8ClampedArray(length).fill(7));
    expect(Buffer.isBuffer(result)).toBe(true);
    const moved = structuredClone(result.buffer, { transfer: [result.buffer] });
    expect(result.length).toBe(0);
    expect(Buffer.from(moved).equals(Buffer.alloc(length, 7))).toBe(true);
  },
);

test('sees the overlap between two objects for the same shared memory', () => {
  const memory = new SharedArrayBuffer(4 * 1001);
  const input = new Int32Array(memory, 0, 1000);
  input.set(ramp(Int32Array, 1000));
  const out = new Int32Array(structuredClone(memory), 4);
  where(new Uint8Array(1000), 0, input, { out });
  expect([...out]).toEqual([...ramp(Int32Array, 1000)]);
});

function detached() {
  const array = new Float32Array(3);
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

test.each([
  [() => where(mask, [1, 2, 3], 0), typeError('where: x must be a typed array, but it is an Array; copy it into one')],
  [() => where(mask, x.buffer, 0), typeError('where: x must be a typed array, but it is an ArrayBuffer; wrap it')],
  [
    () => where(mask, new DataView(x.buffer), 0),
    typeError('where: x must be a typed array, but it is a DataView; wrap it'),
  ],
  [() => where(mask, x, '0'), typeError("where: y must be a typed array, but it is '0'")],
  [() => where([], detached(), 0), typeError('where: x must have its memory, but its buffer is detached')],
  [() => where(mask, x, 0, { out: detached() }), typeError('where: out must have its memory')],
  [
    () => where(mask, x, 0, x),
    typeError('where: options must be an object, but it is an array or a mask; to write into it, pass { out }'),
  ],
  [() => where(mask, x, 0, null), typeError('where: options must be an object, but it is null')],
  [
    () => where(mask, x, 0, { out: new Float64Array(3) }),
    typeError('where: out must be of the type of x (Float32Array)'),
  ],
  [
    () => where(mask, x, 0, { out: new Float32Array(4) }),
    rangeError('where: out has 4 elements, but the result has 3'),
  ],
  [() => where(mask, x, 0, { components: 0 }), rangeError('where: components must be an integer')],
  [() => where(mask, x, 0, { components: '2' }), typeError('where: components must be a number')],
  [
    () => where(mask, x, 0, { components: 2 }),
    rangeError('where: x has 3 elements, but mask has 3 items of 2 components'),
  ],
  [
    () => where(x, x, 0),
    typeError('where: mask must be a Bitmask, an array of bytes or a plain array, but it is a Float32Array'),
  ],
  [() => where([1, null, 1], x, 0), typeError('where: mask[1] must be a boolean or a number, but it is null')],
  [() => where({ bits: [1], offset: 0, length: 3 }, x, 0), typeError('where: mask.bits must be a Uint8Array')],
  [
    () => where({ bits: mask, offset: -1, length: 3 }, x, 0),
    rangeError('where: mask.offset must be an integer of at least 0'),
  ],
])('refuses %s', (act, error) => {
  expect(thrownBy(act)).toContain(error);
});
