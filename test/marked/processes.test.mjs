// Marked programs in processes of their own, mostly under the default settings.

import { afterAll, expect, test } from 'vitest';
import { projectOf, ROOT, scaleOf } from './project.mjs';

const HOOK = ['--import', 'lanewise/register'];
const HEAD = `${scaleOf()}
const { report } = require('lanewise/loops');
const hasEngine = () => Object.keys(require.cache).some((file) => /loops.engine|settings/.test(file));
const heat = (isDone) => { for (const x = new Int32Array(2 ** 16), end = Date.now() + 20_000; !isDone() && Date.now() < end; ) scale(x); };`;

const { node, remove } = projectOf({
  'cold.cjs': `${HEAD} for (let i = 0; i < 1e5; i++) scale(new Int32Array(8)); scale(new Int32Array(5000)); console.log(hasEngine(), report()[0].reason);`,
  'hot.cjs': `${HEAD} heat(() => report()[0]?.taken > 3); console.log(hasEngine(), report()[0].taken);`,
  'long.cjs': `${HEAD} scale(new Int32Array(2 ** 27)); console.log(report()[0].taken);`,
  'rows.cjs': `function clear(rows) { 'use lanewise'; for (let j = 1; j < 2; j *= 2) for (let i = 0; i < rows[j].length; i++) rows[j][i] = 1 }
    clear([[], new Int8Array(2 ** 27)]); console.log(require('lanewise/loops').report().at(-1).taken);`,
  'mixed.cjs': `'use lanewise';
    const fills = [
      (x, n) => { for (let i = 0; i < n; i++) x[i] = 1 },
      (x, n) => { for (let i = n - 1; i >= 0; i--) x[i] = 1 },
      (x, n) => { for (let i = 0; (n >> 1) + n / 2 > i; i++) x[i] = 1 },
      (x, n) => { for (let i = n; i !== 0; i--) x[i - 1] = 1 },
      (x, n) => { while (n--) x[n] = 1 },
    ];
    const [x, { report }] = [new Int8Array(2 ** 27), require('lanewise/loops')];
    const lines = () => report().filter(({ line }) => line < 8);
    fills.map((fill) => Array.from({ length: 1000 }, () => fill(x, 20)));
    console.log([...new Set(lines().map(({ reason }) => reason))], lines().length);
    fills.map((fill) => fill(x, 2 ** 27));
    console.log(lines().map(({ taken }) => taken).join());`,
  'clock.cjs': `${HEAD} let calls = 0; performance.now = () => { calls++; throw new Error(); }; heat(() => report()[0]?.taken > 3); console.log(calls, report()[0].taken);`,
  'broken.cjs': `${HEAD} heat(() => /load/.test(report()[0]?.reason)); console.log(scale(new Int32Array(100)), report()[0].reason);`,
  'approximate.cjs': `function total(x) { 'use lanewise approximate'; let t = 0; for (let i = 0; i < x.length; i++) t += Math.exp(x[i]); return t }
    const taken = [63, 64, 64, 63, 1000].map((n) => (total(new Float64Array(n)), require('lanewise/loops').report()[0].taken));
    console.log(taken.join());`,
  'endless.cjs': `function spin(x) { 'use lanewise'; for (let i = 0; i < x.length; i++) { let v = x[i]; while (v !== 1) v *= 2; x[i] = v } }
    try { require('vm').runInNewContext('spin(x)', { spin, x: new Float64Array(64) }, { timeout: 500 }); } catch (error) { console.log(error.code); }
    const x = new Float64Array(64).fill(0.25); spin(x); console.log(x[63], require('lanewise/loops').report()[0].taken);`,
  'hurried.cjs': `${HEAD} (async () => {
    let [timeouts, x] = [0];
    for (let timeout = 1; !report()[0]?.taken && timeout < 20_000; timeout = Math.ceil(timeout * 1.2), await null)
      try { require('vm').runInNewContext('scale(x)', { scale, x: (x = new Int32Array(100)) }, { timeout }); } catch { timeouts++; }
    console.log(timeouts > 3, scale((x = new Int32Array(100))), x[50], report()[0].reason);
  })();`,
  'deep.cjs': `${HEAD} let right = 0;
    const dive = () => { try { dive(); } catch (error) { const x = new Int32Array(100); if (scale(x) !== 49 || x[50] !== 25) process.exit(1); if (right++ < 3000) throw error; } };
    try { dive(); } catch {} const before = report()[0].taken; scale(new Int32Array(100)); console.log(report()[0].taken - before);`,
  'first.cjs': `require(process.env.LANEWISE_INCLUDE); require('./second.cjs');`,
  'second.cjs': `${HEAD} scale(new Int32Array(100)); console.log(report().filter(({ file }) => /second/.test(file)).length);`,
  'scale.mjs': `${scaleOf()}\nexport { scale };`,
  'scale.test.mjs': `import { test, expect } from 'vitest'; import { report } from 'lanewise/loops'; import { scale } from './scale.mjs';
    test('scale', () => expect([scale(new Int32Array(100)), report()]).toMatchObject([49, [{ line: 4, taken: 1 }]]));`,
  'vitest.config.mjs': `import { vite } from 'lanewise/plugin';
    export default { plugins: [vite()], test: { server: { deps: { external: [/dist/] } }, coverage: { enabled: true, reporter: 'text', include: ['scale.mjs'] } } };`,
});
afterAll(remove);

