import { backoffMs, pause } from '@secondkey/async';
import type { Payload } from '@secondkey/protocol';

const retryMsFirst = 100;
const retryMsMax = 4000;

interface Load {
  count: number;
  bytes: number;
}

/** Each waiting call holds a place among the records that the service has in hand, and must leave most free. */
const roomMax: Load = { count: 2048, bytes: 8 * 1024 * 1024 };
/** So that one agent's flood leaves room for others. */
const agentMax: Load = { count: roomMax.count / 2, bytes: roomMax.bytes / 2 };

/** Where calls wait for their first verdict while a facts source is down. */
export class WaitingRoom {
  readonly #waitMs: number;
  readonly #closed: AbortSignal;
  readonly #all: Load = { count: 0, bytes: 0 };
  readonly #byAgent = new Map<string, Load>();

  constructor(waitMs: number, closed: AbortSignal) {
    this.#waitMs = waitMs;
    this.#closed = closed;
  }

  /**
   * Tries again until `attempt` gives true. If it stops sooner, it says why. It rejects at shutdown, which
   * leaves the call to the next copy.
   */
  async retry(payload: Payload, attempt: () => Promise<boolean>): Promise<string | undefined> {
    const leave = this.#enter(`${payload.tenant}/${payload.agent}`, JSON.stringify(payload).length);
    if (!leave) return 'too many calls are waiting for facts already';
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
      leave();
    }
  }

  /** Gives the way out, or nothing if there is no room. */
  #enter(agent: string, bytes: number): (() => void) | undefined {
    const own = this.#byAgent.get(agent) ?? { count: 0, bytes: 0 };
    const fits = (load: Load, max: Load) => load.count < max.count && load.bytes + bytes <= max.bytes;
    if (!fits(this.#all, roomMax) || !fits(own, agentMax)) return undefined;
    const count = (sign: number) => {
      for (const load of [this.#all, own]) {
        load.count += sign;
        load.bytes += sign * bytes;
      }
      if (own.count > 0) this.#byAgent.set(agent, own);
      else this.#byAgent.delete(agent);
    };
    count(1);
    return () => count(-1);
  }
}
