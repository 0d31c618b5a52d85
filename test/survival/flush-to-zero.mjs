// Another addon sets flush-to-zero, denormals-are-zero or another rounding, as one built with -ffast-math does.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import lanewise from 'lanewise';
import { bitsOf } from '../support/arrays.mjs';

const folder = mkdtempSync(join(tmpdir(), 'lanewise-'));

function setMode(bits) {
  const file = join(folder, `${bits}.node`);
  const input = `extern "C" void* napi_register_module_v1(void*, void* exports) {
    __builtin_ia32_ldmxcsr(0x1f80 | ${bits}); return exports; }`;
  execFileSync('c++', ['-shared', '-fPIC', '-xc++', '-', '-o', file], { input });
  process.dlopen({ exports: {} }, file);
}

const length = 2 ** 20;
const [tiny, ones] = [-3.5e-323, 1].map((value) => new Float64Array(length).fill(value));
const loops = ['(t, o) => t * 2', '(t, o) => Math.max(t, 0)', '(t, o) => o % t', '(t, o) => o / 3 + t'];
const wanted = loops.map((text) => bitsOf(Float64Array.of(new Function(`return ${text}`)()(tiny[0], 1)))[0]);
const isNative = lanewise.runtime().tier !== 'wasm';
const [FLUSHES, READS_ZERO, ROUNDS_UP] = [0x8000, 0x40, 0x4000];

// The helper threads start under the first of these.
for (const mode of [FLUSHES, FLUSHES | READS_ZERO, READS_ZERO]) {
  setMode(mode);
  for (const tier of lanewise.runtime().tiers) {
    for (const threads of [4, 1]) {
      lanewise.configure({ tier, threads });
      for (const [i, text] of loops.entries()) {
        // A remainder by a denormal takes some forty rounds.
        const args = [tiny, ones].map((array) => (text.includes('%') ? array.subarray(0, 300) : array));
        const bits = bitsOf(lanewise.vectorize(text)(...args));
        // WebAssembly cannot leave the mode, so there it is enough that the call returns.
        if (isNative)
          assert.deepEqual([lanewise.min(bits), lanewise.max(bits)], [wanted[i], wanted[i]], `${text} on ${tier}`);
      }
    }
  }
  assert.equal(Math.round(lanewise.vectorize((p) => Math.log(p + 1e-300))(new Float64Array(9))[0]), -691);
  assert.equal(BigInt.asUintN(63, bitsOf(Float64Array.of(tiny[0] * 3))[0]), 0n, "the caller's mode is back");
}

if (isNative) {
  const third = lanewise.vectorize((v) => v / 3);
  const [nearest] = bitsOf(third(ones));
  setMode(ROUNDS_UP);
  assert.equal(bitsOf(third(ones))[0], nearest);
}
setMode(0);
rmSync(folder, { recursive: true });
console.log('survived');
