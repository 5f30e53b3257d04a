import { backoffMs, Lanes, type Load, pause } from '@secondkey/async';
import type { Payload } from '@secondkey/protocol';

const retryMsFirst = 100;
const retryMsMax = 4000;

/** Each waiting call holds a place among the records that the service has in hand, and must leave most free. */
const roomMax: Load = { count: 2048, bytes: 8 * 1024 * 1024 };
/** So that one agent's flood leaves room for others. */
const agentMax: Load = { count: roomMax.count / 2, bytes: roomMax.bytes / 2 };

/** Where calls wait for their first verdict while a facts source is down. */
export class WaitingRoom {
  readonly #waitMs: number;
  readonly #closed: AbortSignal;
  readonly #room = new Lanes(roomMax);
  readonly #agents = new Lanes(agentMax);

  constructor(waitMs: number, closed: AbortSignal) {
    this.#waitMs = waitMs;
    this.#closed = closed;
  }

  /**
   * Tries again until `attempt` gives true. If it stops sooner, it says why. It rejects at shutdown, which
   * leaves the call to the next copy.
   */
  async retry(payload: Payload, attempt: () => Promise<boolean>): Promise<string | undefined> {
    const [agent, bytes] = [`${payload.tenant}/${payload.agent}`, JSON.stringify(payload).length];
    if (!this.#room.fits('all', bytes) || !this.#agents.fits(agent, bytes))
      return 'too many calls are waiting for facts already';
    const exits = [this.#room.enter('all', bytes), this.#agents.enter(agent, bytes)];
    try {
      const deadline = performance.now() + this.#waitMs;
      for (let failures = 0; performance.now() < deadline; failures++) {
        const leftMs = deadline - performance.now();
        await pause(Math.min(backoffMs(failures, retryMsFirst, retryMsMax), leftMs), this.#closed);
        this.#closed.throwIfAborted();
        if (await attempt()) return undefined;
      }
      return `it was tried for ${this.#waitMs / 1000} s`;
    } finally {
      for (const leave of exits) leave();
    }
  }
}
