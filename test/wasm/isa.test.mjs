// The instruction set's own test, as a module of its own.

import { expect, test } from 'vitest';
import { node } from '../support/expect.mjs';

test('every operation of the instruction set is right', () => {
  const script = `const wasi = new (require('node:wasi').WASI)({ version: 'preview1' });
    const module = new WebAssembly.Module(require('node:fs').readFileSync('build/wasm/isa.wasm'));
    process.exitCode = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`;
  expect(node(['--no-warnings', '-e', script])).toMatchObject({ status: 0, stdout: 'isa: 0 failures' });
});
