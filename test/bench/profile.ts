// `npm run bench profile`: where an approved action's time goes. Linux only, with no other Postgres or Java running.
import { peekStatement } from '@secondkey/protocol';
import { services, withPostgres } from '../support/index.ts';
import { entriesOf, measure, startSecondkey, warmUp } from './contenders.ts';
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

/** The mean time from an action's first record to each later one, from the log's last `count` actions. */
async function timeline({ gate }, count) {
  const rows = await withPostgres(gate.databaseUrl, (sql) =>
    sql('SELECT entry FROM audit.entries ORDER BY seq DESC LIMIT $1', [count * entriesOf.approved]),
  );
  const totals = new Map();
  for (const { entry } of rows) {
    const { type, claims, time } = peekStatement(JSON.parse(entry).statement);
    const step = [type, claims.status].join(' ').trim();
    totals.set(step, (totals.get(step) ?? 0) + Date.parse(time));
  }
  const steps = [...totals].sort(([, a], [, b]) => a - b);
  return Object.fromEntries(steps.map(([step, total]) => [step, rounded((total - steps[0][1]) / count)]));
}

await withRig(async (servers, shop) => {
  for (const way of ['serve', 'kafka']) {
    const contender = await startSecondkey(way, servers, shop);
    try {
      await warmUp(contender, shop);
      console.log(`${way === 'serve' ? 'One process' : 'Four on Kafka'}. CPU ms for each action:`);
      console.table({
        'at 64': await cpuByProgram(contender, shop, busy),
        'at 1': await cpuByProgram(contender, shop, alone),
      });
      console.log('At 1, mean ms from the first record to each:');
      console.table(await timeline(contender, alone.count));
    } finally {
      await contender.stop();
    }
  }
});
