import { existsSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

/** These are about the binary, its threads or the sources, or start processes that choose their own tier. */
const NATIVE_ONLY = ['docs', 'layers', 'native', 'runtime', 'survival', 'threads', 'types'].map(
  (name) => `test/${name}.test.mjs`,
);

const project = (name, exclude, env) => ({
  test: {
    name,
    include: ['test/**/*.test.mjs'],
    exclude,
    env,
    testTimeout: 120_000,
    // Node loads these itself: the build as users get it, and the oracles without a transform that slows them.
    server: { deps: { external: [/\/dist\//, /\/test\/(sweep|support)\//] } },
  },
});

export default defineConfig({
  test: {
    globalSetup: 'test/support/report-tiers.mjs',
    projects: [
      project('native', ['test/wasm/**'], { LANEWISE_REQUIRE_NATIVE: '1' }),
      ...(existsSync('prebuilds/wasm.js') ? [project('wasm', NATIVE_ONLY, { LANEWISE_TIER: 'wasm' })] : []),
    ],
  },
});
