// `npm run bench:hook`: what a coding agent waits for the hook, before and after one allowed call.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseEnv } from 'node:util';
import { runCli, todaysBundle } from '../support/cli.ts';
import { until } from '../support/until.ts';

const [warmUps, rounds] = [150, 100];
const home = mkdtempSync(join(tmpdir(), 'hook-bench-'));
const env = { HOME: home, CLAUDE_PROJECT_DIR: home };

async function installed(...flags) {
  const { code, stderr } = await runCli(['hook', 'install', '--port', '0', ...flags], env, home);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(readFileSync(join(home, '.claude/settings.json'), 'utf8')).hooks.PreToolUse[0].hooks[0];
}

const { url } = await installed('--http');
const { command } = await installed();
const { SECONDKEY_TOKEN: token } = parseEnv(readFileSync(join(home, '.secondkey/claude.env'), 'utf8'));
const gate = spawn(process.execPath, [todaysBundle, 'watch'], { env, stdio: ['pipe', 'ignore', 'inherit'] });
await until('the gate is up', async () => (await fetch(new URL('/readyz', url))).ok, 60_000);

const byProcess = (line) => async (event) => {
  const child = spawn('/bin/sh', ['-c', line], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  child.stdin.on('error', () => {}).end(event);
  return (await Promise.all([text(child.stdout), once(child, 'close')]))[0];
};
const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
const ways = {
  'bare Node': byProcess(`'${process.execPath}' -e '' || exit 2`),
  command: byProcess(command),
  http: async (body) => (await fetch(url, { method: 'POST', headers, body })).text(),
};

/** Gives the milliseconds for both events of one call. */
async function timeCall(way, expected = 'allow') {
  const call = {
    session_id: way,
    cwd: home,
    tool_use_id: randomUUID(),
    tool_name: 'Bash',
    tool_input: { command: 'ls -la src' },
  };
  const start = performance.now();
  const answer = await ways[way](JSON.stringify({ ...call, hook_event_name: 'PreToolUse' }));
  if (way !== 'bare Node' && !answer.includes(`"${expected}"`)) throw new Error(`${way}: ${answer}`);
  if (expected === 'allow') {
    const later = await ways[way](
      JSON.stringify({
        ...call,
        hook_event_name: 'PostToolUse',
        tool_response: { stdout: 'x'.repeat(2000) },
      }),
    );
    if (later.includes('systemMessage')) throw new Error(`${way}: ${later}`);
  }
  return performance.now() - start;
}

try {
  for (let round = 0; round < warmUps; round++) await timeCall('http');
  const times = { 'bare Node': [], command: [], http: [] };
  for (let round = 0; round < rounds; round++) for (const way in ways) times[way].push(await timeCall(way));
  const at = (way, share) => times[way].toSorted((a, b) => a - b)[Math.floor(rounds * share)];
  for (const way in ways)
    console.log(
      `${way.padEnd(10)} median ${at(way, 0.5).toFixed(1)} ms, 95th percentile ${at(way, 0.95).toFixed(1)} ms`,
    );

  gate.kill('SIGSTOP');
  const frozen = await timeCall('command', 'deny');
  gate.kill('SIGKILL');
  const down = await timeCall('command', 'deny');
  const ratio = at('command', 0.5) / at('bare Node', 0.5);
  console.log(`The command takes ${ratio.toFixed(2)} times two starts of Node.`);
  console.log(
    `It denies in ${down.toFixed(0)} ms with the gate down, and in ${frozen.toFixed(0)} ms with it frozen.`,
  );
  const isMet = ratio <= 2 && at('http', 0.5) < 30 && Math.max(down, frozen) < 2000;
  console.log(isMet ? 'Met.' : 'Missed: the targets are 2 times, 30 ms over HTTP, and 2 s.');
  process.exitCode = isMet ? 0 : 1;
} finally {
  gate.kill('SIGKILL');
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
