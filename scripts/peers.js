// `npm run test:peers`: the tests that start other people's programs. Arguments go to vitest.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { root } from './install.js';

const dependencies = {
  '@anthropic-ai/claude-agent-sdk': '0.3.358',
  '@anthropic-ai/claude-code': '2.1.358',
  '@google/gemini-cli': '0.72.0',
  '@modelcontextprotocol/server-memory': '2026.8.31',
  '@octokit/openapi': '24.0.0',
  '@openai/codex': '0.177.3',
  // Playwright cannot drive Debian's Firefox.
  'puppeteer-core': '24.43.1',
};

// They are large, so they stay out of the workspace.
const dir = process.env.SECONDKEY_PEERS ?? join(homedir(), '.cache', 'secondkey', 'peers');
const stamp = join(dir, 'installed.json');
const manifest = JSON.stringify({ dependencies });
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== manifest) {
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, 'package.json'), manifest);
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], {
    cwd: dir,
    stdio: 'inherit',
  });
  writeFileSync(stamp, manifest);
}

const gitServer = 'mcp-server-git==2026.10.19';
const python = join(dir, gitServer);
if (!existsSync(join(python, 'bin/mcp-server-git'))) {
  execFileSync('python3', ['-m', 'venv', python]);
  execFileSync(join(python, 'bin/python'), ['-m', 'pip', 'install', '--quiet', gitServer], {
    stdio: 'inherit',
  });
}

const keycloak = '26.5.6';
if (!existsSync(join(dir, `keycloak-${keycloak}`))) {
  const artifact = `org.keycloak:keycloak-quarkus-dist:${keycloak}:tar.gz`;
  execFileSync('mvn', ['-q', 'dependency:copy', `-Dartifact=${artifact}`, '-DoutputDirectory=.'], {
    cwd: dir,
    stdio: 'inherit',
  });
  execFileSync('tar', ['--no-same-owner', '-xzf', `keycloak-quarkus-dist-${keycloak}.tar.gz`], { cwd: dir });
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
    SECONDKEY_KEYCLOAK: join(dir, `keycloak-${keycloak}`),
  },
  stdio: 'inherit',
});
if (error) console.error(`These tests need Linux, with unshare and ip: ${error.message}`);
process.exitCode = status ?? 1;
