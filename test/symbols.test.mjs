// The linker keeps any one copy of a weak symbol. One from a vector tier would crash an older CPU.

import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ROOT } from './support/expect.mjs';

const folder = `${ROOT}build/CMakeFiles`;
const tiers = readdirSync(folder).filter((name) => name.startsWith('tier_'));

test.runIf(process.platform === 'linux').each(tiers)(
  '%s shares its table and nothing else, and runs no code at load',
  (tier) => {
    const symbols = (...flags) =>
      execFileSync('nm', ['--demangle', '--defined-only', ...flags, `${folder}/${tier}/native/tier.cc.o`], {
        encoding: 'utf8',
        maxBuffer: 2 ** 26,
      });
    expect(symbols('--extern-only')).toMatch(/^\w+ [DR] lanewise::k\w+Table\n$/);
    expect(symbols()).not.toContain('_GLOBAL__sub_I');
  },
);
