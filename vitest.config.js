import { defineConfig } from 'vitest/config';

const build = 'infra/testing/build.ts';
const servers = 'infra/testing/servers.ts';

const libraries = '{packages/!(cli),services/*}/test';
const commands = '{packages/cli/test,infra,examples,test}';

// vitest runs a project's global setup only when one of that project's files has been selected.
const project = (name, include, globalSetup) => ({
  resolve: { tsconfigPaths: true },
  test: {
    name,
    include,
    exclude: ['**/node_modules/**', ...(globalSetup.includes(servers) ? [] : ['**/*.servers.test.ts'])],
    globalSetup,
    testTimeout: 30_000,
    hookTimeout: 60_000,
  },
});

export default defineConfig({
  test: {
    projects: [
      project('embedded', [`${libraries}/**/*.test.ts`], []),
      project('embedded-cli', [`${commands}/**/*.test.ts`], [build]),
      project('servers', [`${libraries}/**/*.servers.test.ts`], [servers]),
      project('servers-cli', [`${commands}/**/*.servers.test.ts`], [build, servers]),
    ],
  },
});
