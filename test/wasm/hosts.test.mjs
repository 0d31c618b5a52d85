// Bundles of lanewise, in hosts that have nothing but the language and WebAssembly.

import { createContext, runInContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT, thrownBy } from '../support/expect.mjs';

function bundleOf(contents, options) {
  const settings = { stdin: { contents, resolveDir: ROOT }, bundle: true, write: false, logLevel: 'error' };
  return buildSync({ ...settings, ...options }).outputFiles[0].text;
}

const CORE = `import { argmax, blend, isNaN, countTrue, max, sum, vectorize } from 'lanewise'; import * as nd from 'lanewise/ndarray';
  const [big, x] = [BigUint64Array.of(BigInt(5), BigInt(7)), Float64Array.of(0.5, NaN, 2, 3)];
  let refusal;
  try { blend(x, 0, 99, { lanes: 2 }); } catch ({ message }) { refusal = message; }
  globalThis.answers = [
    sum(big), max(big), argmax(big), countTrue(isNaN(x)), refusal.includes('from 0 to 3'),
    vectorize('(v, k) => v > k && v < 2n ** 3n').sum(big, BigInt(6)),
    vectorize('(v) => v ** 2 + 2 ** 3 /* é */')(x)[0],
    nd.sum({ data: x, shape: [2, 2] }, { axis: 1, skipNaN: true }).data,
  ].join();`;

test.each([{}, { target: 'es2015' }, { target: 'es2015', minify: true }])(
  'the core runs in a bare context, built with %j',
  (options) => {
    expect(runInContext(`${bundleOf(CORE, options)}; answers`, createContext())).toBe('12,7,1,1,true,1,8.25,0.5,5');
  },
);

test('the backends survive a minified build for ES2015', async () => {
  const contents = `import * as arrow from 'apache-arrow'; import { between, convert, max } from 'lanewise/arrow';
    import * as tf from '@tensorflow/tfjs-core'; import 'lanewise/tfjs';
    const moments = arrow.vectorFromArray([1000.5, 2000.25], new arrow.TimestampNanosecond());
    const decimal = arrow.makeVector(arrow.makeData({ type: new arrow.Decimal(30, 38), length: 1, data: Uint32Array.of(3, 0, 0, 0) }));
    tf.env().set('LANEWISE_AT_EVERY_SIZE', true);
    globalThis.answers = tf.setBackend('lanewise').then(() => [
      ...between(moments, 1001, max(moments)), ...convert(decimal, 'float64'),
      ...tf.pow([2, 3], 2).dataSync(), ...tf.squaredDifference([2, 3], 5).dataSync(),
    ].join());`;
  // Arrow itself needs the first two, and TensorFlow.js a window.
  const context = createContext({ TextEncoder, TextDecoder, navigator: {}, performance, setTimeout, document: {} });
  const bundle = bundleOf(contents, { target: 'es2015', minify: true });
  expect(await runInContext(`globalThis.window = globalThis; ${bundle}; answers`, context)).toBe(
    'false,true,3e-30,4,9,9,4',
  );
});

test('where compiling is refused, the error has the remedy for a page and for Cloudflare Workers', () => {
  const context = createContext({}, { codeGeneration: { wasm: false } });
  expect(thrownBy(() => runInContext(bundleOf(CORE), context))).toMatch(
    /ERR_LANEWISE_LOAD_FAILED.*wasm-unsafe-eval.*top level.*2025-06-01/s,
  );
});

test('where compiling is refused after the start, the interpreter takes over in silence', () => {
  const contents = `import { runtime, vectorize } from 'lanewise';
    const [x, before] = [Int32Array.from({ length: 99 }, (_, i) => i), vectorize((v) => v + 1)];
    const report = (kernel) => [kernel(x)[90], runtime().jit, kernel.explain(x).split(' ')[0]];
    const first = report(before);
    WebAssembly.Module = class { constructor() { throw new WebAssembly.CompileError('disallowed by embedder'); } };
    globalThis.answers = [first, report(vectorize((v) => v * 3)), report(before)].join();`;
  expect(runInContext(`${bundleOf(contents)}; answers`, createContext())).toBe(
    '91,true,Generated,270,false,Interpreted,91,false,Interpreted',
  );
});

test('a bundle of the whole main entry is at most 450 kB gzipped', () => {
  const bundle = bundleOf("import * as all from 'lanewise'; globalThis.all = all;", { minify: true });
  expect(gzipSync(bundle).length).toBeLessThanOrEqual(450_000);
});
