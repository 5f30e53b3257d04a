// Holds processes to a share of a core, by stopping each while it has had more: `node cap.js SHARE PID...`.
import { readdirSync, readFileSync } from 'node:fs';

const tickMs = 2;
/** What a process may save up, so that one that is often idle is not stopped at all. */
const burstMs = 2;

const [share, ...pids] = process.argv.slice(2).map(Number);
const copies = pids.map((pid) => ({
  pid,
  threads: readdirSync(`/proc/${pid}/task`),
  credit: 0,
  isStopped: false,
}));
const usedMs = ({ pid, threads }) =>
  threads.reduce(
    (sum, id) => sum + Number.parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'latin1')) / 1e6,
    0,
  );

for (const copy of copies) copy.used = usedMs(copy);
let last = performance.now();
setInterval(() => {
  const now = performance.now();
  for (const copy of copies) {
    const used = copy.isStopped ? copy.used : usedMs(copy);
    copy.credit = Math.min(copy.credit + (now - last) * share - (used - copy.used), burstMs);
    copy.used = used;
    if (copy.isStopped !== copy.credit < 0) process.kill(copy.pid, copy.isStopped ? 'SIGCONT' : 'SIGSTOP');
    copy.isStopped = copy.credit < 0;
  }
  last = now;
}, tickMs);

process.on('disconnect', () => {
  for (const { pid } of copies) process.kill(pid, 'SIGCONT');
  process.exit();
});
