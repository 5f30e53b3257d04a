// `npm run bench scale [-- --share N --seconds N]`: what more copies of the approval service add. Linux only.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { measure, startSecondkey } from './contenders.ts';
import { cpuMs } from './proc.ts';
import { withRig } from './rig.ts';

const { values } = parseArgs({
  options: { share: { type: 'string', default: '0.15' }, seconds: { type: 'string', default: '20' } },
});

await withRig(async (servers, shop) => {
  const rows = {};
  for (const count of [1, 3]) {
    const contender = await startSecondkey('kafka', servers, shop, { replicas: count });
    try {
      await measure(contender, shop, { kind: 'approved', concurrency: 64 * count, count: 2000 * count });
      const pids = contender.copies.map(({ pid }) => pid);
      const cap = fork('test/bench/cap.js', [values.share, ...pids]);
      try {
        for (const kind of ['approved', 'allowed']) {
          const [before, start] = [pids.map(cpuMs), performance.now()];
          const { perSecond } = await measure(contender, shop, {
            kind,
            concurrency: 64 * count,
            seconds: Number(values.seconds),
          });
          const shares = pids.map((pid, index) =>
            ((cpuMs(pid) - before[index]) / (performance.now() - start)).toFixed(3),
          );
          const alone = rows[`${kind}, 1`]?.['actions/s'] ?? perSecond;
          rows[`${kind}, ${count}`] = {
            'actions/s': Number(perSecond.toFixed(1)),
            'times one copy': Number((perSecond / alone).toFixed(2)),
            'share of a core': shares.join(' '),
          };
        }
      } finally {
        cap.disconnect();
        await once(cap, 'exit');
      }
    } finally {
      await contender.stop();
    }
  }
  console.table(rows);
});
