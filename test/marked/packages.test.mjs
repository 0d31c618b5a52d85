// Published packages, with every file marked and every loop taken that can be.

import { afterAll, expect, test } from 'vitest';
import { projectOf, ROOT } from './project.mjs';

const { node, remove } = projectOf({
  // That package has the whole compiler of TypeScript 5.
  'compile.cjs': `const { ts } = require('@ts-morph/common'), fs = require('node:fs'), babel = require('@babel/core');
    const hash = require('node:crypto').createHash('md5'), folder = ${JSON.stringify(`${ROOT}lib/formula/parse/`)};
    for (const name of fs.readdirSync(folder).slice(0, 8)) {
      const { outputText, sourceMapText } = ts.transpileModule(fs.readFileSync(folder + name, 'utf8'), { compilerOptions: { target: 'es5', sourceMap: true } });
      hash.update(sourceMapText + babel.transformSync(outputText, { compact: true, inputSourceMap: false }).code + require('terser').minify_sync(outputText).code);
      hash.update(require('fflate').gzipSync(Buffer.from(outputText), { mtime: 0 }));
    }
    const loops = require('lanewise/loops').report();
    console.log(JSON.stringify([hash.digest('hex'), loops.length, loops.filter(({ reason }) => /has failed/.test(reason))]));`,
});
afterAll(remove);

test('TypeScript, Babel, terser and fflate give the same output', () => {
  const env = { LANEWISE_LOOPS: 'always', LANEWISE_INCLUDE: '*' };
  const hooked = ['--import', 'lanewise/register'];
  // From the cache, the engine's own dependencies come marked too.
  const [plain, ...marked] = [[], hooked, hooked].map((hook) => {
    const { stdout, stderr } = node([...hook, 'compile.cjs'], env);
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  });
  for (const [digest, loops, failures] of marked) expect([digest, loops > 300, failures]).toEqual([plain[0], true, []]);
});

test('the packages of the benchmark give equal results, the numeric ones with loops on lanes', () => {
  const { stdout, stderr } = node([`${ROOT}build/tools/bench/packages/main.js`, '--check']);
  expect([stderr, stdout.match(/equal, with loops on lanes/g)?.length]).toEqual(['', 13]);
});
