import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { replaceFile } from '@secondkey/config/text-files';
import { z } from 'zod';

/** Longer than a service gives its calls in progress. */
export const stopGraceMs = 25_000;

const Started = z.object({
  pid: z.int().min(2),
  birth: z.string(),
  stopWith: z.enum(['SIGTERM', 'SIGINT']),
});
export type StopSignal = z.infer<typeof Started>['stopWith'];

/** `NAME.pid` is for people and scripts. Ids are reused, so `.NAME.started` also says when the process began. */
export function recordProcess(dir: string, name: string, pid: number, stopWith: StopSignal): void {
  const birth = birthOf(pid);
  if (birth) replaceFile(join(dir, `.${name}.started`), JSON.stringify({ pid, birth, stopWith }));
  replaceFile(join(dir, `${name}.pid`), `${pid}\n`);
}

export function forgetProcess(dir: string, name: string): void {
  for (const file of [`${name}.pid`, `.${name}.started`]) rmSync(join(dir, file), { force: true });
}

/** Stops what a killed supervisor left running in `dir`, and no other process that has since got its id. */
export async function stopLeftovers(dir: string, report: (line: string) => void): Promise<void> {
  const names = readdirSync(dir).flatMap((file) => /^\.(.+)\.started$/.exec(file)?.[1] ?? []);
  await Promise.all(
    names.map(async (name) => {
      const { pid, birth, stopWith } = Started.parse(
        JSON.parse(readFileSync(join(dir, `.${name}.started`), 'utf8')),
      );
      const isRunning = () => birthOf(pid) === birth;
      if (isRunning()) {
        report(`Stopping ${name} (process ${pid}), which an earlier run left behind`);
        send(pid, stopWith);
      }
      const deadline = Date.now() + stopGraceMs;
      while (isRunning()) {
        if (Date.now() > deadline) send(pid, 'SIGKILL');
        await setTimeout(50);
      }
      forgetProcess(dir, name);
    }),
  );
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** When a process began, or nothing if it has ended. */
function birthOf(pid: number): string | undefined {
  if (process.platform !== 'linux') {
    const env = { PATH: process.env.PATH, TZ: 'UTC' };
    return (
      spawnSync('ps', ['-o', 'lstart=', '-p', `${pid}`], { env, encoding: 'utf8' }).stdout.trim() || undefined
    );
  }
  try {
    // proc_pid_stat(5): the name, in brackets, is followed by the state (field 3) and the start time (22).
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return fields[0] === 'Z' ? undefined : `${boot} ${fields[19]}`;
  } catch {
    return undefined;
  }
}
