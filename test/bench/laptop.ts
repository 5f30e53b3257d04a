// `npm run bench laptop [-- --calls 30000]`: how a developer's own gate grows, what it holds in memory and how quickly it
// starts, beside the second release. Each takes hooked calls over HTTP, one at a time.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, parseEnv } from 'node:util';
import { runCli, todaysBundle } from '../support/cli.ts';
import { until } from '../support/until.ts';
import { build, bundleOf, releases } from '../upgrade/release.ts';
import { cpuMs, residentMb } from './proc.ts';

const { values } = parseArgs({
  options: { calls: { type: 'string', default: '6000' }, alone: { type: 'boolean' } },
});
const calls = Number(values.calls);
/** Growth is counted from here on, when the write-ahead log has reached its size. */
const settled = Math.min(3000, Math.floor(calls / 2));
const [growthMbMax, startRatioMax] = [20, 1.25];

const megabytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce(
    (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0) / 1e6,
    0,
  );

/** Installs the hook in a new home, which makes the gate's database. */
async function install(bundle, home) {
  const env = { HOME: home, PATH: process.env.PATH };
  const { code, stderr } = await runCli(['hook', 'install', '--port', '0', '--http'], env, home, bundle);
  if (code !== 0) throw new Error(stderr);
  const read = (name) => readFileSync(join(home, name), 'utf8');
  const { url } = JSON.parse(read('.claude/settings.json')).hooks.PreToolUse[0].hooks[0];
  const { SECONDKEY_TOKEN: token } = parseEnv(read('.secondkey/claude.env'));
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const send = async (event) =>
    (await fetch(url, { method: 'POST', headers, body: JSON.stringify(event) })).text();
  let child;

  return {
    pid: () => child.pid,
    async start() {
      const startedAt = performance.now();
      child = spawn(process.execPath, [bundle, 'watch'], { env, stdio: ['pipe', 'ignore', 'inherit'] });
      await until('the gate is up', async () => (await fetch(new URL('/readyz', url))).ok, 900_000);
      return { ms: performance.now() - startedAt, cpuMs: cpuMs(child.pid) };
    },
    async stop(signal) {
      if (child?.kill(signal)) await once(child, 'exit');
    },
    async call(count) {
      const call = {
        session_id: `session-${Math.floor(count / 200)}`,
        cwd: home,
        tool_use_id: randomUUID(),
        tool_name: 'Bash',
        tool_input: { command: `cat src/file-${count}.js` },
      };
      const before = await send({ ...call, hook_event_name: 'PreToolUse' });
      const stdout = Array.from({ length: 54 }, () => randomUUID()).join('\n');
      const after = await send({ ...call, hook_event_name: 'PostToolUse', tool_response: { stdout } });
      if (!before.includes('"allow"') || after.includes('systemMessage')) throw new Error(before + after);
    },
  };
}

async function measure(bundle) {
  const home = mkdtempSync(join(tmpdir(), 'laptop-bench-'));
  const gate = await install(bundle, home);
  const restart = (signal) => gate.stop(signal).then(() => gate.start());
  const size = () => megabytesIn(join(home, '.secondkey/gate'));
  try {
    await gate.start();
    const empty = { stopped: await restart('SIGTERM'), killed: await restart('SIGKILL') };
    const [readyMb, cpuBefore, startedAt] = [residentMb(gate.pid()), cpuMs(gate.pid()), performance.now()];
    let [settledMb, mostMb] = [0, 0];
    for (let count = 0; count < calls; count++) {
      if (count === settled) settledMb = size();
      await gate.call(count);
      mostMb = Math.max(mostMb, residentMb(gate.pid()));
    }
    const callMs = (performance.now() - startedAt) / calls;
    const callCpuMs = (cpuMs(gate.pid()) - cpuBefore) / calls;
    const folderMb = size();
    const full = { killed: await restart('SIGKILL'), stopped: await restart('SIGTERM') };
    const growthMb = (1000 * (folderMb - settledMb)) / (calls - settled);
    return { empty, full, readyMb, mostMb, callMs, callCpuMs, folderMb, growthMb };
  } finally {
    await gate.stop('SIGKILL');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

const rows = {
  [`MB more for each 1,000 calls after ${settled}`]: (run) => run.growthMb,
  [`MB on disk after ${calls}`]: (run) => run.folderMb,
  'Resident MB, when ready': (run) => run.readyMb,
  'Resident MB, at most': (run) => run.mostMb,
  'Ms for a call': (run) => run.callMs,
  'Processor ms for a call': (run) => run.callCpuMs,
  'Processor ms to start, empty': (run) => run.empty.stopped.cpuMs,
  'Processor ms to start, full, after kill -9': (run) => run.full.killed.cpuMs,
  'Ms to start, empty': (run) => run.empty.stopped.ms,
  'Ms to start, full': (run) => run.full.stopped.ms,
  'Ms to start, empty, after kill -9': (run) => run.empty.killed.ms,
  'Ms to start, full, after kill -9': (run) => run.full.killed.ms,
};

const runs = { today: await measure(todaysBundle) };
if (!values.alone) {
  build(releases.second);
  runs.f133756 = await measure(bundleOf(releases.second));
}
const across = (read) =>
  Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, Number(read(run).toFixed(1))]));
console.table(Object.fromEntries(Object.entries(rows).map(([label, read]) => [label, across(read)])));

const { growthMb, empty, full } = runs.today;
const isMet =
  growthMb < growthMbMax && Object.keys(full).every((way) => full[way].ms <= startRatioMax * empty[way].ms);
console.log(
  isMet
    ? 'Met.'
    : `Missed: the targets are ${growthMbMax} MB, and ${startRatioMax} times an empty gate's start.`,
);
process.exitCode = isMet ? 0 : 1;
