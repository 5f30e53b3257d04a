import { setMaxListeners } from 'node:events';
import { pause, persist } from '@secondkey/async';
import type { Logger } from 'pino';
import { faultLogger } from './log.ts';

/** A process's background work: what must succeed before it is ready, what repeats, and what runs last. */
export class Lifecycle {
  readonly #stopping = new AbortController();
  readonly #closed = new AbortController();
  readonly #warmUps: (() => Promise<void>)[] = [];
  readonly #loops: (() => Promise<void>)[] = [];
  readonly #stops: (() => Promise<void> | void)[] = [];
  #running: Promise<void>[] = [];

  /** Aborts when shutdown begins: take no new work. */
  readonly stopping = this.#stopping.signal;
  /** Aborts when the time for finishing work is over. */
  readonly closed = this.#closed.signal;

  constructor() {
    setMaxListeners(0, this.stopping, this.closed);
  }

  warmUp(log: Logger, name: string, task: () => Promise<void>): void {
    this.#warmUps.push(() =>
      persist(task, this.stopping, faultLogger(log, `cannot yet ${name}; trying again`)),
    );
  }

  every(log: Logger, name: string, intervalMs: number, task: () => Promise<void>): void {
    const onFault = faultLogger(log, `could not ${name}`);
    this.#loops.push(async () => {
      while (!this.stopping.aborted) {
        await task().catch(onFault);
        await pause(intervalMs, this.stopping);
      }
    });
  }

  onStop(task: () => Promise<void> | void): void {
    this.#stops.push(task);
  }

  async start(): Promise<void> {
    this.#running = this.#loops.map((loop) => loop());
    await Promise.all(this.#warmUps.map((warmUp) => warmUp()));
  }

  /** Lets work in progress finish, for at most `graceMs`. */
  async stop(graceMs: number): Promise<void> {
    this.#stopping.abort();
    const finished = Promise.allSettled([...this.#running, ...this.#stops.map(async (task) => task())]);
    await Promise.race([finished, pause(graceMs, this.closed)]);
    this.#closed.abort();
  }
}

/** Resolves on the first SIGINT or SIGTERM. Later ones are ignored, as npm passes on one that we also get. */
export function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve());
  });
}
