// Runs every JavaScript sample in the docs. A line `expression; // => text` must print as that text.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import lanewise from 'lanewise';
import { expect, test } from 'vitest';
import { node, ROOT } from './support/expect.mjs';

const pages = [
  'README.md',
  ...readdirSync(`${ROOT}docs`)
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];
const textOf = (page) => readFileSync(`${ROOT}${page}`, 'utf8');
const samples = pages.flatMap((page) =>
  Array.from(textOf(page).matchAll(/^```js\n(.*?)^```/gms), ([, code], i) => [page, i + 1, code]),
);

const PRELUDE = `import { equal } from 'node:assert/strict'; import { inspect } from 'node:util';
  const prints = (value, text) => equal(inspect(value, { breakLength: Infinity, compact: true }).replace(/\\(\\d+\\)/g, ''), text);`;

test.each(samples)('%s, sample %i', (_page, _number, code) => {
  const checked = code.replace(
    /^(.*); +\/\/ => (.*)$/gm,
    (_, value, text) => `prints(${value}, ${JSON.stringify(text)});`,
  );
  expect(checked).not.toBe(code);
  expect(node(['--input-type=module', '-e', `${PRELUDE}\n${checked}`])).toMatchObject({ status: 0, stderr: '' });
});

test('the samples pass strict TypeScript, though their parameters have no types', () => {
  const folder = `${ROOT}build/samples`;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [page, number, code] of samples) writeFileSync(`${folder}/${posix.basename(page)}-${number}.mts`, code);
  const compilerOptions = { noEmit: true, noImplicitAny: false, rootDir: '../..' };
  writeFileSync(
    `${folder}/tsconfig.json`,
    JSON.stringify({ extends: '../../tsconfig.json', compilerOptions, include: ['.'] }),
  );
  expect(node(['node_modules/typescript/bin/tsc', '-p', folder])).toMatchObject({ status: 0, stdout: '' });
});

test.each([...pages, 'CHANGELOG.md', 'CONTRIBUTING.md'])('the links of %s lead to files that are installed', (page) => {
  const installed = ['README.md', 'LICENSE', ...JSON.parse(textOf('package.json')).files];
  const targets = Array.from(textOf(page).matchAll(/\]\((?!https:|#)([^)# ]+)[#)]/g), ([, link]) =>
    posix.join(page, '..', link),
  );
  expect(targets.filter((path) => !existsSync(ROOT + path) || !installed.includes(path.split('/')[0]))).toEqual([]);
});

test('the reference has every function', () => {
  const names = Object.keys(lanewise).filter((name) => typeof lanewise[name] === 'function');
  expect(names.filter((name) => !new RegExp(`\`${name}[(\`]`).test(textOf('docs/api.md')))).toEqual([]);
});
