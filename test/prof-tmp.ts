import { setTimeout } from 'node:timers/promises';
import { services, TestGate } from './support/index.ts';
import { measure, startSecondkey } from './bench/contenders.ts';
import { cpuMs, pidsOf } from './bench/proc.ts';
import { withRig } from './bench/rig.ts';
const [way, kind = 'approved'] = process.argv.slice(2);
const open = TestGate.prototype.open;
TestGate.prototype.open = function (...a) {
  this.env.NODE_OPTIONS = '--require /tmp/team/prof.cjs';
  return open.apply(this, a);
};
await withRig(async (servers, shop) => {
  const c = await startSecondkey(way, servers, shop);
  const own = way === 'kafka' ? services : ['approval'];
  const sig = async () => {
    for (const s of own) process.kill(c.gate.process(s).pid, 'SIGUSR2');
    await setTimeout(700);
  };
  const sum = (v) => v.reduce((a, b) => a + b, 0);
  const read = () => [
    ...own.map((n) => cpuMs(c.gate.process(n).pid)),
    ...['postgres', 'java'].map((n) => sum(pidsOf(n).map(cpuMs))),
    sum(Object.values(process.cpuUsage())) / 1000,
  ];
  const m = async (load) => {
    const b = read();
    const r = await measure(c, shop, load);
    console.log(
      load.kind,
      load.concurrency,
      Math.round(r.perSecond) + '/s',
      r.medianMs.toFixed(1) + 'ms',
      read()
        .map((x, i) => ((x - b[i]) / r.count).toFixed(2))
        .join(' '),
    );
  };
  try {
    await m({ kind, concurrency: 64, count: 3000 });
    for (const k of ['approved', 'allowed']) {
      await m({ kind: k, concurrency: 64, count: 1200 });
      await m({ kind: k, concurrency: 1, count: 150 });
    }
    await sig();
    await m({ kind, concurrency: 64, count: 1200 });
    await sig();
    await sig();
    await m({ kind, concurrency: 1, count: 30 });
    await sig();
  } finally {
    await c.stop();
  }
});
