// Runs every JavaScript sample in the docs. A line `expression; // => text` must print as that text.

import { readdirSync, readFileSync } from 'node:fs';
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

test('the reference has every function', () => {
  const names = Object.keys(lanewise).filter((name) => typeof lanewise[name] === 'function');
  expect(names.filter((name) => !new RegExp(`\`${name}[(\`]`).test(textOf('docs/api.md')))).toEqual([]);
});
