// Each script in survival/ runs in a process of its own, since its failure could be a crash. It asserts for itself.

import { readdirSync } from 'node:fs';
import { totalmem } from 'node:os';
import { expect, test } from 'vitest';
import { node } from './support/expect.mjs';

const CAN_RUN = {
  'flush-to-zero.mjs': process.platform === 'linux' && process.arch === 'x64',
  'huge-arrays.mjs': totalmem() > 2 ** 33,
  'many-kernels.mjs': process.platform === 'linux',
  'no-memory.mjs': process.platform === 'linux',
  'pool.mjs': process.platform === 'linux',
};

for (const script of readdirSync(new URL('survival', import.meta.url))) {
  test.runIf(CAN_RUN[script] ?? true)(script, () => {
    expect(node([`test/survival/${script}`])).toEqual({ status: 0, signal: null, stdout: 'survived', stderr: '' });
  });
}
