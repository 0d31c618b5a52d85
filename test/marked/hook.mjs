// The hook, under whichever Node runs this.

import assert from 'node:assert/strict';
import module from 'node:module';
import { projectOf, scaleOf } from './project.mjs';

/** Prints a result, the report, and the line of an error. */
const USE = `
let line;
try { scale(new Int32Array(1)); } catch (error) { line = /:(\\d+):\\d+/.exec(error.stack)[1]; }
const result = scale(new Int32Array(100));
console.log(result, report().map((loop) => loop.line + ' ' + loop.taken).join(), line);`;
const [REQUIRES, IMPORTS] = [
  "const { report } = require('lanewise/loops');",
  "import { report } from 'lanewise/loops';",
];
const unmarked = scaleOf().replace("'use lanewise';", '');

const { node } = projectOf({
  'a.cjs': `${scaleOf()}\n${REQUIRES}${USE}`,
  'a.mjs': `${scaleOf()}\n${IMPORTS}${USE}`,
  'a.cts': `${scaleOf(true)}\n${REQUIRES}${USE}`,
  'a.mts': `${scaleOf(true)}\n${IMPORTS}${USE}`,
  'imports-commonjs.mjs': "import './a.cjs';",
  'typed/package.json': '{ "type": "module" }',
  'typed/bare.js': `${scaleOf()}\nglobalThis.scale = scale;`,
  'bare.mjs': `import './typed/bare.js'; ${IMPORTS}${USE}`,
  'worker.cjs': "new (require('node:worker_threads').Worker)(require.resolve(process.argv[2]));",
  'node_modules/@some/package/index.js': `${unmarked}\nexports.scale = scale;`,
  'node_modules/@some/built/index.js': `var _one = require('./one'), k = 2;
    Object.defineProperty(exports, 'byGetter', { enumerable: true, get: function () { return _one.k; } });
    Object.defineProperty(exports, 'byValue', { enumerable: true, value: function (v) { return k * v; } });
    Object.keys(_one).forEach(function (key) {
      if (key === 'default' || key === '__esModule') return;
      Object.defineProperty(exports, key, { enumerable: true, get: function () { return _one[key]; } });
    });
    exports.assigned = function (v) { return k * v; };`,
  'node_modules/@some/built/one.js': 'const k = 2; module.exports = { k, twice(v) { return k * v; } };',
  'names.mjs': `import { assigned, byGetter, byValue, k, twice } from '@some/built';
    console.log(assigned(byValue(twice(byGetter + k))));`,
  'package.mjs': `import { scale } from '@some/package'; ${IMPORTS}${USE}`,
});

const HOOK = ['--import', 'lanewise/register'];
const TSX = ['--import', 'tsx'];
const runs = [
  ...['a.cjs', 'a.mjs', 'imports-commonjs.mjs', 'bare.mjs', 'package.mjs'].map((file) => [...HOOK, file]),
  ...['./a.cjs', './a.mjs'].map((file) => [...HOOK, 'worker.cjs', file]),
  // Under Wine, the installed tsx has only its binary for Linux.
  ...(process.platform === 'win32' ? [] : ['a.cts', 'a.mts'].map((file) => [...TSX, ...HOOK, file])),
  ...(module.stripTypeScriptTypes ? ['a.cts', 'a.mts'].map((file) => [...HOOK, file]) : []),
];
for (const args of runs) {
  const { stdout, stderr } = node(args, { LANEWISE_LOOPS: 'always', LANEWISE_INCLUDE: 'other, @some/*' });
  // A newer Node warns of tsx's own hook.
  assert.deepEqual(
    [stdout, args.includes('tsx') ? '' : stderr],
    ['49 4 2 5\n', ''],
    `${args.join(' ')}: ${stdout}${stderr}`,
  );
}
assert.equal(node([...HOOK, 'package.mjs'], { LANEWISE_LOOPS: 'always', LANEWISE_INCLUDE: '@some' }).stdout, '49  5\n');
assert.equal(node([...HOOK, 'a.mjs'], { LANEWISE_LOOPS: 'never' }).stdout, '49 4 0 5\n');
assert.equal(node([...HOOK, 'names.mjs'], { LANEWISE_INCLUDE: '@some/*' }).stdout, '32\n');
console.log(`node ${process.versions.node}: the hook marks ${runs.length} kinds of programs`);
