import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { policyText, rule } from '../backtest/policy.ts';
import { syntheticLog } from '../backtest/synthetic.ts';

const actions = 100_000;
const bundle = join(import.meta.dirname, '../../dist/secondkey.js');
const dir = mkdtempSync(join(tmpdir(), 'secondkey-bench-'));
afterAll(() => rmSync(dir, { recursive: true }));

/** Far less than the log, so the run fails if memory follows the log's size. */
const heapMiBMax = 160;
const printUsage = "process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))";

function backtest(name, log, policy) {
  writeFileSync(join(dir, 'candidate.yaml'), policy);
  const node = [`--max-old-space-size=${heapMiBMax}`, '--import', `data:text/javascript,${printUsage}`];
  const args = [...node, bundle, 'policy', 'backtest', 'candidate.yaml', '--log', log, '--json'];
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: dir, encoding: 'utf8' });
  const seconds = (performance.now() - began) / 1000;
  expect(status, stderr).toBe(0);

  const report = JSON.parse(stdout);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split('\n').at(-1));
  const figures = [
    `${report.actions} actions`,
    `${Math.round(statSync(join(dir, log)).size / 2 ** 20)} MiB of log`,
    `${seconds.toFixed(1)} s`,
    `${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU`,
    `${Math.round(maxRSS / 1024)} MiB resident at most`,
    `load ${loadavg()[0].toFixed(1)}`,
  ];
  console.log(`${name}: ${figures.join(', ')}`);
  return { report, seconds, maxRSS, stderr };
}

it('backtests 100,000 actions in under a minute, in flat memory', () => {
  const [whole, part] = ['whole.jsonl', 'part.jsonl'].map((name) => openSync(join(dir, name), 'w'));
  let entries = 0;
  for (const line of syntheticLog(actions)) {
    const text = `${JSON.stringify(line)}\n`;
    writeSync(whole, text);
    if (entries++ < actions * 2) writeSync(part, text);
  }
  for (const file of [whole, part]) closeSync(file);
  console.log(`${entries} entries`);

  const start = backtest('The start of the log', 'part.jsonl', policyText());
  const unchanged = backtest('Unchanged', 'whole.jsonl', policyText());
  const milder = policyText((policy) => (rule(policy, 'small').when = 'args.amount <= 50'));
  const changed = backtest('Changed', 'whole.jsonl', milder);

  expect(unchanged.report).toMatchObject({ replayed: actions, changed: 0, outOfOrder: 0 });
  expect(unchanged.stderr).toMatch(/^Replaying {2}\d+% {2}[\d,]+ entries$/m);
  expect(changed.report.overruled.rejected).toBeGreaterThan(0);
  for (const { seconds, maxRSS } of [unchanged, changed]) {
    expect(seconds).toBeLessThan(60);
    expect(maxRSS).toBeLessThan(start.maxRSS * 1.25);
  }
});
