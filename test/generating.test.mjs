// When formulas become machine code, and that they give the same without.

import { execFileSync, spawnSync } from 'node:child_process';
import { makeVector } from 'apache-arrow';
import { configure, indexed, runtime, vectorize } from 'lanewise';
import * as overArrow from 'lanewise/arrow';
import * as overNdarray from 'lanewise/ndarray';
import { afterEach, expect, test } from 'vitest';
import { workOf } from './support/addon.mjs';
import { node, ROOT, rangeError, thrownBy, typeError } from './support/expect.mjs';

const { tier: best } = runtime();
const hasGenerator = best !== 'scalar';
afterEach(() => configure({ tier: best, jit: true }));

const SCRIPT = `const { configure, runtime, vectorize } = require('lanewise');
  const [kernel, x] = [vectorize((v) => v * 3 + 1), Int32Array.from({ length: 500 }, (_, i) => i)];
  const before = [kernel(x)[300], runtime().jit, kernel.explain(x).split(' ')[0]];
  configure({ jit: true });
  console.log(...before, runtime().jit);`;

test.runIf(hasGenerator).each([
  ['by default', [], {}, '901 true Generated true'],
  ['with LANEWISE_JIT=0', [], { LANEWISE_JIT: '0' }, '901 false Interpreted true'],
  ['under --jitless', ['--jitless'], {}, '901 false Interpreted false'],
  ['under --jitless in NODE_OPTIONS', [], { NODE_OPTIONS: '--no-warnings --jitless' }, '901 false Interpreted false'],
  ['on the scalar tier', [], { LANEWISE_TIER: 'scalar' }, '901 false Interpreted false'],
])('%s', (_, flags, env, stdout) => {
  expect(node([...flags, '-e', SCRIPT], env)).toMatchObject({ status: 0, stdout });
});

