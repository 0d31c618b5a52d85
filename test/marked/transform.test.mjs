import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { transformSync } from 'esbuild';
import { helper, indexed, vectorize } from 'lanewise';
import { transform } from 'lanewise/transform';
import { minify_sync as minify } from 'terser';
import { expect, test } from 'vitest';
import { bothOf, eagerLoops, exportsOf, transformOf } from '../support/marked.mjs';
import { checkSpellings } from '../sweep/spellings.mjs';

const LOOP = 'for (let i = 0; i < n; i++) a[i] = i;';

test.each([
  ['no directive', `function f(a, n) { ${LOOP} }`],
  ['a directive that is none', `function f(a, n) { a; 'use lanewise'; ${LOOP} }`],
  ['nothing to mark', `'use lanewise'; let a = 1;`],
  ['a syntax error', `'use lanewise'; ${LOOP} }`],
  ['types', `'use lanewise'; function f(a: Int8Array, n: number) { ${LOOP} }`],
  ['guards already', transform(`'use lanewise'; ${LOOP}`).code],
  [
    'entries for the directory already',
    transformOf(`'use lanewise'; const k = 1, f = () => k`, { filename: 'a.js', isOfHook: true }).code,
  ],
])('a file with %s is left alone', (_, code) => {
  expect(transform(code, { filename: 'a.js' })).toBeUndefined();
});

test('loops with any two kinds of head may lie within each other', () => {
  const headsFor = (i) => [
    ...['let', 'var', ''].map((kind) => `for (${kind} ${i} = 0; ${i} < n; ${i}++)`),
    `for (const step${i} = (${i} = 0) + 1; ${i} < n; ${i} += step${i})`,
    `for (let ${i} of a)`,
    `for (var ${i} of a)`,
  ];
  for (const outer of headsFor('y'))
    for (const inner of headsFor('x')) {
      const both = bothOf(`module.exports = (a, b, n, x, y) => { ${outer} ${inner} b[y * n + x] = x - y; return b }`);
      const [wanted, got] = [both.plain, both.marked].map((fn) => fn(Int8Array.of(0, 1, 2), new Int8Array(9), 3));
      expect(got).toEqual(wanted);
    }
});

test('random texts in odd spellings keep their trees', () => {
  expect(checkSpellings(3000)).toBeGreaterThan(800);
});

test('bad arguments are refused', () => {
  expect(() => transform(Buffer.from(''))).toThrow(/code must be a string/);
  expect(() => transform('', { fileName: 'a.js' })).toThrow(/fileName/);
  expect(() => transform('', { format: 'esm' })).toThrow(/format/);
});

test("a function's directive marks it and what is inside, and no other", () => {
  const { marked, sites } = bothOf(
    `function f(a, n) { 'use lanewise'; (() => {
      ${LOOP} })(); g(a, n) }
    function g(a, n) { ${LOOP} }
    module.exports = f;`,
    { all: false },
  );
  marked(new Int8Array(40), 40);
  expect(sites()).toEqual([{ file: expect.stringMatching(/^file/), line: 2, taken: 1, reason: undefined }]);
});

test.each([
  ['a.js', 'export {};', undefined, 'import {'],
  ['a.mjs', '', undefined, 'import {'],
  ['a.js', '', 'module', 'import {'],
  ['a.js', 'module.exports = 1;', 'module', 'require('],
  ['a.js', '', undefined, 'require('],
])('%s with %j and the format %s gets %s', (filename, more, format, wanted) => {
  expect(transform(`'use lanewise'; ${LOOP} ${more}`, { filename, format }).code).toContain(wanted);
});

