// How arrays pass through WebAssembly's memory.

import { any, countTrue, deinterleave, nonzero, sum, take, topK } from 'lanewise';
import { copy } from 'lanewise/ndarray';
import { afterEach, expect, test } from 'vitest';
import { addon } from '../support/addon.mjs';
import { ramp } from '../support/arrays.mjs';
import { node, rangeError, thrownBy } from '../support/expect.mjs';
import { checkStridedCopies, positionsOf } from '../sweep/strided.mjs';

afterEach(() => addon.setThresholds());

test('memory does not grow with the number of kernels', () => {
  expect(node(['test/wasm/many-kernels.mjs'])).toMatchObject({ status: 0, stdout: 'survived', stderr: '' });
});

test('memory does not grow with the arrays, and what a whole one takes is given back', () => {
  expect(node(['--expose-gc', 'test/wasm/flat-memory.mjs'])).toMatchObject({
    status: 0,
    stdout: 'survived',
    stderr: '',
  });
});

test.runIf(process.platform === 'linux' && process.arch === 'x64')('no formula hangs under flush-to-zero', () => {
  expect(node(['test/survival/flush-to-zero.mjs'])).toMatchObject({ status: 0, stdout: 'survived' });
});

test('what cannot fit is refused, with nothing written', () => {
  const [table, out] = [new Uint8Array(2 ** 31 + 5), Uint8Array.of(7)];
  const refusal = /^RangeError ERR_MEMORY_ALLOCATION_FAILED lanewise: \w+ needs \d{4} MiB .* the limit is 2048/;
  expect(thrownBy(() => take(table, [0], { out }))).toMatch(refusal);
  expect(thrownBy(() => topK(table, 1))).toMatch(refusal);
  expect(out[0]).toBe(7);
});

test('positions and counts pass 32 bits', () => {
  const bits = new Uint8Array(2 ** 30);
  bits[2 ** 29 - 1] = bits[2 ** 30 - 1] = 0x80;
  expect([...nonzero({ bits, offset: 0, length: 2 ** 32 })]).toEqual([2 ** 32 - 1]);
  expect(any({ bits, offset: 2 ** 32, length: 2 ** 32 })).toBe(true);
  expect(countTrue({ bits: bits.fill(0xff), offset: 3, length: 2 ** 33 - 3 })).toBe(2 ** 33 - 3);
  expect(take(Int8Array.of(1, 2, 3), BigInt64Array.of(2n ** 32n, -(2n ** 40n)), { mode: 'wrap' })).toEqual(
    Int8Array.of(2, 3),
  );
});

test('a reduction whose window outgrows the resident memory', () => {
  const [rows, components] = [17_000, 8200];
  const x = new Float32Array(rows * components).fill(1, components);
  expect(new Set(sum(x, { components }))).toEqual(new Set([rows - 1]));
});

test('planes that overlap are refused as natively', () => {
  const out = new Uint8Array(5);
  expect(thrownBy(() => deinterleave(new Uint8Array(6), 2, { out: [out.subarray(2), out.subarray(0, 3)] }))).toBe(
    rangeError('deinterleave: the planes of out must lie apart, but two of them overlap'),
  );
});

test('a strided copy in small boxes equals indexing', () => {
  addon.setThresholds(undefined, 1000);
  expect(checkStridedCopies(150)).toBe(150);
});

test('a strided copy leaves the gaps of an out whose axes interleave', () => {
  const out = { data: new Int32Array(9000).fill(-1), shape: [2, 3, 20], stride: [1001, 1000, 4], offset: 0 };
  copy({ data: ramp(Int32Array, 120), shape: out.shape }, { out });
  const wanted = new Int32Array(9000).fill(-1);
  for (const [i, at] of positionsOf(out, out.shape).entries()) wanted[at] = i;
  expect(out.data).toEqual(wanted);
});
