import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.mjs'],
    globalSetup: 'test/support/report-tiers.mjs',
    testTimeout: 120_000,
    // Node loads these itself: the build as users get it, and the oracles without a transform that slows them.
    server: { deps: { external: [/\/dist\//, /\/test\/(sweep|support)\//] } },
  },
});
