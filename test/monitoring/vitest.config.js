import { defineConfig } from 'vitest/config';

// Apart from `npm test`, because it needs Prometheus's `promtool` on the PATH.
export default defineConfig({
  test: { root: import.meta.dirname, include: ['monitoring.check.ts'], testTimeout: 30_000 },
});
