// `npm run test:peers`: the tests that start other people's programs. Arguments go to vitest.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { root } from './install.js';

const dependencies = {
  '@anthropic-ai/claude-agent-sdk': '0.3.358',
  '@anthropic-ai/claude-code': '2.1.358',
  '@google/gemini-cli': '0.72.0',
  '@modelcontextprotocol/server-memory': '2026.8.31',
  '@octokit/openapi': '24.0.0',
  '@openai/codex': '0.177.3',
  miniflare: '4.20260426.0',
  // Playwright cannot drive Debian's Firefox.
  'puppeteer-core': '24.43.1',
};

// They are large, so they stay out of the workspace.
const dir = process.env.SECONDKEY_PEERS ?? join(homedir(), '.cache', 'secondkey', 'peers');
const run = (program, args, cwd, env) =>
  execFileSync(program, args, { cwd, env: { ...process.env, ...env }, stdio: 'inherit' });

/** No package's own scripts run, but for those that `rebuilt` names. */
function installIn(folder, packages, { env, rebuilt = [] } = {}) {
  const stamp = join(folder, 'installed.json');
  const manifest = JSON.stringify({ dependencies: packages });
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === manifest) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), manifest);
  run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], folder, env);
  for (const name of rebuilt) run('npm', ['rebuild', name], folder, env);
  writeFileSync(stamp, manifest);
}
installIn(dir, dependencies);

// n8n needs Node 24, and its SQLite is compiled for that.
const [node24, n8n] = [join(dir, 'node-24'), join(dir, 'n8n')];
if (!existsSync(join(node24, 'bin/node')))
  run('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--override-channels',
    '--channel',
    'conda-forge',
    '--prefix',
    node24,
    'nodejs=24',
  ]);
installIn(
  n8n,
  { n8n: '2.41.1' },
  {
    env: {
      PATH: join(node24, 'bin') + delimiter + process.env.PATH,
      npm_config_nodedir: node24,
      CPATH: join(node24, 'include'),
      npm_config_build_from_source: 'true',
    },
    rebuilt: ['sqlite3'],
  },
);

const gitServer = 'mcp-server-git==2026.10.19';
const python = join(dir, gitServer);
if (!existsSync(join(python, 'bin/mcp-server-git'))) {
  run('python3', ['-m', 'venv', python]);
  run(join(python, 'bin/python'), ['-m', 'pip', 'install', '--quiet', gitServer]);
}

const keycloak = '26.5.6';
if (!existsSync(join(dir, `keycloak-${keycloak}`))) {
  const artifact = `org.keycloak:keycloak-quarkus-dist:${keycloak}:tar.gz`;
  run('mvn', ['-q', 'dependency:copy', `-Dartifact=${artifact}`, '-DoutputDirectory=.'], dir);
  run('tar', ['--no-same-owner', '-xzf', `keycloak-quarkus-dist-${keycloak}.tar.gz`], dir);
}

// A network namespace with nothing but loopback.
const offline = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const vitest = [
  process.execPath,
  'node_modules/vitest/vitest.mjs',
  'run',
  '--config',
  'test/peers/vitest.config.js',
];
const { status, error } = spawnSync('unshare', [...offline, ...vitest, ...process.argv.slice(2)], {
  cwd: root,
  env: {
    ...process.env,
    SECONDKEY_PEERS: dir,
    SECONDKEY_GIT_SERVER: join(python, 'bin/mcp-server-git'),
    SECONDKEY_N8N: n8n,
    SECONDKEY_NODE_24: join(node24, 'bin'),
    SECONDKEY_KEYCLOAK: join(dir, `keycloak-${keycloak}`),
  },
  stdio: 'inherit',
});
if (error) console.error(`These tests need Linux, with unshare and ip: ${error.message}`);
process.exitCode = status ?? 1;
