// `npm run bench compare [-- --seconds N --rounds N --warm N]`: this checkout, the last release and DBOS in turn, on the same servers.
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { build, releases } from '../upgrade/release.ts';
import { measure, startDbos, startSecondkey, warmUp } from './contenders.ts';
import { median } from './load.js';
import { withRig } from './rig.ts';

const { values } = parseArgs({
  options: {
    seconds: { type: 'string', default: '6' },
    rounds: { type: 'string', default: '5' },
    warm: { type: 'string', default: '6000' },
  },
});
const [seconds, rounds, warm] = ['seconds', 'rounds', 'warm'].map((name) => {
  if (Number(values[name]) > 0) return Number(values[name]);
  throw new Error(`--${name} takes a number above 0`);
});

const release = releases.second;
const released = basename(release).slice(0, 7);
const kinds = ['approved', 'allowed', 'run by its agent'];
const ways = { 'one process': 'serve', Kafka: 'kafka' };
const exportedCalls = 128;

const rounded = (value, digits) => Number(value.toFixed(digits));

/** What `audit export` grows by. Measured first, while the whole log is quick to export. */
async function exportedBytesPerCall(contender, shop) {
  async function exportedBytes() {
    const { code, stdout, stderr } = await contender.gate.cli(['audit', 'export']);
    if (code !== 0) throw new Error(`audit export exited with ${code}:\n${stderr}`);
    return Buffer.byteLength(stdout);
  }
  const before = await exportedBytes();
  await measure(contender, shop, { kind: 'allowed', concurrency: 64, count: exportedCalls });
  return ((await exportedBytes()) - before) / exportedCalls;
}

/**
 * Stops the others' processes for the length of the work. Services on Kafka go on idling, since they would
 * lose their partitions.
 */
async function alone(contender, all, work) {
  const pids = all
    .filter((other) => other !== contender && other.gate?.way !== 'kafka')
    .map((other) => other.pid ?? other.gate.process('approval').pid);
  const signal = (name) => pids.forEach((pid) => process.kill(pid, name));
  const resume = () => signal('SIGCONT');
  process.once('exit', resume);
  signal('SIGSTOP');
  try {
    // Its timers have fallen due while it was stopped.
    await setTimeout(100);
    return await work();
  } finally {
    process.off('exit', resume);
    resume();
  }
}

/** Each contender's medians for one kind of action, by its name. */
async function race(contenders, shop, kind) {
  const runs = new Map(contenders.map(({ name }) => [name, { rates: [], latencies: [] }]));
  // They take turns, forth and back, so that a slow spell of the machine falls on all alike.
  for (let round = 0; round < rounds; round++) {
    for (const contender of round % 2 ? contenders.toReversed() : contenders) {
      const { rates, latencies } = runs.get(contender.name);
      await alone(contender, contenders, async () => {
        latencies.push(
          (await measure(contender, shop, { kind, concurrency: 1, seconds: seconds / 3 })).medianMs,
        );
        rates.push((await measure(contender, shop, { kind, concurrency: 64, seconds })).perSecond);
      });
    }
  }
  return Object.fromEntries(
    [...runs].map(([name, { rates, latencies }]) => [
      name,
      {
        perSecond: rounded(median(rates), 1),
        'its range': [Math.min(...rates), Math.max(...rates)].map(Math.round).join(' to '),
        medianMs: rounded(median(latencies), 1),
      },
    ]),
  );
}

const atLeast = (bound) => ({ target: `at least ${bound}`, holds: (ratio) => ratio >= bound });
const atMost = (bound) => ({ target: `at most ${bound}`, holds: (ratio) => ratio <= bound });
const above = (bound) => ({ target: `above ${bound}`, holds: (ratio) => ratio > bound });

function judged(today, other, { target, holds }) {
  return { today, other, ratio: rounded(today / other, 2), target, holds: holds(today / other) };
}

function targets(figures, bytes) {
  const rows = {};
  const besideRelease = (what, way, read, target) =>
    (rows[`${what}, ${way}, beside ${released}`] = judged(read(way), read(`${way}, ${released}`), target));
  for (const [kind, bound] of Object.entries({ allowed: 1.6, approved: 1.3 }))
    for (const way of Object.keys(ways))
      besideRelease(`Calls a second, ${kind}`, way, (name) => figures[kind][name].perSecond, atLeast(bound));
  besideRelease('Median ms, allowed', 'Kafka', (name) => figures.allowed[name].medianMs, atMost(0.7));
  for (const way of Object.keys(ways))
    besideRelease('Exported bytes, allowed', way, (name) => bytes[name], atMost(0.4));
  for (const kind of kinds) {
    for (const way of Object.keys(ways)) {
      const { [way]: today, DBOS } = figures[kind];
      rows[`Calls a second, ${kind}, ${way}, beside DBOS`] = judged(
        today.perSecond,
        DBOS.perSecond,
        above(1),
      );
    }
  }
  return rows;
}

build(release);
await withRig(async (servers, shop) => {
  const contenders = [];
  try {
    contenders.push({ name: 'DBOS', ...(await startDbos(servers, shop)) });
    for (const [name, way] of Object.entries(ways)) {
      contenders.push({
        name: `${name}, ${released}`,
        ...(await startSecondkey(way, servers, shop, { release })),
      });
      contenders.push({ name, ...(await startSecondkey(way, servers, shop)) });
    }

    const bytes = {};
    for (const contender of contenders) {
      if (contender.gate) bytes[contender.name] = Math.round(await exportedBytesPerCall(contender, shop));
      await warmUp(contender, shop, warm, kinds);
    }

    const figures = {};
    for (const kind of kinds) {
      figures[kind] = await race(contenders, shop, kind);
      console.log(`Each action is ${kind}: 64 at once, and one at a time. Medians of ${rounds} rounds:`);
      console.table(figures[kind]);
    }

    const rows = targets(figures, bytes);
    console.table(rows);
    if (Object.values(rows).some(({ holds }) => !holds)) process.exitCode = 1;
  } finally {
    await Promise.all(contenders.map((contender) => contender.stop()));
  }
});
