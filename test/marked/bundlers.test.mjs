// Each bundler builds a minified program for the web, which then runs here until its loops are on lanes.

import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import * as esbuild from 'esbuild';
import * as plugins from 'lanewise/plugin';
import { rollup } from 'rollup';
import { minify } from 'terser';
import * as vite from 'vite';
import { afterAll, expect, test } from 'vitest';
import webpack from 'webpack';
import { projectOf, scaleOf } from './project.mjs';

const mainOf = (types) => `${scaleOf(types)}
import { report } from 'lanewise/loops';
import { each } from 'visits';
async function main() {
  const x = new Int32Array(2 ** 16);
  const paint = (gain${types ? ': number' : ''}) => { 'use lanewise'; each(x, (i${types ? ': number' : ''}) => half(i * gain)); };
  const isDone = () => report().length === 2 && report().every(({ taken }) => taken > 0);
  for (const end = Date.now() + 20_000; !isDone() && Date.now() < end; await new Promise((resolve) => setTimeout(resolve)))
    for (let k = 0; k < 20; k++) { paint(2.5); scale(x); }
  console.log(x[99], report().map(({ file, line, taken, reason }) => file.replace(/.*[\\\\/]|\\..*/g, '') + line + ' ' + (taken > 0 || reason)).sort().join());
}
main();`;

const { folder, node, remove } = projectOf({
  'main.js': mainOf(false),
  'main.ts': mainOf(true),
  'node_modules/visits/index.js':
    'exports.each = function (x, f) {\n  for (var i = 0; i < x.length; i++) x[i] = f(i);\n};',
});
afterAll(remove);

const OPTIONS = { include: ['visits'] };
const BUILDS = {
  esbuild: (outdir) =>
    esbuild.build({
      entryPoints: [`${folder}/main.ts`],
      outdir,
      outExtension: { '.js': '.mjs' },
      bundle: true,
      minify: true,
      splitting: true,
      format: 'esm',
      plugins: [plugins.esbuild(OPTIONS)],
    }),
  vite: (outDir) =>
    vite.build({
      root: folder,
      logLevel: 'error',
      plugins: [plugins.vite(OPTIONS)],
      build: {
        outDir,
        modulePreload: false,
        rolldownOptions: {
          input: `${folder}/main.ts`,
          output: { entryFileNames: '[name].mjs', chunkFileNames: '[name].mjs' },
        },
      },
    }),
  async rollup(dir) {
    const terser = { name: 'terser', renderChunk: (code) => minify(code, { module: true }) };
    const bundle = await rollup({
      input: `${folder}/main.js`,
      onwarn() {},
      plugins: [plugins.rollup(OPTIONS), nodeResolve({ browser: true }), commonjs(), terser],
    });
    await bundle.write({ dir, entryFileNames: '[name].mjs', chunkFileNames: '[name].mjs' });
  },
  webpack: (path) =>
    new Promise((resolve, reject) => {
      const output = { path, module: true, filename: 'main.mjs', publicPath: './' };
      const config = {
        mode: 'production',
        entry: `${folder}/main.js`,
        output,
        experiments: { outputModule: true },
        plugins: [plugins.webpack(OPTIONS)],
      };
      webpack(config, (error, stats) =>
        error || stats.hasErrors() ? reject(error ?? new Error(`${stats}`)) : resolve(),
      );
    }),
};

test.each(Object.keys(BUILDS))('%s', async (name) => {
  const out = `${folder}/${name}`;
  await BUILDS[name](out);
  const { stdout, stderr } = node([`${out}/main.mjs`]);
  expect(stdout + stderr).toBe('111 index2 true,main4 true\n');
  // The engine is a chunk of its own.
  expect(gzipSync(readFileSync(`${out}/main.mjs`)).length).toBeLessThan(8000);
});

test('until a loop is hot, a page fetches under 5 kB of ours', () => {
  const stdin = { contents: "import { mark } from 'lanewise/loops'; globalThis.mark = mark;", resolveDir: folder };
  const { outputFiles } = esbuild.buildSync({
    stdin,
    bundle: true,
    minify: true,
    splitting: true,
    format: 'esm',
    outdir: 'out',
    write: false,
  });
  const [engine, ...others] = outputFiles.map(({ contents }) => gzipSync(contents).length).sort((a, b) => b - a);
  expect([engine > 100_000, others.reduce((sum, size) => sum + size) < 5000]).toEqual([true, true]);
});

test('a wrong option is refused', () => {
  expect(() => plugins.vite({ include: 'pngjs' })).toThrow(/include must be an array/);
  expect(() => plugins.webpack({ includes: [] })).toThrow(/includes/);
});
