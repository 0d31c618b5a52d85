// Joins each part that loads as a whole into one file, since an import costs about half a millisecond for each file that it reads.
// The package leaves out the folders that only such a part uses. Tests still import from them.

import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { posix, relative } from 'node:path';
import { build } from 'esbuild';

/** The backends share the host's settings, bundlers replace a host, and the compiler is loaded on first use. */
const APART = /^(host\/(addon|settings|node\/index)|loops\/site\/host|formula\/(compile|parse\/index))$/;

async function join(entry, outfile) {
  const keepApart = {
    name: 'keep-apart',
    setup({ onResolve }) {
      onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
        const name = posix.join(relative('lib', resolveDir), path);
        if (!APART.test(name)) return undefined;
        const way = posix.relative(posix.dirname(outfile), `dist/${name}`);
        return { path: way.startsWith('.') ? way : `./${way}`, external: true };
      });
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
for (const half of ['index', 'engine']) await join(`lib/loops/${half}.ts`, `dist/loops/${half}.js`);

// Node scans the whole of a CommonJS entry for the names that an `import` may ask for, so the entry is a short list.
const names = Object.keys(createRequire(import.meta.url)('../dist/bundle.js'));
const lines = [
  "'use strict';",
  "const bundle = require('./bundle');",
  "Object.defineProperty(exports, '__esModule', { value: true });",
  ...names.map((name) => `exports.${name} = bundle.${name};`),
];
writeFileSync('dist/main.js', `${lines.join('\n')}\n`);
