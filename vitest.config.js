import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import tsconfig from './tsconfig.base.json' with { type: 'json' };

const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: join(import.meta.dirname, path),
}));

const build = 'infra/testing/build.ts';
const servers = 'infra/testing/servers.ts';

const libraries = '{packages/!(cli|console|sdk|python|mcp-gateway),services/*}/test';
const commands = '{packages/{cli,console,sdk,python,mcp-gateway}/test,infra,examples,test}';
// The libraries' tests share processes and load their code once. A file that replaces a module or a global is listed here.
const isolated = [
  'packages/outbound/test/outbound.test.ts',
  'packages/protocol/test/sodium.test.ts',
  'packages/runtime/test/scrub.test.ts',
  'services/approval/test/proposals.test.ts',
  'services/policy/test/facts.test.ts',
];

// The gate behind other people's SDKs, protocols and APIs.
const integrations = [
  'packages/{mcp-gateway,python}/test/**/*.test.ts',
  'packages/sdk/test/adapters/*.test.ts',
  'test/{claude,company-api,notifier}/*.test.ts',
  'test/{sdk-kafka.servers,stripe}.test.ts',
];

// vitest runs a project's global setup only when one of that project's files has been selected.
const project = (name, include, globalSetup, { exclude = [], ...more } = {}) => ({
  resolve: { alias },
  test: {
    name,
    include,
    exclude: [
      '**/node_modules/**',
      ...exclude,
      ...(globalSetup.includes(servers) ? [] : ['**/*.servers.test.ts']),
      ...(name === 'browser' ? [] : ['**/*.browser.test.ts']),
      ...(name === 'drills' ? [] : ['**/*.drill.test.ts']),
    ],
    globalSetup,
    env: { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true', AWS_EC2_METADATA_DISABLED: 'true' },
    execArgv: ['--liftoff-only'],
    testTimeout: 60_000,
    hookTimeout: 180_000,
    ...more,
  },
});

/** Files that start gates come first, and the longest of those before the rest, so that short files fill the end. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId, project: { name } }) =>
      4 * /\/(acceptance|adapters|simulation)\//.test(moduleId) +
      2 * name.endsWith('-cli') +
      name.startsWith('servers');
    return (await super.sort(files)).toSorted((a, b) => rank(b) - rank(a));
  }
}

const sequence = { sequencer: LongestFirst };

const quick = {
  test: {
    // Most tests wait on other processes, so even two cores can run three files at once.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    sequence,
    projects: [
      project('embedded-pure', [`${libraries}/**/*.test.ts`], [], { isolate: false, exclude: isolated }),
      project('embedded', isolated, []),
      project('embedded-cli', [`${commands}/**/*.test.ts`], [build], { exclude: integrations }),
      project('servers', [`${libraries}/**/*.servers.test.ts`], [servers]),
      project('servers-cli', [`${commands}/**/*.servers.test.ts`], [build, servers], {
        exclude: integrations,
      }),
    ],
  },
};

/** What `npm test` leaves out, because it needs other programs or takes minutes. `--mode NAME` runs one. */
const apart = [
  project('integrations', integrations, [build, servers], { maxWorkers: 3, sequence }),
  project('browser', [`${commands}/**/*.browser.test.ts`], [build, servers], { maxWorkers: 3 }),
  project('monitoring', ['test/monitoring/*.check.ts'], []),
  project('upgrade', ['test/upgrade/*.check.ts'], ['test/upgrade/release.ts', build, servers], {
    testTimeout: 180_000,
  }),
  // Drills time recoveries, so only two run at once.
  project(
    'drills',
    ['{infra,test,packages/sdk/test}/**/*.drill.test.ts', 'test/simulation/*.test.ts'],
    [build, servers],
    { maxWorkers: 2, sequence },
  ),
  project('install', ['test/install/*.check.ts'], [build], { testTimeout: 600_000, hookTimeout: 600_000 }),
  // One at a time, as each has the same port for its gate.
  project('peers', ['test/peers/*.check.ts'], [build], { maxWorkers: 1, testTimeout: 240_000 }),
  project('backtest', ['test/bench/backtest.bench.ts'], [build], {
    testTimeout: 1_800_000,
    disableConsoleIntercept: true,
  }),
];

export default defineConfig(({ mode }) => apart.find(({ test }) => test.name === mode) ?? quick);
