// Runs some source text as it is, and marked.

import assert from 'node:assert/strict';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The run-time side, in which every loop is taken that can be. It reads that setting once, as it loads. */
export function eagerLoops() {
  process.env.LANEWISE_LOOPS = 'always';
  const loops = require('lanewise/loops');
  delete process.env.LANEWISE_LOOPS;
  return loops;
}

export function exportsOf(code) {
  const module = { exports: {} };
  new Function('require', 'module', code)(require, module);
  return module.exports;
}

/** As Node's hook transforms it, or else as a bundler's plugin does. */
export function transformOf(code, { filename, all, isOfHook }) {
  const job = { filename, all, format: 'commonjs', isFinal: true, addressOf: () => 'lanewise/loops' };
  return isOfHook
    ? require('../../dist/transform/file.js').transformFile(code, job)
    : require('lanewise/transform').transform(code, { filename, all });
}

let files = 0;

/** `code` assigns `module.exports`. `sites` gives the report of its loops alone. */
export function bothOf(code, { all = true, build = (text) => text, isOfHook = false } = {}) {
  const [{ report }, filename] = [eagerLoops(), `file-${files++}.cjs`];
  const transformed = transformOf(code, { filename, all, isOfHook })?.code ?? code;
  const sites = () => report().filter(({ file }) => file === filename);
  const taken = () => sites().reduce((sum, site) => sum + site.taken, 0);
  return { plain: exportsOf(code), marked: exportsOf(build(transformed)), transformed, sites, taken };
}

/** A loop runs as written if lanewise fails, so only its report shows that. */
export function demandNoFailure(sites, about) {
  for (const { reason } of sites)
    assert.doesNotMatch(`${reason}`, /lanewise has failed|does not load/, `${reason}, in ${about}`);
}

/** For tests that record the addon's calls. Its rows have gaps and odd ends, and its factors need panels. */
export function runLoopsInPlace() {
  const { marked } = bothOf(`module.exports = (a, b, rows, w) => {
    for (let y = 0; y < rows; y++)
      for (let x = 0; x < w; x++) {
        const p = 2 * y * w + x, old = a[p];
        a[p] = a[p + w] * b[11 * x];
        a[p + w] = old;
      }
  }`);
  for (const Type of [Uint8Array, Float32Array, Float64Array])
    for (const rows of [1, 2, 5, 9])
      for (const w of [17, 64, 150]) marked(new Type(2 * rows * w), new Type(11 * w), rows, w);
}
