import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { configure, runtime } from 'lanewise';
import { expect, test } from 'vitest';
import { node, rangeError, thrownBy } from './support/expect.mjs';

const FLAGS = {
  scalar: [],
  avx2: ['avx2', 'bmi1', 'bmi2'],
  avx512: ['avx512f', 'avx512bw', 'avx512dq', 'avx512vl'],
  avx512vbmi: ['avx512vbmi', 'avx512_vbmi2', 'avx512_bitalg', 'avx512_vpopcntdq'],
};
const { tiers } = runtime();
const startValue = (name, env) => node(['-p', `require('lanewise').runtime().${name}`], env);

test.runIf(existsSync('/proc/cpuinfo'))('finds the tiers that Linux reports', () => {
  const flags = readFileSync('/proc/cpuinfo', 'utf8').split(/\s+/);
  expect(tiers).toEqual(Object.keys(FLAGS).filter((tier) => FLAGS[tier].every((flag) => flags.includes(flag))));
});

test.each([
  ['', tiers.at(-1)],
  ['scalar', 'scalar'],
  ['avx512vbmi', tiers.at(-1)],
])('LANEWISE_TIER=%s starts on %s', (LANEWISE_TIER, tier) => {
  expect(startValue('tier', { LANEWISE_TIER }).stdout).toBe(tier);
});

test('a misspelt LANEWISE_TIER is an error', () => {
  expect(startValue('tier', { LANEWISE_TIER: 'AVX2' }).stderr).toContain("LANEWISE_TIER must be one of 'scalar'");
});

test('configure changes nothing when it refuses', () => {
  const before = runtime();
  for (const tier of Object.keys(FLAGS).slice(tiers.length)) {
    expect(thrownBy(() => configure({ tier }))).toContain(
      rangeError('configure: tier must be one that this machine has'),
    );
  }
  expect(thrownBy(() => configure({ tier: 'neon' }))).toContain(rangeError('configure: tier must be one of'));
  expect(thrownBy(() => configure({ tier: 'scalar', threads: 0 }))).toContain(rangeError('configure: threads'));
  expect(runtime()).toEqual(before);
});

test('a worker has settings of its own', async () => {
  configure({ tier: 'scalar' });
  const script = `require('node:worker_threads').parentPort.postMessage(require(process.cwd()).runtime().tier)`;
  const [tier] = await once(new Worker(script, { eval: true, env: {} }), 'message');
  expect([runtime().tier, tier]).toEqual(['scalar', tiers.at(-1)]);
});

test('import and require give the same functions', () => {
  const script = `import { where } from 'lanewise'; import { createRequire } from 'node:module';
    console.log(where === createRequire(import.meta.url)('lanewise').where)`;
  expect(node(['--input-type=module', '-e', script]).stdout).toBe('true');
});

test.each(['lanewise/arrow', 'lanewise/ndarray', 'lanewise/tfjs'])('%s alone sets up the runtime', (entry) => {
  expect(node(['-e', `require('${entry}')`], { LANEWISE_TIER: 'AVX2' }).stderr).toContain(
    'LANEWISE_TIER must be one of',
  );
});
