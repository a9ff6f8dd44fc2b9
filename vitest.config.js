import { defineConfig } from 'vitest/config';

const resolve = { alias: { '@': import.meta.dirname } };
// Importing anew for each file would take longer than most tests do. This rules out `vi.mock`.
const shared = { isolate: false, restoreMocks: true, unstubEnvs: true };

export default defineConfig({
  test: {
    projects: [
      {
        resolve,
        test: {
          ...shared,
          name: 'unit',
          include: ['{lib,components}/**/*.test.{ts,tsx}'],
          testTimeout: 60_000,
        },
      },
      // Real processes without a browser: API servers, databases, namespaces and the built command.
      {
        resolve,
        test: {
          ...shared,
          name: 'system',
          include: ['e2e/system/**/*.test.ts'],
          testTimeout: 180_000,
          hookTimeout: 180_000,
          // They mostly wait, so even two cores can take three at a time.
          maxWorkers: 3,
          sequence: { groupOrder: 1 },
        },
      },
      // Each install compiles better-sqlite3, so these have a command of their own.
      { resolve, test: { name: 'package', include: ['e2e/package/*.test.ts'], testTimeout: 1_200_000 } },
    ],
  },
});
