// Whatever is on screen is read again after any change, so no page has anything to subscribe to. A query's
// `staleTime` is its pace: a costly one states a long one, and one that must be read once states Infinity.
import type { Query } from '@tanstack/react-query';
import { nextLapse } from '../lib/lapse.ts';
import { ApiError, cache } from './client.ts';

export const lookEveryMs = 100;
/** However many changes come, nothing is read more often. */
const paceMsMin = 1000;
/** The audit log trails the gate, and clocks differ, so a change is followed by a second reading. */
const settleMs = 3000;
/** For what no event tells of, as when a connection dies in silence. */
const ageMsMax = 15_000;
const lateMs = 5000;
const lostMs = 30_000;

const queries = cache.getQueryCache();
/** When each query's last reading was asked for. Its answer may be as old as that. */
const readings = new WeakMap<Query, { askedAt: number; lapsesAt?: number }>();
let changedAt = 0;

queries.subscribe((event) => {
  if (event.type !== 'updated') return;
  const { action } = event;
  const query = event.query as Query;
  // Fetching a further page leaves the earlier ones as old as they were.
  if (action.type === 'fetch' && !action.meta?.fetchMore) readings.set(query, { askedAt: Date.now() });
  const reading = readings.get(query);
  if (action.type === 'success' && reading) reading.lapsesAt = nextLapse(query.state.data, reading.askedAt);
});

// A request of this tab's own may have changed anything, whether or not its answer came.
cache.getMutationCache().subscribe((event) => {
  if (event.type === 'updated' && ['success', 'error'].includes(event.action.type)) noteChange();
});

const paceOf = (query: Query) =>
  Math.min(
    ...query.observers.map(({ options: { staleTime = 0 } }) => {
      const pace = typeof staleTime === 'function' ? staleTime(query) : staleTime;
      return pace === 'static' ? Infinity : pace;
    }),
  );

function dueAt(query: Query): number {
  const { askedAt = 0, lapsesAt = Infinity } = readings.get(query) ?? {};
  const pace = Math.max(paceMsMin, paceOf(query));
  const ends = [askedAt + ageMsMax, lapsesAt, changedAt];
  if (pace === paceMsMin) ends.push(changedAt + settleMs);
  const outdatedAt = hasFailed(query) ? askedAt + lateMs : Infinity;
  return Math.max(askedAt + pace, Math.min(outdatedAt, ...ends.filter((time) => time >= askedAt)));
}

/** A refusal is an answer, which the page shows in its place. */
const isRefusal = (error: unknown) =>
  error instanceof ApiError && error.status >= 400 && error.status < 500 && error.status !== 429;

const hasFailed = ({ state }: Query) =>
  (state.error !== null && !isRefusal(state.error)) ||
  (state.fetchStatus === 'fetching' && state.fetchFailureCount > 0);

/** Says that anything may have changed. */
export function noteChange(): void {
  changedAt = Date.now();
}

/** Reads again whatever is on screen and due. Says whether any of it has failed or is late. */
export function readDue(): boolean {
  const now = Date.now();
  let isBehind = false;
  for (const query of queries.findAll({ type: 'active' })) {
    const waitedMs = now - (readings.get(query)?.askedAt ?? now);
    const isFetching = query.state.fetchStatus === 'fetching';
    const isWaiting = isFetching && !query.state.fetchMeta?.fetchMore;
    isBehind ||= hasFailed(query) || (isWaiting && waitedMs > lateMs);
    if (isFetching ? waitedMs > lostMs : dueAt(query) <= now) void readAgain(query);
  }
  return isBehind;
}

async function readAgain(query: Query): Promise<void> {
  if (query.state.fetchStatus === 'fetching') await query.cancel({ revert: true });
  await query.fetch().catch(() => {});
}

/** Reads what is on screen at once, but for what is costly, and resolves when it has. */
export async function refresh(): Promise<void> {
  noteChange();
  await cache.refetchQueries({
    type: 'active',
    predicate: (query) => paceOf(query) <= paceMsMin || hasFailed(query),
  });
}
