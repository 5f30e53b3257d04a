import {
  type Allowance,
  keepAftermath,
  type Aftermath,
  type Rejection,
  type Status,
} from '@secondkey/protocol';

const sweptFrom = 1024;

/** Drops what has run out whenever it has doubled, so it stays the size of a window and not of the log. */
class Expiring<Row extends { until: number }> extends Map<string, Row> {
  #sweepAt = sweptFrom;

  sweep(now: number): void {
    if (this.size < this.#sweepAt) return;
    for (const [key, { until }] of this) if (until <= now) this.delete(key);
    this.#sweepAt = Math.max(sweptFrom, this.size * 2);
  }
}

/** The history that the approval service would have kept under the candidate. */
export class Past {
  readonly allowances = new Expiring<Allowance>();
  readonly seen = new Map<string, true>();
  readonly rejections = new Expiring<Rejection>();

  remember(aftermath: Aftermath, status: Status, now: number): void {
    keepAftermath(this, aftermath, { status, tookEffect: status === 'executed', comment: null }, now);
    this.allowances.sweep(now);
    this.rejections.sweep(now);
  }
}
