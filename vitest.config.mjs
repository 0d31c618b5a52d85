import { existsSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

/** These are about the binary, its threads or the sources, or start processes that choose their own tier. */
const NATIVE_ONLY = [
  'allocation',
  'docs',
  'encoder',
  'formulas/rules',
  'generating',
  'layers',
  'marked/bundlers',
  'marked/cache',
  'marked/packages',
  'marked/processes',
  'marked/race',
  'marked/site',
  'marked/transform',
  'native',
  'runtime',
  'short-calls',
  'survival',
  'threads',
  'types',
  'verifier',
].map((name) => `test/${name}.test.mjs`);

/** These run once more without generated code. The sweep and the hand-written programs choose their own engines. */
const OF_FORMULAS = ['formulas/*', 'backends/*-formulas', 'converting', 'grouping', 'pinned', 'reducing'].map(
  (name) => `test/${name}.test.mjs`,
);

const project = (name, exclude, env, include = ['test/**/*.test.mjs']) => ({
  test: {
    name,
    include,
    exclude,
    env,
    testTimeout: 120_000,
    setupFiles: name === 'native' ? ['test/support/setup.mjs'] : [],
    // Node loads these itself: the build as users get it, and the oracles without a transform that slows them.
    server: { deps: { external: [/\/dist\//, /\/test\/(sweep|support)\//] } },
  },
});

export default defineConfig({
  test: {
    maxWorkers: '100%',
    globalSetup: 'test/support/report-tiers.mjs',
    projects: [
      project('native', ['test/wasm/**'], { LANEWISE_REQUIRE_NATIVE: '1' }),
      project('interpreted', NATIVE_ONLY, { LANEWISE_REQUIRE_NATIVE: '1', LANEWISE_JIT: '0' }, OF_FORMULAS),
      ...(existsSync('prebuilds/wasm.js')
        ? [
            project('wasm', NATIVE_ONLY, { LANEWISE_TIER: 'wasm' }),
            project('wasm interpreted', NATIVE_ONLY, { LANEWISE_TIER: 'wasm', LANEWISE_JIT: '0' }, OF_FORMULAS),
          ]
        : []),
    ],
  },
});
