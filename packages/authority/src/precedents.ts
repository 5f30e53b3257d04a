// What a call that has ended leaves for later ones. The approval service and the backtest both keep it here.
import type { Evaluation, Status } from '@secondkey/protocol';
import { giveBack, type HistoryStore, type Share } from './limits.ts';

export type Precedent = Pick<Evaluation, 'repeats'> & { firstSeen: string[]; shares: Share[] };

/** A person's no, which answers identical calls for a while. */
export interface Rejection {
  until: number;
  comment: string | null;
}

interface PrecedentStore extends HistoryStore {
  seen: HistoryStore['seen'] & { set(key: string, seen: true): unknown };
  rejections: { get(key: string): Rejection | undefined; set(key: string, rejection: Rejection): unknown };
}

export function keepPrecedent(
  store: PrecedentStore,
  { firstSeen, repeats, shares }: Precedent,
  ending: { status: Status; tookEffect: boolean; comment: string | null },
  now: number,
): void {
  if (ending.tookEffect) for (const key of firstSeen) store.seen.set(key, true);
  else giveBack(store, shares);
  if (ending.status === 'rejected' && repeats)
    store.rejections.set(repeats.key, { until: now + repeats.withinMs, comment: ending.comment });
}

/** The rejection that still answers this call, if any. */
export function rejectionOf(
  store: PrecedentStore,
  { repeats }: Evaluation,
  now: number,
): Rejection | undefined {
  const rejection = repeats && store.rejections.get(repeats.key);
  return rejection && rejection.until > now ? rejection : undefined;
}

export function blockAsRejected(evaluation: Evaluation, comment: string | null): Evaluation {
  const reason = `a reviewer has just rejected the same call${comment ? `, saying “${comment}”` : ''}`;
  return {
    ...evaluation,
    verdict: 'block',
    code: 'recently_rejected',
    reason,
    asks: [],
    history: [],
    observed: undefined,
    run: null,
  };
}
