// What Linux says of a process.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');

export const residentMb = (pid) =>
  Math.round((Number(/VmRSS:\s*(\d+)/.exec(proc(pid, 'status'))?.[1] ?? 0) * 1024) / 1e6);

/** User and system time, with that of the children that have ended. Linux counts hundredths of a second. */
export const cpuMs = (pid) =>
  proc(pid, 'stat')
    .split(' ')
    .slice(13, 17)
    .reduce((sum, ticks) => sum + 10 * Number(ticks), 0);

export const pidsOf = (program) =>
  execFileSync('pgrep', ['-x', program], { encoding: 'utf8' }).trim().split('\n');
