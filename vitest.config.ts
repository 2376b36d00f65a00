import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 120_000, hookTimeout: 300_000, setupFiles: ['tests/support/setup.ts'] };
const neverTests = ['**/node_modules/**', 'tests/fixtures/**'];

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...shared,
          name: 'quick',
          isolate: false,
          include: ['tests/**/*.test.ts'],
          exclude: [...neverTests, 'tests/full/**', 'tests/clients/**'],
        },
      },
      { test: { ...shared, name: 'full', include: ['tests/full/**/*.test.ts'], exclude: neverTests } },
      { test: { ...shared, name: 'hosts', include: ['tests/clients/**/*.test.ts'], exclude: neverTests } },
    ],
  },
});
