import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ConfigError, type Env } from '@secondkey/config';

export interface Command {
  argv: readonly [string, ...string[]];
  env: Env;
  cwd?: string;
}

const outputCharsMax = 4000;

/** Runs a command to its end. If it fails, the error carries the last of what it printed. */
export async function run(purpose: string, { argv, env, cwd }: Command, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const [file, ...args] = argv;
  const child = spawn(file, args, { env, cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-outputCharsMax);
    });
  }
  const interrupt = () => child.kill();
  signal.addEventListener('abort', interrupt);
  await once(child, 'close').finally(() => signal.removeEventListener('abort', interrupt));
  signal.throwIfAborted();
  if (child.exitCode !== 0) throw new ConfigError(`Could not ${purpose}.\n${output.trim()}`);
}

/** Waits for every task, so that none is still at work when the first failure is thrown. */
export async function finishAll<T>(tasks: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}