test.runIf(hasGenerator && process.platform === 'linux')('a system that refuses gets the interpreter, silently', () => {
  execFileSync('cc', ['test/native/refuse-code.c', '-o', 'build/refuse-code'], { cwd: ROOT });
  const { stdout, stderr } = spawnSync('build/refuse-code', [process.execPath, '-e', SCRIPT], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect([stdout, stderr]).toEqual(['901 false Interpreted false\n', '']);
});

test.runIf(hasGenerator && process.platform === 'linux')('want of memory costs one program its code', () => {
  execFileSync('cc', ['-shared', '-fPIC', 'test/native/lack-mappings.c', '-o', 'build/lack-mappings.so'], {
    cwd: ROOT,
  });
  const script = `const { vectorize } = require('lanewise');
    const how = (formula) => vectorize(formula).explain(new Float32Array(99)).split(' ')[0];
    console.log(how((v) => v + 1), how((v) => v + 2));`;
  expect(node(['-e', script], { LD_PRELOAD: `${ROOT}build/lack-mappings.so` }).stdout).toBe('Interpreted Generated');
});

test('a setting that makes no sense is refused', () => {
  expect(thrownBy(() => configure({ tier: 'scalar', jit: 0 }))).toContain(
    typeError('configure: jit must be a boolean'),
  );
  expect(runtime().tier).toBe(best);
  expect(node(['-e', "require('lanewise')"], { LANEWISE_JIT: 'off' }).stderr).toContain('LANEWISE_JIT must be 0 or 1');
});

test('jit outlasts a change of tier', () => {
  configure({ jit: false });
  configure({ tier: 'scalar' });
  configure({ tier: best });
  expect(runtime().jit).toBe(false);
});

test('explain gives the program for those arguments, and runs nothing', () => {
  const formula = (v, gain) => v * gain;
  const [x, out] = [Float32Array.of(1, 2), Float32Array.of(7, 7)];
  const lines = [
    'v0: f32 = load float32 at byte 0 of input 0',
    'v1: f64 = toFloat64 v0',
    'v2: f64 = scalar 0',
    'v3: f64 = multiply v1, v2',
  ];
  const texts = [
    vectorize(formula).explain(x, 2, { out }),
    overArrow.vectorize(formula).explain(makeVector(x), 2),
    overNdarray.vectorize(formula).explain({ data: x, shape: [2] }, 2),
  ];
  for (const text of texts) expect(text.split('\n').slice(2, 6)).toEqual(lines);
  expect([texts[0].includes('toFloat32'), texts[1].includes('toFloat32'), [...out]]).toEqual([true, false, [7, 7]]);
  expect(thrownBy(() => vectorize(formula).explain(x))).toContain('the kernel takes 2 arguments');
});

test("a program is verified once, whatever its scalars' values", () => {
  const [kernel, x] = [vectorize((v, gain) => v * gain), new Float64Array(99).fill(2)];
  configure({ jit: hasGenerator });
  let results;
  const { names } = workOf(() => {
    results = [1, 0.5, NaN, -3].map((gain) => kernel(x, gain)[98]);
  });
  expect([results, names.filter((name) => name === 'prepare').length]).toEqual([[2, 1, NaN, -6], 1]);
});

test('a call that is like the one before is still checked', () => {
  const kernel = vectorize(([a, b], gain) => (a + b) * gain, { components: 2 });
  const [x, out] = [Int16Array.of(1, 2, 3, 4), new Float32Array(2)];
  for (const gain of [1, 2, 3, 4]) expect([...kernel(x, gain, { out })]).toEqual([3 * gain, 7 * gain]);
  expect([...kernel(Int8Array.from(x), 2, { out })]).toEqual([6, 14]);
  expect([...kernel(x, true, { out })]).toEqual([3, 7]);
  expect([...kernel(x, 50, { out: new Uint8Array(2) })]).toEqual([150, 94]);
  expect(thrownBy(() => kernel(x.subarray(1), 1, { out }))).toContain(rangeError('vectorize: '));
  expect(thrownBy(() => kernel(x.subarray(2), 1, { out }))).toContain(rangeError('vectorize: out has 2'));
  structuredClone([x, out], { transfer: [x.buffer, out.buffer] });
  expect(thrownBy(() => kernel(x, 1, { out }))).toContain('its buffer is detached');
});

test.each([1, 128, 2 ** 15, 2 ** 15 + 1])(
  'reductions of %i items give the same, however often they are called',
  (n) => {
    const x = Int32Array.from({ length: n }, (_, i) => ((i * 7919) % 1009) - 300);
    const wanted = (factor) => {
      const values = Array.from(x, (v) => factor * v);
      const [total, max] = [values.reduce((a, b) => a + b), Math.max(...values)];
      return { sum: total, mean: total / n, min: Math.min(...values), max, argmax: values.indexOf(max) };
    };
    const calls = [
      [vectorize((a) => a), [x]],
      [indexed((i, a, b) => a[i] + b[i]), [n, x, x]],
      [vectorize((a, b, c) => a + b + c), [x, x, x]],
    ];
    for (const [i, [kernel, args]] of calls.entries())
      for (const [name, value] of Object.entries(wanted(i + 1)))
        expect([1, 2, 3, 4].map(() => kernel[name](...args))).toEqual(Array(4).fill(value));
  },
);

test('a reduction that is like the one before is still checked', () => {
  const kernel = vectorize((a, b, gain) => (a + b) * gain);
  const [x, y] = [Int16Array.of(1, 2, 3), Float32Array.of(10, NaN, 30)];
  for (const gain of [1, 2, 3, 4]) expect(kernel.sum(x, y, gain, { skipNaN: true })).toBe(44 * gain);
  expect(kernel.sum(x, y, 1)).toBeNaN();
  expect(kernel.max(x, y, 1, { skipNaN: true })).toBe(33);
  expect(kernel.sum(x, x, 1, { skipNaN: true })).toBe(12);
  expect(kernel.sum(x.subarray(2), y.subarray(2), 1, { skipNaN: true })).toBe(33);
  expect(thrownBy(() => kernel.sum(x, y.subarray(1), 1, { skipNaN: true }))).toContain(rangeError('sum: b has 2'));
  for (const gain of [1, 2, 3]) expect(kernel.sum(x, y, gain, { mask: Uint8Array.of(0, 0, 1) })).toBe(33 * gain);
  expect(thrownBy(() => kernel.sum(x, y, 1, { mask: Uint8Array.of(1) }))).toContain(rangeError('sum: mask has 1'));
  structuredClone([x, y], { transfer: [x.buffer, y.buffer] });
  expect(thrownBy(() => kernel.sum(x, y, 1, { mask: new Uint8Array(0) }))).toContain('its buffer is detached');
});
