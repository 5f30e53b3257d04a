// `npm run bench hook [-- OTHER/dist/secondkey.js]`: what a coding agent waits for the hook, before and after one allowed
// call in a workspace of 100,000 files. Another build, such as a release, takes turns with this one.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseEnv } from 'node:util';
import { runCli, todaysBundle } from '../support/cli.ts';
import { until } from '../support/until.ts';

const [warmUps, rounds] = [100, Number(process.env.ROUNDS ?? 60)];
const root = mkdtempSync(join(tmpdir(), 'hook-bench-'));
const workspace = join(root, 'app');
const gates = [];

/** A fifth of the files are the project's own, in folders of 20. Git ignores the rest, and `.env`. */
function makeWorkspace() {
  for (let count = 0; count < 5000; count++) {
    const folder = join(
      workspace,
      count < 1000 ? 'src' : 'node_modules',
      `p${Math.floor(count / 25)}`,
      `d${count}`,
    );
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < 20; file++) writeFileSync(join(folder, `f${file}.js`), '');
  }
  writeFileSync(join(workspace, '.env'), '');
  writeFileSync(join(workspace, '.gitignore'), '.env\nnode_modules/\n/dist\n*.log\n');
  execFileSync('sh', ['-c', 'git init -q && git add -A'], { cwd: workspace });
}

const calls = {
  'cat src/p1/d25/f1.js': 'An ordinary command',
  'grep -rn KEY src/p1': 'A search of 500 files',
  'git grep KEY': 'A search of what git tracks',
  'rg KEY': 'A search of the 20,000 that are not ignored',
  'grep -rn KEY src node_modules': 'A search of all 100,000',
};

const byProcess = (line, env) => async (event) => {
  const child = spawn('/bin/sh', ['-c', line], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  child.stdin.on('error', () => {}).end(event);
  return (await Promise.all([text(child.stdout), once(child, 'close')]))[0];
};

/** Starts a gate of its own, and gives the two ways to it. */
async function waysOf(bundle, name) {
  const home = mkdtempSync(join(root, 'home-'));
  const env = { HOME: home, PATH: process.env.PATH, CLAUDE_PROJECT_DIR: workspace };
  async function installed(...flags) {
    const { code, stderr } = await runCli(['hook', 'install', '--port', '0', ...flags], env, home, bundle);
    if (code !== 0) throw new Error(stderr);
    return JSON.parse(readFileSync(join(home, '.claude/settings.json'), 'utf8')).hooks.PreToolUse[0].hooks[0];
  }
  const { url } = await installed('--http');
  const { command } = await installed();
  const { SECONDKEY_TOKEN: token } = parseEnv(readFileSync(join(home, '.secondkey/claude.env'), 'utf8'));
  gates.push(spawn(process.execPath, [bundle, 'watch'], { env, stdio: ['pipe', 'ignore', 'inherit'] }));
  await until('the gate is up', async () => (await fetch(new URL('/readyz', url))).ok, 60_000);
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  return {
    [`command${name}`]: byProcess(command, env),
    [`http${name}`]: async (body) => (await fetch(url, { method: 'POST', headers, body })).text(),
  };
}

const ways = { 'bare Node': byProcess(`'${process.execPath}' -e '' || exit 2`, {}) };
const [ordinary] = Object.keys(calls);

/** Gives the milliseconds for both events of one call. */
async function timeCall(way, command = ordinary, expected = 'allow') {
  const call = {
    session_id: way,
    cwd: workspace,
    tool_use_id: randomUUID(),
    tool_name: 'Bash',
    tool_input: { command },
  };
  const start = performance.now();
  const answer = await ways[way](JSON.stringify({ ...call, hook_event_name: 'PreToolUse' }));
  if (way !== 'bare Node' && !answer.includes(`"${expected}"`)) throw new Error(`${way}: ${answer}`);
  if (expected === 'allow') {
    const after = { ...call, hook_event_name: 'PostToolUse', tool_response: { stdout: 'x'.repeat(2000) } };
    const later = await ways[way](JSON.stringify(after));
    if (later.includes('systemMessage')) throw new Error(`${way}: ${later}`);
  }
  return performance.now() - start;
}

/** Prints the times of each way, and gives their medians. */
async function measure(command) {
  const times = Object.fromEntries(Object.keys(ways).map((way) => [way, []]));
  for (let round = 0; round <= rounds; round++)
    for (const way in ways) times[way].push(await timeCall(way, command));
  console.log(`${calls[command]}: ${command}`);
  const medians = {};
  for (const [way, [first, ...rest]] of Object.entries(times)) {
    const at = (share) => rest.toSorted((a, b) => a - b)[Math.floor(rounds * share)];
    medians[way] = at(0.5);
    console.log(
      `  ${way.padEnd(15)} median ${at(0.5).toFixed(1)} ms, 95th percentile ${at(0.95).toFixed(1)} ms, first ${first.toFixed(0)} ms`,
    );
  }
  return medians;
}

try {
  makeWorkspace();
  Object.assign(ways, await waysOf(todaysBundle, ''));
  if (process.argv[2]) Object.assign(ways, await waysOf(resolve(process.argv[2]), ', other'));
  for (const way of Object.keys(ways).filter((each) => each.startsWith('http')))
    for (let round = 0; round < warmUps; round++) await timeCall(way);
  const medians = await measure(ordinary);
  for (const command of Object.keys(calls).slice(1)) await measure(command);

  gates[0].kill('SIGSTOP');
  const frozen = await timeCall('command', ordinary, 'deny');
  gates[0].kill('SIGKILL');
  const down = await timeCall('command', ordinary, 'deny');
  const ratio = medians.command / medians['bare Node'];
  console.log(`An ordinary command takes ${ratio.toFixed(2)} times two starts of Node.`);
  console.log(
    `It denies in ${down.toFixed(0)} ms with the gate down, and in ${frozen.toFixed(0)} ms with it frozen.`,
  );
  const isMet = ratio <= 2 && medians.http < 30 && Math.max(down, frozen) < 2000;
  console.log(isMet ? 'Met.' : 'Missed: the targets are 2 times, 30 ms over HTTP, and 2 s.');
  process.exitCode = isMet ? 0 : 1;
} finally {
  for (const gate of gates) gate.kill('SIGKILL');
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
