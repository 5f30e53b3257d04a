import { defineConfig } from 'vitest/config';
import config from '../../vitest.config.js';

// Apart from `npm test`, because it takes minutes and writes gigabytes.
export default defineConfig({
  resolve: config.test.projects[0].resolve,
  test: {
    root: import.meta.dirname,
    include: ['backtest.bench.ts'],
    testTimeout: 1_800_000,
    disableConsoleIntercept: true,
  },
});
