// What only a comparison with the native tiers shows, and the instruction set's own test.

import { expect, test } from 'vitest';
import { node } from '../support/expect.mjs';

test('every operation of the instruction set is right', () => {
  const script = `const wasi = new (require('node:wasi').WASI)({ version: 'preview1' });
    const module = new WebAssembly.Module(require('node:fs').readFileSync('build/wasm/isa.wasm'));
    process.exitCode = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`;
  expect(node(['--no-warnings', '-e', script])).toMatchObject({ status: 0, stdout: 'isa: 0 failures' });
});

test('functions and sums, which may differ from a loop, have the bits that they have natively', () => {
  const [native, wasm] = ['', 'wasm'].map((LANEWISE_TIER) =>
    node(['test/wasm/digests.mjs'], { LANEWISE_TIER }).stdout.split('\n'),
  );
  expect([native[0] === 'wasm', wasm[0], wasm.length]).toEqual([false, 'wasm', 40]);
  expect(wasm.slice(1)).toEqual(native.slice(1));
});
