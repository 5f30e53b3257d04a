import {
  type Allowance,
  keepPrecedent,
  type Marks,
  type Precedent,
  type Rejection,
} from '@secondkey/authority';
import { type Ask, keysOf, type Status } from '@secondkey/protocol';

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
  readonly marks = new Expiring<Marks>();
  readonly rejections = new Expiring<Rejection>();
  readonly #approvals = new Expiring<{ until: number; left: number }>();

  isRemembered(key: string, now: number): boolean {
    const known = this.#approvals.get(key);
    return known !== undefined && known.until > now && known.left > 0;
  }

  /** The asks with a key under which no approval is remembered, or with none at all. */
  unmet(asks: readonly Ask[], now: number): Ask[] {
    return asks.filter(
      ({ remember }) => !remember || keysOf(remember).some((key) => !this.isRemembered(key, now)),
    );
  }

  /** Uses a remembered approval for each key of each rule that asks, if there is one for each. */
  remembers(asks: readonly Ask[], now: number): boolean {
    if (asks.length === 0 || this.unmet(asks, now).length > 0) return false;
    const keys = asks.flatMap(({ remember }) => keysOf(remember));
    for (const approval of keys.flatMap((key) => this.#approvals.get(key) ?? [])) approval.left--;
    return true;
  }

  /** Takes a reviewer to remember an approval wherever that is offered. */
  approve(asks: readonly Ask[], now: number): void {
    for (const terms of asks.flatMap(({ remember }) => remember ?? []))
      for (const key of keysOf(terms))
        if (!this.isRemembered(key, now))
          this.#approvals.set(key, { until: now + terms.forMs, left: terms.max ?? Infinity });
    this.#approvals.sweep(now);
  }

  remember(precedent: Precedent, status: Status, now: number): void {
    keepPrecedent(this, precedent, { status, tookEffect: status === 'executed', comment: null }, now);
    this.allowances.sweep(now);
    this.marks.sweep(now);
    this.rejections.sweep(now);
  }
}
