import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { fork } from 'node:child_process';
import { TestGate } from './support/index.ts';
import { measure, startSecondkey } from './bench/contenders.ts';
import { cpuMs } from './bench/proc.ts';
import { withRig } from './bench/rig.ts';
const n = Number(process.argv[2]);
const open = TestGate.prototype.open;
TestGate.prototype.open = function (...a) {
  this.env.NODE_OPTIONS = '--require /tmp/team/prof.cjs';
  return open.apply(this, a);
};
await withRig(async (servers, shop) => {
  const c = await startSecondkey('kafka', servers, shop, n);
  const pids = c.copies.map((x) => x.pid);
  const sig = async () => {
    process.kill(pids[0], 'SIGUSR2');
    await setTimeout(700);
  };
  const m = async (load) => {
    const b = pids.map(cpuMs),
      t = Date.now();
    const r = await measure(c, shop, load);
    console.log(
      load.kind,
      load.concurrency,
      r.perSecond.toFixed(1) + '/s',
      pids
        .map(
          (p, i) =>
            ((cpuMs(p) - b[i]) / r.count).toFixed(2) +
            'ms ' +
            ((cpuMs(p) - b[i]) / (Date.now() - t)).toFixed(3),
        )
        .join(' | '),
    );
  };
  try {
    const main = () => parseInt(fs.readFileSync(`/proc/${pids[0]}/task/${pids[0]}/schedstat`, 'utf8')) / 1e6;
    const mm = async (l) => {
      const a = main(),
        b = cpuMs(pids[0]);
      await m(l);
      console.log('  main thread share', ((main() - a) / (cpuMs(pids[0]) - b)).toFixed(2));
    };
    for (let i = 0; i < 3; i++) await mm({ kind: 'approved', concurrency: 100 * n, count: 1500 * n });
    await sig();
    await sig();
    const cap = fork('test/bench/cap.js', ['0.1', ...pids]);
    await sig();
    await mm({ kind: 'approved', concurrency: 64 * n, seconds: 10 });
    await sig();
    cap.disconnect();
    await setTimeout(300);
  } finally {
    await c.stop();
  }
});
