import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, createReadStream, mkdirSync, openSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { backoffMs, pause } from '@secondkey/async';
import { ConfigError } from '@secondkey/config';
import { lockFolder } from '@secondkey/runtime';
import { forgetProcess, recordProcess, type StopSignal, stopGraceMs, stopLeftovers } from './pid-files.ts';
import { requireFree } from './ports.ts';
import type { Command } from './run.ts';

export interface Program extends Command {
  name: string;
  ports: readonly number[];
  /** May reject while the program is starting. */
  isReady(): Promise<boolean>;
  stopWith?: StopSignal;
}

export type Report = (line: string) => void;

export interface Supervisor {
  dir: string;
  /** Starts programs side by side, and resolves once all are ready. From then on they are kept running. */
  start(programs: readonly Program[], signal: AbortSignal): Promise<void>;
  /** Stops what was started last first. */
  stop(): Promise<void>;
}

const readyTimeoutMs = 180_000;
const restartFirstMs = 100;
const restartMaxMs = 5000;
/** A process that lived this long was not failing to start, so its successor need not wait. */
const steadyMs = 5000;
const logTailBytes = 2000;

/** Takes charge of `folder`, which gets a pid file and a log for each program. */
export async function supervise(folder: string, report: Report): Promise<Supervisor> {
  const dir = resolve(folder);
  mkdirSync(join(dir, 'logs'), { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(dir);
  await stopLeftovers(dir, report);

  const tiers: Supervised[][] = [];
  const abandon = () => tiers.flat().forEach((each) => each.askToStop());
  process.on('exit', abandon);
  let stopped: Promise<void> | undefined;

  return {
    dir,
    async start(programs, signal) {
      for (const { name, ports } of programs) for (const port of ports) await requireFree(port, name);
      signal.throwIfAborted();
      const tier = programs.map((program) => new Supervised(program, dir, report));
      tiers.push(tier);
      await Promise.all(tier.map((each) => each.ready(signal)));
    },
    stop: () =>
      (stopped ??= (async () => {
        for (const tier of tiers.toReversed()) await Promise.all(tier.map((each) => each.stop()));
        process.off('exit', abandon);
        unlock();
      })()),
  };
}

/** One program, through all of its processes. */
class Supervised {
  readonly #program: Program;
  readonly #dir: string;
  readonly #log: string;
  readonly #stopping = new AbortController();
  readonly #finished: Promise<void>;
  #child: ChildProcess | undefined;
  #logStart = 0;
  #wasReady = false;
  #failure: string | undefined;

  constructor(program: Program, dir: string, report: Report) {
    this.#program = program;
    this.#dir = dir;
    this.#log = join(dir, 'logs', `${program.name}.log`);
    this.#finished = this.#keepRunning(report);
  }

  async ready(signal: AbortSignal): Promise<void> {
    const deadline = Date.now() + readyTimeoutMs;
    while (!(await this.#program.isReady().catch(() => false)) && !this.#failure) {
      if (Date.now() > deadline) this.#failure = `not ready after ${readyTimeoutMs / 1000} s`;
      await pause(100, signal);
      signal.throwIfAborted();
    }
    if (this.#failure) {
      const start = Math.max(this.#logStart, statSync(this.#log).size - logTailBytes);
      const tail = await text(createReadStream(this.#log, { start }));
      throw new ConfigError(
        `${this.#program.name} did not start (${this.#failure}). From ${this.#log}:\n${tail.trim()}`,
      );
    }
    this.#wasReady = true;
  }

  askToStop(): void {
    this.#stopping.abort();
    this.#child?.kill(this.#program.stopWith);
  }

  async stop(): Promise<void> {
    this.askToStop();
    const timer = setTimeout(() => this.#child?.kill('SIGKILL'), stopGraceMs);
    await this.#finished;
    clearTimeout(timer);
  }

  async #keepRunning(report: Report): Promise<void> {
    const { signal } = this.#stopping;
    for (let failures = 0; !signal.aborted; failures++) {
      const began = Date.now();
      const ending = await this.#runOnce().catch((error: Error) => error.message);
      if (signal.aborted || !this.#wasReady) {
        this.#failure = ending;
        break;
      }
      if (Date.now() - began > steadyMs) failures = 0;
      report(`${this.#program.name} ended (${ending}); starting it again. See ${this.#log}`);
      await pause(backoffMs(failures, restartFirstMs, restartMaxMs), signal);
    }
    forgetProcess(this.#dir, this.#program.name);
  }

  /** Resolves with how the process ended. */
  async #runOnce(): Promise<string> {
    const { name, argv, env, cwd, stopWith = 'SIGTERM' } = this.#program;
    const [file, ...args] = argv;
    const log = openSync(this.#log, 'a', 0o600);
    this.#logStart = statSync(this.#log).size;
    // In its own process group, Ctrl-C does not reach it, and servers outlast the services that use them.
    const child = spawn(file, args, { env, cwd, detached: true, stdio: ['ignore', log, log] });
    closeSync(log);
    this.#child = child;
    const ending = new Promise<string>((ended) => {
      child.on('error', (error) => ended(error.message));
      child.on('exit', (code, signal) => ended(signal ?? `exit code ${code}`));
    });
    try {
      if (child.pid) recordProcess(this.#dir, name, child.pid, stopWith);
    } catch (error) {
      // Without a record, nobody could find it again.
      child.kill('SIGKILL');
      throw error;
    }
    return ending;
  }
}