test.each([
  ['a byte order mark', (code) => `\ufeff${code}`],
  ['CRLF', (code) => code.replaceAll('\n', '\r\n')],
  ['a first line for the shell', (code) => `#!/usr/bin/env node\n${code}`],
  ['no semicolons', (code) => code.replaceAll(';\n', '\n')],
  ['line separators', (code) => code.replace('/* */', '/* \u2028 é😀 */')],
])('every line keeps its number, with %s', (_, vary) => {
  const code = vary(
    `'use lanewise';\n'use strict';\nconst $lw0 = 2;\nmodule.exports = function (a, n) {\n  for (let i = 0; i < n; i++) // each\n    /* */ a[i] = $lw0;\n  return [this, a[7]];\n};\n`,
  );
  const result = transform(code, { filename: 'a.cjs' });
  const linesOf = (text) => text.split(/\r\n|[\n\u2028]/);
  const line = linesOf(code).findIndex((each) => each.includes('return')) + 1;
  expect(linesOf(result.code)).toHaveLength(linesOf(code).length);
  expect(linesOf(result.code)[line - 1]).toContain('return [this');
  const { marked, taken } = bothOf(code.replace(/^#!/, '//'), { all: false });
  expect([marked(new Int8Array(30), 30), taken()]).toEqual([[undefined, 2], 1]);
});

test.each([
  ['', 'var t = a[i]; a[i] = t * t;', '', false],
  ['var t = 1; a[0] = t;', 't = a[i]; a[i] = t;', 't = 2; return t;', false],
  ['var t;', 'if (a[i]) t = 1; else { t = 2; } a[i] = t;', '', false],
  ['', 'for (var t = 0; t < 3; t++) a[i] += t;', '', false],
  ['', 'var t = a[i];', 'return t;', true],
  ['var t = 1;', 'if (a[i]) t = 2; a[i] = t;', '', true],
  ['var t = 1;', 'a[i] = t; t = i;', '', true],
  ['var t; const get = () => t;', 't = a[i];', 'return get;', true],
])('a guard keeps t alive after %j, in %j and before %j: %s', (before, turn, after, isRead) => {
  const { code } = transform(
    `function f(a, n) { 'use lanewise'; ${before} for (var i = 0; i < n; i++) { ${turn} } ${after} }`,
  );
  expect(/\.run\(\[(.*?)\]/.exec(code)[1].split(', ').includes('t')).toBe(isRead);
});

test.each(['Math.floor(n / 2)', '(n / 2 | 0)', 'Math.min(f(), n)'])('a guard looks at n for the count %s', (count) => {
  expect(transform(`'use lanewise'; let a, n, f; for (let i = 0; i < ${count}; i++) a[i] = i;`).code).toContain(
    '.look(n, i)',
  );
});

test.each([
  ['h = (h << 1) | a[i];', false],
  ['h = a[(h ^ i) & 255] ^ (h >>> 8);', false],
  ['if (a[i] < 0) return; h = (h << 1) | a[i];', false],
  ['if (n < 9) continue; h = (h << 1) | a[i];', true],
  ['h = (h + a[i]) >>> 0;', true],
  ['h = a[i]; h = h >> 1;', true],
  ['if (n > 9) h = h << 1;', true],
  ['h = a[h >> 1] > a[i] ? h : i;', true],
  ['let w = a[i] + h; w -= 1; h = w >> 8; a[i] = w;', false],
  ['let w = a[i] + h; if (n > 9) w = i; h = w >> 8; a[i] = w;', true],
  ['const w = a[i]; a[i] = w + h; h = w >> 8;', true],
  ['h = h.next[i];', false],
])('a loop with %j asks the engine: %s', (turn, asks) => {
  const { code } = transform(
    `function f(a, n, h) { 'use lanewise'; for (let i = 0; i < n; i++) { ${turn} } return h; }`,
  );
  expect([code.includes('.run('), code.includes('`h` depends on an earlier turn')]).toEqual([asks, !asks]);
});

test.each([
  ['for (let i = 0; i < n; i++) t += a[i].x;', '`a[i]` is another object'],
  ['for (let i = 0; i < n; ) { const { x } = a[i++]; t += x; }', '`a[i++]` is another object'],
  ['for (var i = 0; i < n; i++) { var each = a[n - i]; each(t); }', '`each` is another object'],
  ['for (const each of a) t += each[0];', '`each` is another object'],
  ['for (let i = 0; i < n; i++) { const key = a[i], f = n[key]; t = f(t); }', '`f` is another object'],
  ['for (const key of a) t += n[key].x;', '`n[key]` is another object'],
  ['const b = Object.keys(a).filter(Boolean); for (const key of b) t += a[key];', '`b` is a plain array'],
  ["const b = a.split(','); for (const part of b) t += n(part);", '`b` is a plain array'],
  ['const b = new Array(n); for (let i = 0; i < n; i++) b[i] = a[i];', '`b` is a plain array'],
  ['for (let i = 0; i < n && a.charCodeAt(i) > 32; i++) t++;', 'nothing that lanes can do'],
  ["for (let i = 0; i < n; i++) t += a['row' + i];", 'nothing that lanes can do'],
  ["for (let i = 0; i < n; i++) t += '.';", 'nothing that lanes can do'],
  ['while (a.length > n) a.length--;', 'nothing that lanes can do'],
  ['while (t < n) { const m = (t + n) >> 1; if (a[m]) t = m + 1; else n = m - 1; }', 'how often it turns'],
])('%s is not worth a guard', (loop, reason) => {
  const { code } = transform(`function f(a, n, t) { 'use lanewise'; ${loop} return t; }`);
  expect(code).not.toContain('.run(');
  expect(code).toContain(reason);
});

test.each([
  'for (let i = 0; i < n; i++) a[i] = rows[t][i];',
  'for (let i = 0; i < n; i++) { const row = rows[n - 40]; a[i] = row[i]; }',
  'for (let i = 0; i < n; i++) a[i] = t > 0 ? rows[i].x : i;',
  'for (var i = 0; i < t; i++); var row = rows[i]; for (; i < n; i++) a[i] = row[i];',
  'let b = []; b = a; for (let i = 0; i < n; i++) b[i] = i;',
  'for (const b of [a]) for (let i = 0; i < n; i++) b[i] = i;',
  'const b = [0, 0]; for (let i = 0; i < n; i++) { b[0] = i; a[i] = b[0]; }',
  'for (let i = 0; i < n; ) { const k = i; a[k] = k; i = k + 1; }',
  'for (let i = 0; i < n; ) { a[i] = i; if (t) i += 2; else i = i + 1; }',
  'a.forEach((v, i, all) => { all[i] = i });',
  'const b = a.slice().reverse(); b.forEach((v, i) => { a[i] = v + i });',
  'const k = a[0]; for (let i = 0; i < n; i++) a[i] = rows[k][i];',
  'for (let i = 0; i < n; i++) { const k = a[i]; a[i] = rows[t][k]; }',
])('%s only looks like such a loop', (loop) => {
  const { plain, marked, taken } = bothOf(`module.exports = (a, rows, n, t) => { ${loop} return a; }`);
  const [wanted, got] = [plain, marked].map((fn) => fn(new Int8Array(40), [new Int8Array(40).fill(3)], 40, 0));
  expect([got, taken()]).toEqual([wanted, 1]);
});

test.each([
  ['a loop that ends in an arrow function', 'for (let i = 0; i < n; i++) all[i] = (v) => v * n\n all = all[1](2)'],
  ['an arrow function that ends in ++', 'const f = (v) => n * v++\n [1].map((v) => all.push(f(v)))'],
  [
    'a bound function that is an operand',
    'const f = () => 1; all = f.bind(n) instanceof Function; for (let i = 0; i < n; i++) n += 0',
  ],
])('what the transform adds to %s keeps its meaning', (_, text) => {
  const { plain, marked } = bothOf(`module.exports = (n, all) => { ${text}\n return all }`);
  expect(marked(3, [])).toEqual(plain(3, []));
});

test.each(['i < n', 'n - 1 >= i', 'i++ < n >> 1'])('a guard for %s converts no value', (condition) => {
  const { plain, marked, transformed } = bothOf(
    `module.exports = (a, n) => { for (let i = 0; ${condition}; i++) a[i] = 1; };`,
  );
  const conversionsIn = (fill) => {
    let count = 0;
    fill(new Int8Array(9), { valueOf: () => ++count && 9 });
    return count;
  };
  expect(transformed).toContain('.leastTrip');
  expect(conversionsIn(marked)).toBe(conversionsIn(plain));
});

test('within any loop, one that is never worth taking gets no code, and is still reported', () => {
  const { marked, transformed, sites } = bothOf(`module.exports = (a, bits, k) => {
    do {
      while (bits < 16) bits += 8;
      while (a[k]) k++;
    } while (--bits > 16);
  };`);
  marked([1], 0, 0);
  expect(transformed.match(/\.lanewise/g)).toHaveLength(1);
  expect(sites().map(({ line }) => line)).toEqual([2, 3, 4]);
});

test('a loop that names a variable too early runs as written, and is taken once that has a value', () => {
  const { marked, sites } =
    bothOf(`const fill = (a, n) => { for (let i = 0; i < n; i++) a[i] = i < 0 ? late : i; return a[n - 1]; };
    const early = fill(new Int8Array(40), 40);
    const late = 1;
    module.exports = () => [early, fill(new Int8Array(50), 50)];`);
  expect(sites()).toMatchObject([{ taken: 0, reason: 'it names a variable that has no value yet' }]);
  expect([marked(), sites()[0].taken]).toEqual([[39, 49], 1]);
});

test('the map leads back to the columns', () => {
  const code = `function f(a, n) { 'use lanewise'; ${LOOP} return after; }`;
  const result = transform(code, { filename: 'a.js' });
  const position = originalPositionFor(new TraceMap(result.map), { line: 1, column: result.code.indexOf('after') });
  expect(position).toMatchObject({ source: 'a.js', line: 1, column: code.indexOf('after') });
});

test.each([
  ['out/all.js', '../src/fill.ts', 'src/fill.ts'],
  [resolve('out/all.js'), pathToFileURL('src/fill.ts').href, resolve('src/fill.ts')],
  ['out/all.js', 'webpack://app/fill.ts', 'webpack://app/fill.ts'],
  ['out/all.js', 'file://host/a%2Fb.ts', 'file://host/a%2Fb.ts'],
  ['./fill.ts', 'fill.ts', './fill.ts'],
])('in %s, whose map leads to %s, the report has the file of its line', (filename, sourcefile, file) => {
  const source = `\n\n\nmodule.exports = (a: Int8Array, n: number) => { 'use lanewise'; ${LOOP} }`;
  const { code } = transformSync(source, { loader: 'ts', sourcefile, sourcemap: 'inline' });
  const { report } = eagerLoops();
  exportsOf(transform(code, { filename }).code)(new Int8Array(40), 40);
  expect(report().at(-1)).toMatchObject({ file, line: 4 });
});

test('functions keep their names and their lengths', () => {
  const { plain, marked, transformed } = bothOf(`const k = 2;
    const none = () => k, some = (a, b = 1) => (a, k + b), object = (a) => ({ a, k });
    function strict(a) { 'use strict'; return this ?? k }
    module.exports = [none, some, object, strict, { method() { return k } }.method];`);
  const factsOf = (functions) => functions.map((fn) => [fn.name, fn.length, fn(5), fn(Symbol('other')) === undefined]);
  expect(transformed.match(/'symbol'/g)).toHaveLength(5);
  expect(factsOf(marked)).toEqual(factsOf(plain));
});

const MINIFIERS = [
  ['as it is', (code) => code],
  ['after esbuild', (code) => transformSync(code, { minify: true, format: 'cjs' }).code],
  ['after terser', (code) => minify(code, { toplevel: true }).code],
];

test.each(MINIFIERS)("a marked function's text is a formula, and runs elsewhere, %s", (_, build) => {
  const { plain, marked } = bothOf(
    `module.exports = [
      function (x) { let t = 0; for (let k = 0; k < x; k++) { if (t > 50) return -t; t += Math.abs(k - 3) } return t },
      (i, table) => { let t = 0, k = 0; while (k < i) t += table[k++]; for (const v of table) t += v; return t },
    ]`,
    { build },
  );
  const x = Int32Array.from({ length: 20 }, (_, i) => i);
  const wanted = Float64Array.from(x, (v) => plain[0](v));
  expect(`${marked[0]}`).toContain('lanewise');
  expect(vectorize(marked[0])(x)).toEqual(wanted);
  const inner = helper(marked[0]);
  expect(vectorize((v) => inner(v), { uses: () => [inner] })(x)).toEqual(wanted);
  expect(indexed(marked[1])(20, x)).toEqual(Float64Array.from(x, (i) => plain[1](i, x)));
  expect(Float64Array.from(x, (v) => new Function(`return ${marked[0]}`)()(v))).toEqual(wanted);
});
