// Joins the main entry into one file, and each half of the compiler, since an import costs about half a millisecond for each file that it reads.

import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

/** The backends share the host's settings, and the compiler is loaded on first use. */
const APART = /\/(host\/(addon|settings|node\/index)|formula\/(compile|parse\/index))$/;

async function join(entry, outfile) {
  const up = '../'.repeat(outfile.split('/').length - 2) || './';
  const keepApart = {
    name: 'keep-apart',
    setup({ onResolve }) {
      onResolve({ filter: APART }, ({ path, kind }) =>
        kind === 'entry-point' ? undefined : { path: up + path.match(APART)[1], external: true },
      );
    },
  };
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    packages: 'external',
    plugins: [keepApart],
  });
}

await join('lib/index.ts', 'dist/bundle.js');
for (const half of ['compile', 'parse/index']) await join(`lib/formula/${half}.ts`, `dist/formula/${half}.js`);
await join('lib/loops/engine.ts', 'dist/loops/engine.js');

// Node scans the whole of a CommonJS entry for the names that an `import` may ask for, so the entry is a short list.
const names = Object.keys(createRequire(import.meta.url)('../dist/bundle.js'));
const lines = [
  "'use strict';",
  "const bundle = require('./bundle');",
  "Object.defineProperty(exports, '__esModule', { value: true });",
  ...names.map((name) => `exports.${name} = bundle.${name};`),
];
writeFileSync('dist/main.js', `${lines.join('\n')}\n`);
