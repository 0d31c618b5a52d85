import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../support/expect.mjs';

test('a bundle of the whole main entry is within 450 kB gzipped', () => {
  const options = { entryPoints: [`${ROOT}dist/main.js`], bundle: true, minify: true, write: false };
  const [{ contents, text }] = buildSync(options).outputFiles;
  expect(text).toContain('a formula has no recursion');
  expect(gzipSync(contents).length).toBeLessThan(450_000);
});
