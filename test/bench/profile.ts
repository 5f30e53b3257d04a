// `npm run bench profile`: where an approved action's time goes. Linux only, with no other Postgres or Java running.
import { logSize, services } from '../support/index.ts';
import { measure, startSecondkey, warmUp } from './contenders.ts';
import { cpuMs, pidsOf } from './proc.ts';
import { withRig } from './rig.ts';

const alone = { kind: 'approved', concurrency: 1, count: 500 };
const busy = { kind: 'approved', concurrency: 64, count: 4000 };

const sum = (values) => values.reduce((total, value) => total + value, 0);
const rounded = (value) => Number(value.toFixed(1));

/** Milliseconds of processor time for each action, by program. */
async function cpuByProgram(contender, shop, load) {
  const own = contender.gate.way === 'kafka' ? services : ['approval'];
  const read = () => [
    ...own.map((name) => [own.length > 1 ? name : 'secondkey', cpuMs(contender.gate.process(name).pid)]),
    ...['postgres', 'java'].map((name) => [name, sum(pidsOf(name).map(cpuMs))]),
    ['driver and shop', sum(Object.values(process.cpuUsage())) / 1000],
  ];
  const before = read();
  await measure(contender, shop, load);
  return Object.fromEntries(
    read().map(([name, ms], index) => [name, rounded((ms - before[index][1]) / load.count)]),
  );
}

/** The mean time from an action's first record to each later one, in the log's entries since `from`. */
async function timeline({ gate }, from) {
  const times = new Map();
  for (const { statement } of await gate.log(from)) {
    const step = [statement.type, statement.claims.status].join(' ').trim();
    if (!times.has(statement.subject)) times.set(statement.subject, new Map());
    times.get(statement.subject).set(step, Date.parse(statement.time));
  }
  const delays = new Map();
  for (const steps of times.values()) {
    const first = Math.min(...steps.values());
    for (const [step, time] of steps) delays.set(step, [...(delays.get(step) ?? []), time - first]);
  }
  const means = [...delays].map(([step, all]) => [step, rounded(sum(all) / all.length)]);
  return Object.fromEntries(means.toSorted(([, one], [, other]) => one - other));
}

await withRig(async (servers, shop) => {
  for (const way of ['serve', 'kafka']) {
    const contender = await startSecondkey(way, servers, shop);
    try {
      await warmUp(contender, shop);
      console.log(`${way === 'serve' ? 'One process' : 'Four on Kafka'}. CPU ms for each action:`);
      const atOnce = await cpuByProgram(contender, shop, busy);
      const from = await logSize(contender.gate.root);
      console.table({ 'at 64': atOnce, 'at 1': await cpuByProgram(contender, shop, alone) });
      console.log('At 1, mean ms from the first record to each:');
      console.table(await timeline(contender, from));
    } finally {
      await contender.stop();
    }
  }
});
