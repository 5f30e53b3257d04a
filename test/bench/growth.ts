// `npm run bench growth [-- --minutes N --pending N --entries N --actions N --filters-only]`: four services on Kafka, as their data grows. Linux only.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { logSize, services, until, withPostgres } from '../support/index.ts';
import { measure, startSecondkey, warmUp } from './contenders.ts';
import { timeFilters } from './history.ts';
import { median } from './load.js';
import { cpuMs, residentMb } from './proc.ts';
import { withRig } from './rig.ts';

const { values } = parseArgs({
  options: {
    minutes: { type: 'string', default: '10' },
    pending: { type: 'string', default: '100000' },
    entries: { type: 'string', default: '1000000' },
    actions: { type: 'string', default: '1000000' },
    'filters-only': { type: 'boolean' },
  },
});
const [minutes, pending, entriesMin] = [values.minutes, values.pending, values.entries].map(Number);
const waiters = 5000;
const busy = { kind: 'approved', concurrency: 64 };

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function medianMs(times, work) {
  const all = [];
  for (let n = 0; n < times; n++) all.push(await timed(work));
  return median(all).toFixed(1);
}

await withRig(async (servers, shop) => {
  await timeFilters(servers, Number(values.actions));
  if (values['filters-only']) return;

  const contender = await startSecondkey('kafka', servers, shop);
  const { gate, team, send } = contender;
  const sql = (text, params?) => withPostgres(gate.databaseUrl, (run) => run(text, params));
  const eachService = (read) => services.map((service) => read(gate.process(service).pid));

  /** Gives the command's time, and its peak memory in each half of that. */
  async function runCli(args, outputFile) {
    const stdio = ['ignore', openSync(outputFile, 'w'), 'ignore'];
    const child = spawn(process.execPath, ['dist/secondkey.js', ...args], { env: gate.env, stdio });
    const samples = [];
    const sampler = setInterval(() => samples.push(residentMb(child.pid)), 500);
    const ms = await timed(() => once(child, 'exit').finally(() => clearInterval(sampler)));
    if (child.exitCode !== 0) throw new Error(`${args.join(' ')} exited with ${child.exitCode}`);
    return {
      ms,
      halves: [samples.splice(0, samples.length / 2), samples].map((half) => Math.max(0, ...half)),
    };
  }

  async function probe(when) {
    const rates = [];
    for (let n = 0; n < 3; n++)
      rates.push((await measure(contender, shop, { ...busy, seconds: 7 })).perSecond);
    const perSecond = median(rates);
    const inbox = await medianMs(21, () => send(team.support, 'GET', '/v1/actions?awaiting=me'));
    const anchor = await medianMs(3, () => gate.anchor());
    const [{ id }] = (await send(team.support, 'GET', '/v1/actions?status=executed&limit=1')).items;
    const proof = await medianMs(5, () => send(team.admin, 'GET', `/v1/actions/${id}/proof`));
    console.log(
      `${when}, ${await logSize(gate.root)} entries: ${Math.round(perSecond)} actions/s, inbox ${inbox} ms, anchor ${anchor} ms, proof ${proof} ms`,
    );
  }

  /** Postgres reports a session's counts up to 10 s late. */
  async function transactionsPerSecond(seconds) {
    const count = async () =>
      Number(
        (await sql('SELECT xact_commit AS n FROM pg_stat_database WHERE datname = current_database()'))[0].n,
      );
    await setTimeout(11_000);
    const [before, spent] = [await count(), eachService(cpuMs)];
    await setTimeout(seconds * 1000);
    const used = eachService(cpuMs).map((now, index) => ((now - spent[index]) / seconds / 10).toFixed(1));
    return `${(((await count()) - before) / seconds).toFixed(0)} transactions/s, CPU ${used.join(', ')} % of a core`;
  }

  try {
    console.log(`Figures by service are for ${services.join(', ')}.`);
    await warmUp(contender, shop);
    await probe('Empty');

    const start = Date.now();
    let peaks = eachService(() => 0);
    const sampler = setInterval(
      () => (peaks = eachService(residentMb).map((mb, index) => Math.max(mb, peaks[index]))),
      1000,
    );
    const reporter = setInterval(() => {
      console.log(
        `Minute ${Math.round((Date.now() - start) / 60_000)} of load: at most ${peaks.join(', ')} MB`,
      );
      peaks = peaks.map(() => 0);
    }, 60_000);
    await measure(contender, shop, { kind: 'pending', concurrency: 128, count: pending });
    while (Date.now() - start < minutes * 60_000 || (await logSize(gate.root)) < entriesMin) {
      await measure(contender, shop, { kind: 'allowed', concurrency: 128, seconds: 10 });
    }
    clearInterval(sampler);
    clearInterval(reporter);
    await probe(`${pending} pending`);

    console.log(`Idle: ${await transactionsPerSecond(10)}`);
    const ids = await sql("SELECT id FROM approval.actions WHERE status = 'pending' LIMIT $1", [waiters]);
    const waiting = [];
    for (const { id } of ids) {
      waiting.push(send(team.agent, 'GET', `/v1/actions/${id}?wait=30`));
      if (waiting.length % 250 === 0) await setTimeout(100);
    }
    console.log(`${ids.length} agents waiting: ${await transactionsPerSecond(10)}`);
    await Promise.all(waiting);

    // No policy can give deadlines that are equal, so they are rewritten.
    const due = new Date();
    await gate.asOwner(['approval'], (run) =>
      run(
        `UPDATE approval.actions SET due = $1, deadline = $1, doc = regexp_replace(doc, '"expiresAt":"[^"]*"', $2) WHERE status = 'pending'`,
        [due.getTime(), `"expiresAt":"${due.toISOString()}"`],
      ),
    );
    const isSwept = async () =>
      (await setTimeout(500, await sql('SELECT 1 FROM approval.actions WHERE due IS NOT NULL LIMIT 1')))
        .length === 0;
    console.log(
      `${pending} deadlines at once: handled in ${((await timed(() => until('all have expired', isSwept, 300_000))) / 1000).toFixed(0)} s`,
    );

    await gate.topics.drained();
    await gate.anchor();
    const [exported, reported] = ['export.jsonl', 'report.json'].map((name) => join(gate.dir, name));
    await runCli(['audit', 'export'], exported);
    await gate.stop();
    const { ms, halves } = await runCli(['audit', 'verify', exported, '--json'], reported);
    const { entries } = JSON.parse(readFileSync(reported, 'utf8'));
    const rate = entries / (ms / 1000);
    console.log(
      `audit verify: ${entries} entries at ${Math.round(rate)}/s, at most ${halves.join(' and then ')} MB`,
    );
    for (const library of ['node', 'sodium']) {
      const bare = Number(execFileSync(process.execPath, ['test/bench/signatures.js', library]));
      console.log(`  ${Math.round((100 * rate) / bare)}% of ${bare} bare signatures/s with ${library}`);
    }
  } finally {
    await contender.stop();
  }
});
