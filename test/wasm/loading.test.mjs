// When the WebAssembly tier loads, and what is said about it. Each test starts a process that has no tier forced.

import { configure, runtime } from 'lanewise';
import { expect, test } from 'vitest';
import { node, rangeError, thrownBy } from '../support/expect.mjs';

const TIERS = "require('lanewise').runtime().tiers.join()";
const run = (args, env) => node(args, { LANEWISE_TIER: '', ...env });
const on = (platform, arch) =>
  `Object.defineProperties(process, { platform: { value: '${platform}' }, arch: { value: '${arch}' } });`;
/** As on a machine for which nothing was built. */
const NO_BINARY = `const fs = require('fs'), { existsSync } = fs, Module = require('module'), { _resolveFilename } = Module;
  fs.existsSync = (path) => !path.endsWith('.node') && existsSync(path);
  Module._resolveFilename = (path, ...rest) => _resolveFilename(path.replace(/\\.node$/, '.absent'), ...rest);`;

test('it is the only tier, on one thread', () => {
  configure({ tier: 'wasm', threads: 4 });
  expect(runtime()).toEqual({ tier: 'wasm', tiers: ['wasm'], threads: 1, jit: true });
  expect(thrownBy(() => configure({ tier: 'scalar' }))).toContain(
    rangeError('configure: tier must be one that this machine has (wasm)'),
  );
});

test('forcing it loads no binary, and warns of nothing', () => {
  const script = `${TIERS} + Object.keys(require.cache).filter((file) => file.endsWith('.node'))`;
  expect(run(['-p', script], { LANEWISE_TIER: 'wasm', LANEWISE_REQUIRE_NATIVE: '1' })).toMatchObject({
    stdout: 'wasm',
    stderr: '',
  });
});

test('where a binary loads, it is not read', () => {
  const script =
    "require('lanewise').sum(Int8Array.of(1)); Object.keys(require.cache).filter((file) => /wasm/.test(file)).length";
  expect(run(['-p', script]).stdout).toBe('0');
});

test('without addons it takes over, with one warning for all entries and workers', () => {
  const script = `import { runtime } from 'lanewise'; import 'lanewise/ndarray'; import { Worker } from 'node:worker_threads';
    console.log(runtime().tier);
    new Worker("console.log(${TIERS})", { eval: true, execArgv: ['--no-addons'] });`;
  const { stdout, stderr } = run(['--no-addons', '--input-type=module', '-e', script], { LANEWISE_TIER: 'avx2' });
  expect(stdout).toBe('wasm\nwasm');
  expect(stderr.match(/\[ERR_LANEWISE_LOAD_FAILED\] Warning: .*/g)).toEqual([expect.stringContaining('native addon')]);
  expect(stderr).toContain('run without --no-addons');
});

test.each([
  ['darwin', 'arm64'],
  ['win32', 'arm64'],
])('on %s-%s, which has no binary, it takes over in silence', (platform, arch) => {
  expect(run(['-p', on(platform, arch) + NO_BINARY + TIERS])).toMatchObject({ stdout: 'wasm', stderr: '' });
});

test.each([
  ['linux', 'x64', /To build one, .*\n.*cmake-js/],
  ['darwin', 'arm64', /scalar tier only.*\n.*cmake-js/],
  ['win32', 'x64', /^(?!.*cmake).*Windows 10 on x86-64/s],
])('LANEWISE_REQUIRE_NATIVE=1 throws instead, with a remedy for %s-%s', (platform, arch, remedy) => {
  const script = `${on(platform, arch)}${NO_BINARY} try { ${TIERS} } catch ({ code, message }) { console.log(code, message) }`;
  const { stdout } = run(['-e', script], { LANEWISE_REQUIRE_NATIVE: '1' });
  expect(stdout).toContain(`ERR_LANEWISE_LOAD_FAILED lanewise: no binary loads on this system (${platform}-${arch})`);
  expect(stdout).toMatch(remedy);
});

test('a LANEWISE_REQUIRE_NATIVE that is neither 0 nor 1 is an error', () => {
  expect(run(['-p', TIERS], { LANEWISE_REQUIRE_NATIVE: 'yes' }).stderr).toContain(
    "LANEWISE_REQUIRE_NATIVE must be 0 or 1, but it is 'yes'",
  );
});

test('with neither addons nor WebAssembly, the error names both', () => {
  const { stderr } = run(['--no-addons', '--jitless', '-p', TIERS]);
  expect(stderr).toMatch(/no binary loads.*\n.*the WebAssembly tier does not load.*ERR_LANEWISE_LOAD_FAILED/s);
});
