// What the hook keeps of a package between runs.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { projectOf, scaleOf } from './project.mjs';

const unmarked = `${scaleOf().replace("'use lanewise';", '')}\nexports.scale = scale;`;
const { folder, node, remove } = projectOf({
  'node_modules/some/index.js': "exports.scale = require('./scale').scale;",
  'node_modules/some/scale.js': unmarked,
  'main.cjs': `const result = require('some').scale(new Int32Array(100));
    const hasTransformed = Object.keys(require.cache).some((file) => file.includes('eslint-scope'));
    console.log(result, require('lanewise/loops').report()[0]?.taken, hasTransformed);`,
});
afterAll(remove);

const [cache, source] = ['.cache/lanewise', 'some/scale.js'].map((path) => join(folder, 'node_modules', path));
beforeEach(() => {
  rmSync(cache, { recursive: true, force: true });
  writeFileSync(source, unmarked);
});

function run(env) {
  const usual = { LANEWISE_LOOPS: 'always', LANEWISE_INCLUDE: 'some' };
  const { stdout, stderr } = node(['--import', 'lanewise/register', 'main.cjs'], { ...usual, ...env });
  return (stdout + stderr).trim();
}

test('a second run transforms nothing, not even a file without loops', () => {
  expect([run(), run()]).toEqual(['49 1 true', '49 1 false']);
});

test('a file that has changed replaces its entry', () => {
  run();
  writeFileSync(source, unmarked.replace('v / 2', 'v / 3'));
  expect([run(), run(), readdirSync(cache).length]).toEqual(['33 1 true', '33 1 false', 2]);
});

test('an entry serves only the same choice of what is marked', () => {
  writeFileSync(source, `${unmarked}\n// The words 'use lanewise' make the hook look at this file.`);
  expect([run(), run({ LANEWISE_INCLUDE: '' })]).toEqual(['49 1 true', '49 undefined true']);
});

test.each([
  ['empty', () => ''],
  ['cut short', (text) => text.slice(0, -20)],
  ['changed', (text) => text.replaceAll('v / 2', 'v / 3')],
])('an entry that is %s is made again', (_, damage) => {
  run();
  for (const path of readdirSync(cache).map((name) => join(cache, name)))
    writeFileSync(path, damage(readFileSync(path, 'utf8')));
  expect([run(), run()]).toEqual(['49 1 true', '49 1 false']);
});

test('the program notices nothing if no entry can be written', () => {
  mkdirSync(join(cache, '..'), { recursive: true });
  writeFileSync(cache, 'a file in the place of the folder');
  expect([run(), run()]).toEqual(['49 1 true', '49 1 true']);
});

test('LANEWISE_CACHE=0 writes nothing', () => {
  expect([run({ LANEWISE_CACHE: '0' }), existsSync(cache)]).toEqual(['49 1 true', false]);
});
