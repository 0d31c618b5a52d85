import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import lanewise from 'lanewise';
import { expect, onTestFinished, test } from 'vitest';
import { cpuQuota } from '../dist/host/node/cpu-quota.js';
import { node, ROOT } from './support/expect.mjs';
import { Random } from './support/random.mjs';
import { sameBytes } from './sweep/memory.mjs';

const PRINT_THREADS = ['-p', "require('lanewise').runtime().threads"];

const random = new Random(4);
const x = random.array(Int32Array, 3 * 1_500_007).subarray(3);
const mask = { bits: random.array(Uint8Array, x.length), offset: 5, length: x.length };
const third = { ...mask, length: x.length / 3 };

test.each([
  () => lanewise.where(mask, x, 0),
  () => lanewise.blend(x, 0, 0b1011, { lanes: 7 }),
  () => lanewise.compare(x, '<', 0).bits,
  () => lanewise.expand(lanewise.filter(x, mask), mask),
  () => lanewise.expand(lanewise.filter(x, third, { components: 3 }), third, { components: 3 }),
  () => lanewise.nonzero(mask),
  () => lanewise.take(x, x, { mode: 'wrap' }),
  () => lanewise.reverse(x, { components: 3 }),
  () => lanewise.deinterleave(x, 3)[2],
])('threads give the same bytes: %s', (act) => {
  const [alone, together] = [1, 4].map((threads) => {
    lanewise.configure({ threads });
    return act();
  });
  expect(sameBytes(alone, together)).toBe(true);
});

test('LANEWISE_THREADS sets the start value', () => {
  expect(node(PRINT_THREADS, { LANEWISE_THREADS: '7' }).stdout).toBe('7');
});

test.each(['0', 'two', '1.5', '257'])('LANEWISE_THREADS=%s is an error', (LANEWISE_THREADS) => {
  expect(node(PRINT_THREADS, { LANEWISE_THREADS }).stderr).toContain(
    'LANEWISE_THREADS must be an integer from 1 to 256',
  );
});

test.runIf(process.platform === 'linux')('the default respects CPU affinity', () => {
  const cpu = spawnSync('taskset', ['-cp', `${process.pid}`], { encoding: 'utf8' }).stdout.match(/: (\d+)/)[1];
  const options = { cwd: ROOT, encoding: 'utf8', env: { ...process.env, LANEWISE_THREADS: '', NO_COLOR: '1' } };
  expect(spawnSync('taskset', ['-c', cpu, process.execPath, ...PRINT_THREADS], options).stdout).toBe('1\n');
});

test.each([
  ['no cgroups', {}, Infinity],
  ['version 2 without a limit', { 'proc/self/cgroup': '0::/\n', 'sys/fs/cgroup/cpu.max': 'max 100000\n' }, Infinity],
  [
    "version 2 with a parent's limit",
    {
      'proc/self/cgroup': '0::/pod/app\n',
      'sys/fs/cgroup/pod/cpu.max': '150000 100000\n',
      'sys/fs/cgroup/pod/app/cpu.max': '400000 100000\n',
    },
    1.5,
  ],
  [
    'version 1 in a container',
    {
      'proc/self/cgroup': '5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n',
      'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us': '200000\n',
      'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us': '100000\n',
    },
    2,
  ],
  [
    'CentOS 7, which mounts the controllers in another order than it lists them',
    {
      'proc/self/cgroup': '3:cpuacct,cpu:/docker/abc\n',
      'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us': '300000\n',
      'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us': '100000\n',
    },
    3,
  ],
  [
    'version 1 without a limit',
    {
      'proc/self/cgroup': '4:cpu:/\n',
      'sys/fs/cgroup/cpu/cpu.cfs_quota_us': '-1\n',
      'sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000\n',
    },
    Infinity,
  ],
])('reads the quota of %s', (_, files, cpus) => {
  const root = mkdtempSync(join(tmpdir(), 'lanewise-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  expect(cpuQuota(root)).toBe(cpus);
});
