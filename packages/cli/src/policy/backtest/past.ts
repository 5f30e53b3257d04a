import { type Allowance, type Evaluation, giveBack, type Share, type Status } from '@secondkey/protocol';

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

/** What a call leaves for later ones when it ends. */
export type Legacy = Pick<Evaluation, 'marks' | 'repeats'> & { shares: Share[] };

/** The history that the approval service would have kept under the candidate. */
export class Past {
  readonly allowances = new Expiring<Allowance>();
  readonly seen = new Map<string, true>();
  readonly #rejections = new Expiring<{ until: number }>();

  isRejected({ key }: { key: string }, now: number): boolean {
    return (this.#rejections.get(key)?.until ?? 0) > now;
  }

  remember({ marks, repeats, shares }: Legacy, ending: Status, now: number): void {
    if (ending === 'executed') for (const key of marks) this.seen.set(key, true);
    else giveBack(this, shares);
    if (ending === 'rejected' && repeats)
      this.#rejections.set(repeats.key, { until: now + repeats.withinMs });
    this.allowances.sweep(now);
    this.#rejections.sweep(now);
  }
}
