import type { Principal } from '@secondkey/protocol';
import { accountKey } from '../core/state.rules.ts';

export type Holder = Pick<Principal, 'tenant' | 'id'>;

/** A part of a `Shares`, until it is released. Releasing it again changes nothing. */
export interface Hold {
  /** Corrects an estimate. This may pass the limit, and then others wait for longer. */
  resize(amount: number): void;
  release: () => void;
}

interface Waiter {
  holder: Holder;
  amount: number;
  grant(hold: Hold): void;
}

/** How much of what other tenants leave one tenant may hold. */
const tenantPart = 3 / 4;

/**
 * A fixed amount of something, shared so that there is room for the next to come. A tenant may hold three
 * quarters of what other tenants leave. A principal may hold half of what the rest of its tenant leaves of
 * that, or any one thing that fits. Principals who wait take turns.
 */
export class Shares {
  readonly #total: number;
  readonly #byTenant = new Map<string, number>();
  readonly #byPrincipal = new Map<string, number>();
  /** In the order of their turns. */
  readonly #queues = new Map<string, Set<Waiter>>();
  #held = 0;

  constructor(total: number) {
    this.#total = total;
  }

  /** The part that is held, from 0 to 1. */
  get usage(): number {
    return this.#held / this.#total;
  }

  /** Gives nothing if there is no room, or if the holder is already waiting for some. */
  tryTake(holder: Holder, amount: number): Hold | undefined {
    const isNext = !this.#queues.has(keyOf(holder));
    return isNext && this.#fits(holder, amount) ? this.#hold(holder, amount) : undefined;
  }

  /** Waits for room. Gives nothing if the signal aborts first. */
  async take(holder: Holder, amount: number, signal: AbortSignal): Promise<Hold | undefined> {
    if (signal.aborted) return undefined;
    return this.tryTake(holder, amount) ?? this.#queueFor(holder, amount, signal);
  }

  #queueFor(holder: Holder, amount: number, signal: AbortSignal): Promise<Hold | undefined> {
    const key = keyOf(holder);
    const queue = this.#queues.get(key) ?? new Set<Waiter>();
    return new Promise((resolve) => {
      const leave = () => {
        queue.delete(waiter);
        if (queue.size === 0) this.#queues.delete(key);
        resolve(undefined);
        this.#serve();
      };
      const grant = (hold: Hold) => {
        signal.removeEventListener('abort', leave);
        resolve(hold);
      };
      const waiter = { holder, amount, grant };
      signal.addEventListener('abort', leave);
      this.#queues.set(key, queue.add(waiter));
    });
  }

  #fits(holder: Holder, amount: number): boolean {
    const ofTenant = this.#byTenant.get(holder.tenant) ?? 0;
    const left = (this.#total - this.#held + ofTenant) * tenantPart - ofTenant - amount;
    const own = this.#byPrincipal.get(keyOf(holder));
    return left >= (own ? own + amount : 0);
  }

  #hold(holder: Holder, amount: number): Hold {
    let held = 0;
    let isReleased = false;
    const resize = (to: number) => {
      if (isReleased) return;
      const change = to - held;
      held = to;
      this.#held += change;
      add(this.#byTenant, holder.tenant, change);
      add(this.#byPrincipal, keyOf(holder), change);
      if (change < 0) this.#serve();
    };
    resize(amount);
    return {
      resize,
      release() {
        resize(0);
        isReleased = true;
      },
    };
  }

  /** Whoever is served goes to the back, where this same loop comes to them again. */
  #serve(): void {
    for (const [key, queue] of this.#queues) {
      const [next] = queue;
      if (!next || !this.#fits(next.holder, next.amount)) continue;
      queue.delete(next);
      this.#queues.delete(key);
      if (queue.size > 0) this.#queues.set(key, queue);
      next.grant(this.#hold(next.holder, next.amount));
    }
  }
}

const keyOf = ({ tenant, id }: Holder) => accountKey(tenant, id);

function add(amounts: Map<string, number>, key: string, change: number): void {
  const amount = (amounts.get(key) ?? 0) + change;
  if (amount > 0) amounts.set(key, amount);
  else amounts.delete(key);
}
