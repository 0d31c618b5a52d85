// Imports run one way, in the order that docs/architecture.md gives.

import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/expect.mjs';

const read = (path) => readFileSync(ROOT + path, 'utf8');
const filesIn = (folder) => readdirSync(ROOT + folder, { recursive: true }).filter((path) => /\.\w+$/.test(path));
const importsOf = {
  native: (file) => Array.from(read(`native/${file}`).matchAll(/^#include "(.*\.(?:h|def))"/gm), ([, path]) => path),
  lib: (file) =>
    Array.from(
      read(`lib/${file}`).matchAll(/(?:from |import |require\()'(\.[^']*?)(?:\.js)?'/g),
      ([, path]) => `${posix.join(file, '..', path)}.ts`,
    ).filter((path) => !path.startsWith('..')),
};

test.each(['native', 'lib'])('each part of %s uses only those below it', (folder) => {
  const rows = read('docs/architecture.md').matchAll(new RegExp(`^\\| (\`${folder}/.*?) \\|`, 'gm'));
  const layers = Array.from(rows, ([, cell]) => cell.match(/(?<=`\w+\/)[^`]+/g));
  const partOf = (file) =>
    layers
      .flat()
      .filter((part) => file.startsWith(part))
      .sort()
      .at(-1);
  const depthOf = (file) => layers.findIndex((parts) => parts.includes(partOf(file)));
  const files = filesIn(folder);
  expect(files.filter((file) => depthOf(file) < 0)).toEqual([]);
  const upwards = (file) =>
    importsOf[folder](file).filter((used) => partOf(used) !== partOf(file) && depthOf(used) <= depthOf(file));
  expect(files.flatMap((file) => upwards(file).map((used) => `${file} uses ${used}`))).toEqual([]);
});

test('only isa/ has intrinsics', () => {
  const knowing = filesIn('native').filter((file) => /\b_mm\d*_|__AVX|#if.*LANEWISE_/.test(read(`native/${file}`)));
  expect(new Set(knowing.map((file) => file.split('/')[0]))).toEqual(new Set(['isa']));
});

test('no backend calls the addon itself', () => {
  const callers = filesIn('lib').filter((file) => importsOf.lib(file).includes('host/addon.ts'));
  expect([...new Set(callers.map((file) => file.split('/')[0]))].sort()).toEqual([
    'elements',
    'kernels',
    'launch',
    'loops',
    'reduce',
    'run.ts',
    'runtime.ts',
  ]);
});
