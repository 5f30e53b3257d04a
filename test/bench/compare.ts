// `npm run bench compare [-- --seconds N --rounds N]`: Secondkey and DBOS in turn, on the same servers.
import { parseArgs } from 'node:util';
import { measure, startDbos, startSecondkey, warmUp } from './contenders.ts';
import { median } from './load.js';
import { withRig } from './rig.ts';

const { values } = parseArgs({
  options: { seconds: { type: 'string', default: '6' }, rounds: { type: 'string', default: '5' } },
});
const [seconds, rounds] = [Number(values.seconds), Number(values.rounds)];

const ways = {
  DBOS: startDbos,
  'one process': (servers, shop) => startSecondkey('serve', servers, shop),
  'four on Kafka': (servers, shop) => startSecondkey('kafka', servers, shop),
};

await withRig(async (servers, shop) => {
  const contenders = [];
  try {
    for (const [name, start] of Object.entries(ways))
      contenders.push({ name, ...(await start(servers, shop)) });
    for (const contender of contenders) await warmUp(contender, shop);

    for (const kind of ['approved', 'allowed', 'run by its agent']) {
      const runs = contenders.map(() => ({ rates: [], latencies: [] }));
      // Rounds take turns, so that a slow spell of the machine falls on all alike.
      for (let round = 0; round < rounds; round++) {
        for (const [index, contender] of contenders.entries()) {
          runs[index].rates.push(
            (await measure(contender, shop, { kind, concurrency: 64, seconds })).perSecond,
          );
          runs[index].latencies.push(
            (await measure(contender, shop, { kind, concurrency: 1, seconds: seconds / 3 })).medianMs,
          );
        }
      }
      const medians = runs.map(({ rates, latencies }) => ({ rate: median(rates), ms: median(latencies) }));
      const rows = medians.map(({ rate, ms }, index) => [
        contenders[index].name,
        {
          'actions/s at 64': Math.round(rate),
          'throughput ratio': Number((rate / medians[0].rate).toFixed(2)),
          'median ms at 1': Number(ms.toFixed(1)),
          'latency ratio': Number((ms / medians[0].ms).toFixed(2)),
        },
      ]);
      console.log(`Each action is ${kind}. Medians of ${rounds} rounds, and ratios to DBOS:`);
      console.table(Object.fromEntries(rows));
    }
  } finally {
    for (const contender of contenders) await contender.stop();
  }
});
