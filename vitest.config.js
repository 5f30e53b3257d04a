import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import tsconfig from './tsconfig.base.json' with { type: 'json' };

const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: join(import.meta.dirname, path),
}));

const build = 'infra/testing/build.ts';
const servers = 'infra/testing/servers.ts';

const libraries = '{packages/!(cli|console|sdk|python|mcp-gateway),services/*}/test';
const commands = '{packages/{cli,console,sdk,python,mcp-gateway}/test,infra,examples,test}';

const acceptance = 'test/acceptance/**';

// vitest runs a project's global setup only when one of that project's files has been selected.
const project = (name, include, globalSetup, more) => ({
  resolve: { alias },
  test: {
    name,
    include,
    exclude: [
      '**/node_modules/**',
      ...(globalSetup.includes(servers) ? [] : ['**/*.servers.test.ts']),
      ...(name === 'browser' ? [] : ['**/*.browser.test.ts']),
      ...(name === 'drills' ? [] : ['**/*.drill.test.ts']),
      ...(name.endsWith('acceptance') ? [] : [acceptance]),
    ],
    globalSetup,
    env: { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
    testTimeout: 60_000,
    hookTimeout: 90_000,
    ...more,
  },
});

/** For suites that time a recovery: last, and only two at once. */
const undisturbed = { maxWorkers: 2, sequence: { groupOrder: 1 } };

export const drills = project('drills', ['test/**/*.drill.test.ts'], [build, servers], undisturbed);

export default defineConfig({
  test: {
    // Most tests wait on other processes, so even two cores can run three files at once.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    projects: [
      project('embedded', [`${libraries}/**/*.test.ts`], []),
      project('embedded-cli', [`${commands}/**/*.test.ts`], [build]),
      project('browser', [`${commands}/**/*.browser.test.ts`], [build]),
      project('servers', [`${libraries}/**/*.servers.test.ts`], [servers]),
      project('servers-cli', [`${commands}/**/*.servers.test.ts`], [build, servers]),
      project('servers-acceptance', [`${acceptance}/*.servers.test.ts`], [build, servers], undisturbed),
      project('embedded-acceptance', [`${acceptance}/*.test.ts`], [build], undisturbed),
    ],
  },
});
