import { defineConfig } from 'vitest/config';

// Apart from `npm test`, because it downloads every dependency several times.
export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ['install.check.ts'],
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
