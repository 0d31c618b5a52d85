// What only the compiler's output shows.

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import lanewise from 'lanewise';
import { expect, test } from 'vitest';
import { node, ROOT } from './support/expect.mjs';

const run = (command, args, input) =>
  spawnSync(command, args, { cwd: ROOT, input, encoding: 'utf8', maxBuffer: 2 ** 26 });
const textOf = (path) => readFileSync(ROOT + path, 'utf8');

test.each(lanewise.runtime().tiers)('every operation of the instruction set is right on %s', (tier) => {
  expect(run(`build/test/native/isa-${tier}`)).toMatchObject({ status: 0, stdout: 'isa: 0 failures\n' });
});

test('the elementary functions are within their bound, and equally so on every tier', () => {
  const [first, ...others] = lanewise
    .runtime()
    .tiers.map((tier) => run(`build/test/native/accuracy-${tier}`, ['65536']));
  expect([first.status, first.stdout.match(/ [0-3]\.\d\d/g).length]).toEqual([0, 44]);
  expect(others.map(({ stdout }) => stdout)).toEqual(others.map(() => first.stdout));
});

test("the instruction set's test has every operation of the contract", () => {
  const operations = Array.from(
    textOf('native/isa/isa.h').matchAll(/^(?:LANEWISE_INLINE )?[\w<>]+ (\w+)\(/gm),
    ([, name]) => name,
  );
  const tested = textOf('test/native/isa.cc');
  expect(operations.length).toBeGreaterThan(40);
  expect(operations.filter((name) => !new RegExp(`\\b${name}[<(]`).test(tested))).toEqual([]);
});

// The linker keeps any one copy of a weak symbol. One from a vector tier would crash an older CPU.
const objects = readdirSync(`${ROOT}build/CMakeFiles`, { recursive: true }).filter((path) => /^tier_.*\.o$/.test(path));

test.runIf(process.platform === 'linux').each(objects)(
  '%s shares only tables of its tier, and runs no code at load',
  (path) => {
    const symbols = (...flags) =>
      run('nm', ['--demangle', '--defined-only', ...flags, `build/CMakeFiles/${path}`]).stdout;
    const [, tier] = path.match(/^tier_(\w+)/);
    expect(symbols('--extern-only')).toMatch(new RegExp(`^(\\w+ [DR] lanewise::${tier}::k\\w+\\n)+$`));
    expect(symbols()).not.toContain('_GLOBAL__sub_I');
  },
);

test.each([
  ['Source', 'kInput.or_scalar()', true],
  ['Array', 'kInput.or_scalar()', false],
  ['Sink', 'kInput', false],
  ['Array', 'kWholeInput', false],
  ['bool', 'kSize', false],
])('a parameter of type %s, described as %s, compiles: %s', (type, spec, fits) => {
  const source = `#include "contract/describe.h"
    using namespace lanewise;
    static void kernel(Items, size_t, ${type}) {}
    constexpr Kernel kKernel = describe<kernel>("kernel", kWidth, ${spec});`;
  const { status, stderr } = run(
    'c++',
    ['-std=c++20', '-fsyntax-only', '-Inative', '-DLANEWISE_ISA="isa/scalar.h"', '-xc++', '-'],
    source,
  );
  expect([status === 0, stderr.includes('does not fit')]).toEqual([fits, !fits]);
});

test('the enums in TypeScript are those of C++', () => {
  expect(node(['scripts/generate-enums.mjs', '--check'])).toMatchObject({ status: 0, stderr: '' });
});
