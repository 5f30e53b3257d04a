// `npm run test:peers [FILE...]`: the tests that start other people's programs. It installs those that the chosen
// files need. Arguments go to vitest.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { install, root } from './install.js';
import { run, vitest } from './programs.js';

// They are large, so they stay out of the workspace.
const dir = process.env.SECONDKEY_PEERS ?? join(homedir(), '.cache', 'secondkey', 'peers');
const exec = (program, args, cwd, env) =>
  execFileSync(program, args, { cwd, env: { ...process.env, ...env }, stdio: 'inherit' });

/** Adds to what the folder has. No package's own scripts run, but for those that `rebuilt` names. */
function addPackages(packages, { folder = dir, env, rebuilt = [] } = {}) {
  const stamp = join(folder, 'installed.json');
  const installed = existsSync(stamp) ? JSON.parse(readFileSync(stamp, 'utf8')).dependencies : {};
  if (Object.entries(packages).every(([name, version]) => installed[name] === version)) return;
  const manifest = JSON.stringify({ dependencies: { ...installed, ...packages } });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), manifest);
  exec('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], folder, env);
  for (const name of rebuilt) exec('npm', ['rebuild', name], folder, env);
  writeFileSync(stamp, manifest);
}

const memoryServer = { '@modelcontextprotocol/server-memory': '2026.8.31' };

const codingAgents = () =>
  addPackages({
    '@anthropic-ai/claude-agent-sdk': '0.3.358',
    '@anthropic-ai/claude-code': '2.1.358',
    '@google/gemini-cli': '0.72.0',
    '@openai/codex': '0.177.3',
    ...memoryServer,
  });

/** Installs what a file needs, and may give the variables by which it finds that. Other files need the coding agents. */
const installers = {
  cloudflare: () => addPackages({ miniflare: '4.20260426.0' }),

  github: () => addPackages({ '@octokit/openapi': '24.0.0' }),

  keycloak() {
    // Playwright cannot drive Debian's Firefox.
    addPackages({ 'puppeteer-core': '24.43.1' });
    const version = '26.5.6';
    const home = join(dir, `keycloak-${version}`);
    if (!existsSync(home)) {
      const artifact = `org.keycloak:keycloak-quarkus-dist:${version}:tar.gz`;
      exec('mvn', ['-q', 'dependency:copy', `-Dartifact=${artifact}`, '-DoutputDirectory=.'], dir);
      exec('tar', ['--no-same-owner', '-xzf', `keycloak-quarkus-dist-${version}.tar.gz`], dir);
    }
    return { SECONDKEY_KEYCLOAK: home };
  },

  'mcp-servers'() {
    addPackages(memoryServer);
    const gitServer = 'mcp-server-git==2026.10.19';
    const python = join(dir, gitServer);
    const program = join(python, 'bin/mcp-server-git');
    if (!existsSync(program)) {
      exec('python3', ['-m', 'venv', python]);
      exec(join(python, 'bin/python'), ['-m', 'pip', 'install', '--quiet', gitServer]);
    }
    return { SECONDKEY_GIT_SERVER: program };
  },

  witness() {
    const version = 'v0.9.0';
    const GOBIN = join(dir, `torchwood-${version}`);
    const programs = ['litewitness', 'witnessctl'];
    if (!programs.every((name) => existsSync(join(GOBIN, name))))
      exec(
        'go',
        ['install', ...programs.map((name) => `filippo.io/torchwood/cmd/${name}@${version}`)],
        root,
        { GOBIN },
      );
    return { SECONDKEY_TORCHWOOD: GOBIN };
  },

  // n8n needs Node 24, and its SQLite is compiled for that.
  n8n() {
    const [node24, folder] = [join(dir, 'node-24'), join(dir, 'n8n')];
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    if (!existsSync(join(node24, 'bin/node')))
      exec('micromamba', ['create', '--yes', '--quiet', ...channel, '--prefix', node24, 'nodejs=24']);
    const env = {
      PATH: join(node24, 'bin') + delimiter + process.env.PATH,
      npm_config_nodedir: node24,
      CPATH: join(node24, 'include'),
      npm_config_build_from_source: 'true',
    };
    addPackages({ n8n: '2.41.1' }, { folder, env, rebuilt: ['sqlite3'] });
    return { SECONDKEY_N8N: folder, SECONDKEY_NODE_24: join(node24, 'bin') };
  },
};

install();
const [node, ...script] = vitest;
const args = ['--mode', 'peers', ...process.argv.slice(2)];
const listed = execFileSync(node, [...script, 'list', ...args, '--filesOnly', '--json'], { cwd: root });
const env = { SECONDKEY_PEERS: dir };
for (const { file } of JSON.parse(listed))
  Object.assign(env, (installers[basename(file, '.check.ts')] ?? codingAgents)());

// A network namespace with nothing but loopback, which needs Linux, with unshare and ip.
const offline = ['unshare', '--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
process.exitCode = run([...offline, ...vitest, 'run', ...args], env);
