import { limits, type ServiceName } from '@secondkey/protocol';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import { faultLogger } from './log.ts';
import { readOnScrape } from './readings.ts';

export const compareClocksEveryMs = 2000;
/** A service that has not answered for this long may have been mended or replaced. */
const comparisonLifeMs = 30_000;

/**
 * How far our clock is at least ahead of one that read `theirs` between our sending and our receiving.
 * Negative if it is behind. A slow answer can hide a difference, but never make one up.
 */
export function provenSkewMs(sentAt: number, theirs: number, receivedAt: number): number {
  return Math.max(sentAt - theirs, 0) + Math.min(receivedAt - theirs, 0);
}

export const isSkewed = (skewMs: number) => Math.abs(skewMs) > limits.clockSkewMsMax;

/** Two clocks that disagree. Neither service can tell which of them is wrong. */
export class ClockSkew extends Error {
  override name = 'ClockSkew';

  constructor(service: ServiceName, peer: ServiceName, skewMs: number) {
    const gap = `${Math.round(Math.abs(skewMs) / 1000)} s ${skewMs > 0 ? 'ahead of' : 'behind'}`;
    super(
      `The ${service} service's clock is ${gap} the ${peer} service's. Set both to within ${limits.clockSkewMsMax / 1000} s.`,
    );
  }
}

/** One service's clock against those of the services that it asks. */
export class Clocks {
  readonly #service: ServiceName;
  readonly #latest = new Map<ServiceName, { skewMs: number; at: number }>();
  readonly #onSkew: (error: ClockSkew) => void;

  constructor(service: ServiceName, log: Logger, metrics: Registry) {
    this.#service = service;
    this.#onSkew = faultLogger(log, 'clocks disagree');
    readOnScrape(metrics, {
      name: 'secondkey_clock_skew_seconds',
      help: "How far a service's clock is at least ahead of one that it asks; negative if behind",
      labelNames: ['service', 'peer'],
      read: () =>
        this.#fresh.map(([peer, { skewMs }]) => ({ labels: { service, peer }, value: skewMs / 1000 })),
    });
  }

  compared(peer: ServiceName, skewMs: number): void {
    this.#latest.set(peer, { skewMs, at: performance.now() });
    if (isSkewed(skewMs)) this.#onSkew(new ClockSkew(this.#service, peer, skewMs));
  }

  get disagreements(): string[] {
    return this.#fresh
      .filter(([, { skewMs }]) => isSkewed(skewMs))
      .map(([peer, { skewMs }]) => new ClockSkew(this.#service, peer, skewMs).message);
  }

  get #fresh() {
    return [...this.#latest].filter(([, { at }]) => performance.now() - at < comparisonLifeMs);
  }
}