const outputOf = (file, env) => {
  const { stdout, stderr } = node([...HOOK, file], env);
  return (stdout + stderr).trim();
};
const ALWAYS = { LANEWISE_LOOPS: 'always' };

test('require, import, workers and tsx', () => {
  expect(node([`${ROOT}test/marked/hook.mjs`])).toMatchObject({ status: 0, stderr: '' });
});

test.each(['acorn', 'magic-string', 'eslint-scope'])(
  'the first file to be marked may be %s, which the transform needs',
  (name) => {
    expect(outputOf('first.cjs', { LANEWISE_INCLUDE: name })).toBe('1');
  },
);

test('a program whose loops never get hot loads no engine', () => {
  expect(outputOf('cold.cjs')).toMatch(/^false it (is too short|has not yet taken)/);
});

test('a loop is taken once it is hot, or at once if its count shows that it will be', () => {
  expect([outputOf('hot.cjs'), outputOf('long.cjs'), outputOf('rows.cjs')]).toEqual(['true 4', '1', '1']);
});

test('a long entry is not lost among short ones, if variables show its count', () => {
  expect(outputOf('mixed.cjs')).toBe("[ 'it is too short to gain' ] 5\n1,1,1,1,1");
});

test('a faked clock is never called', () => {
  expect(outputOf('clock.cjs')).toBe('0 4');
});

test('if the engine cannot load, the loops run as written', () => {
  expect(outputOf('broken.cjs', { LANEWISE_TIER: 'none' })).toMatch(
    /^49 the engine of lanewise does not load: .*LANEWISE_TIER/,
  );
});

test('an approximate loop is taken from 64 turns up, from its first entry', () => {
  expect(outputOf('approximate.cjs')).toBe('0,1,2,2,3');
});

test('a timeout ends a loop, which is taken again afterwards', () => {
  expect(outputOf('endless.cjs', ALWAYS)).toBe('ERR_SCRIPT_EXECUTION_TIMEOUT\n1 1');
});

test('timeouts while the engine loads and compiles do no harm', () => {
  expect(outputOf('hurried.cjs', ALWAYS)).toBe('true 49 25 undefined');
});

test('a stack that is nearly full does no harm', () => {
  expect(outputOf('deep.cjs', ALWAYS)).toBe('1');
});

test('LANEWISE_REPORT prints the loops at exit', () => {
  expect(outputOf('hot.cjs', { LANEWISE_REPORT: '1' })).toMatch(
    /1 marked loop ran\n +[\d.]+ ms {2}\S+hot.cjs:4 {2}on lanes 4 times/,
  );
});

test('under Vitest with coverage', () => {
  const { stdout, status } = node([`${ROOT}node_modules/vitest/vitest.mjs`, 'run'], { ...ALWAYS, NO_COLOR: '1' });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/scale\.mjs +\| +[1-9]/)]);
});
