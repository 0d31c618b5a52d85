// Joins the main entry into one file, since an import costs about half a millisecond for each file that it reads.

import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

/** The backends share the host's settings, and the compiler is loaded on first use. */
const APART = /\/(host\/(addon|settings|node\/index)|formula\/(compile|parse\/index))$/;

const keepApart = {
  name: 'keep-apart',
  setup({ onResolve }) {
    onResolve({ filter: APART }, ({ path }) => ({ path: `./${path.match(APART)[1]}`, external: true }));
  },
};

await build({
  entryPoints: ['lib/index.ts'],
  outfile: 'dist/bundle.js',
  bundle: true,
  platform: 'node',
  packages: 'external',
  plugins: [keepApart],
});

// Node scans the whole of a CommonJS entry for the names that an `import` may ask for, so the entry is a short list.
const names = Object.keys(createRequire(import.meta.url)('../dist/bundle.js'));
const lines = [
  "'use strict';",
  "const bundle = require('./bundle');",
  "Object.defineProperty(exports, '__esModule', { value: true });",
  ...names.map((name) => `exports.${name} = bundle.${name};`),
];
writeFileSync('dist/main.js', `${lines.join('\n')}\n`);
