// Rules about history, such as `over`: which of them a call trips, and what it draws on each limit.
import type { HistoryRule } from '@secondkey/protocol';
import { type MarkStore, tripsOnMarks } from './marks.ts';

type Tested = Pick<HistoryRule, 'ref' | 'test'>;

/** Past this many shares, a new one's end is rounded up to this fraction of the window, to bound the row. */
const exactSharesMax = 256;

/** What has been drawn on one `over` limit. */
export interface Allowance {
  /** The amounts that still count, in millionths, by the time at which they stop counting. */
  drawn: Record<number, string>;
  /** When the last of them does. */
  until: number;
}

type Drawn = [until: string, amount: string];
type Limit = Extract<HistoryRule['test'], { kind: 'over' }>;

export interface Share {
  ref: string;
  key: string;
  /** The limit that it was held to. */
  max: string;
  until: number;
  amount: string;
}

export interface HistoryStore extends MarkStore {
  allowances: { get(key: string): Allowance | undefined; set(key: string, allowance: Allowance): unknown };
  seen: { get(key: string): true | undefined };
}

/** What one action's history rules have come to. */
export interface Settled {
  refs: string[];
  tripped: string[];
  shares: Share[];
}

export const unsettled: Settled = { refs: [], tripped: [], shares: [] };

/**
 * Settles the rules that `earlier` has not, or that now count the call for more or allow less. It draws the
 * call's shares whether or not they trip. A rule on marks is tried anew each time.
 */
export function settleHistory(
  store: HistoryStore,
  rules: readonly Tested[],
  now: number,
  earlier = unsettled,
): Settled {
  const tripped = new Set(earlier.tripped);
  const shares = new Map(earlier.shares.map((share) => [share.ref, share]));
  for (const { ref, test } of rules) {
    if (test.kind === 'marks') {
      if (tripsOnMarks(store, test, now)) tripped.add(ref);
      continue;
    }
    if (test.kind === 'firstSeen') {
      if (!earlier.refs.includes(ref) && !store.seen.get(test.key)) tripped.add(ref);
      continue;
    }
    const { key, amount, max } = test;
    const held = shares.get(ref);
    if (held?.key === key && BigInt(amount) <= BigInt(held.amount) && BigInt(max) >= BigInt(held.max))
      continue;
    if (held) giveBack(store, [held]);
    const live = liveAt(store.allowances.get(key), now);
    if (excessOf(test, live) > 0n) tripped.add(ref);
    shares.set(ref, draw(store, ref, test, live, now));
  }
  const refs = new Set([...earlier.refs, ...rules.map(({ ref }) => ref)]);
  return { refs: [...refs], tripped: [...tripped], shares: [...shares.values()] };
}

/**
 * Calls that were judged in different windows can come to run in one. So a limit keeps a second allowance,
 * under this key, of the calls that it let through, each counted from its grant.
 */
export const runsKey = (key: string) => `${key}/runs`;

/** The limits that this call has not tripped, each as the allowance of what runs. */
function limitsOnRuns<Rule extends Tested>(rules: readonly Rule[], { tripped }: Settled) {
  return rules.flatMap((rule) =>
    rule.test.kind === 'over' && !tripped.includes(rule.ref)
      ? { rule, ref: runsKey(rule.ref), limit: { ...rule.test, key: runsKey(rule.test.key) } }
      : [],
  );
}

/** The limit that has no room for this call to run now, and when it will have. The one that takes longest. */
export function fullLimit(
  { allowances }: HistoryStore,
  rules: readonly HistoryRule[],
  now: number,
  settled: Settled,
): { rule: HistoryRule; until: number } | undefined {
  const full = limitsOnRuns(rules, settled).flatMap(({ rule, ref, limit }) => {
    if (rule.verdict === 'warn' || rule.observed) return [];
    // A grant that was never used does not stand in the way of the next.
    const own = settled.shares.find((share) => share.ref === ref && share.key === limit.key);
    const live = liveAt(without(allowances.get(limit.key), own), now);
    let excess = excessOf(limit, live);
    if (excess <= 0n) return [];
    live.sort(([one], [other]) => Number(one) - Number(other));
    const freeing = live.find(([, amount]) => (excess -= BigInt(amount)) <= 0n);
    return { rule, until: Number(freeing?.[0] ?? Infinity) };
  });
  return full.sort((one, other) => other.until - one.until)[0];
}

/** Counts a call as running from `now`, in place of any earlier grant that it had. */
export function countRun(
  store: HistoryStore,
  rules: readonly Tested[],
  now: number,
  settled: Settled,
): Settled {
  const shares = new Map(settled.shares.map((share) => [share.ref, share]));
  for (const { ref, limit } of limitsOnRuns(rules, settled)) {
    const held = shares.get(ref);
    if (held) giveBack(store, [held]);
    shares.set(ref, draw(store, ref, limit, liveAt(store.allowances.get(limit.key), now), now));
  }
  return { ...settled, shares: [...shares.values()] };
}

function liveAt(allowance: Allowance | undefined, now: number): Drawn[] {
  return Object.entries(allowance?.drawn ?? {}).filter(([until]) => Number(until) > now);
}

/** By how much the call would take what is drawn past the limit. */
function excessOf({ amount, max }: Limit, live: Drawn[]): bigint {
  return live.reduce((sum, [, drawn]) => sum + BigInt(drawn), BigInt(amount) - BigInt(max));
}

function draw({ allowances }: HistoryStore, ref: string, limit: Limit, live: Drawn[], now: number): Share {
  const { key, amount, max, windowMs } = limit;
  const grainMs = live.length < exactSharesMax ? 1 : Math.ceil(windowMs / exactSharesMax);
  const until = Math.ceil((now + windowMs) / grainMs) * grainMs;
  allowances.set(key, adjusted(Object.fromEntries(live), until, BigInt(amount)));
  return { ref, key, max, until, amount };
}

function without(allowance: Allowance | undefined, share: Share | undefined): Allowance | undefined {
  return share && allowance?.drawn[share.until]
    ? adjusted(allowance.drawn, share.until, -BigInt(share.amount))
    : allowance;
}

/** For a call that has ended without running. */
export function giveBack({ allowances }: HistoryStore, shares: readonly Share[]): void {
  for (const { key, until, amount } of shares) {
    const drawn = allowances.get(key)?.drawn;
    if (drawn?.[until]) allowances.set(key, adjusted(drawn, until, -BigInt(amount)));
  }
}

/** For a call that was thought not to have run, and did. */
export function drawAgain({ allowances }: HistoryStore, shares: readonly Share[]): void {
  for (const { key, until, amount } of shares)
    allowances.set(key, adjusted(allowances.get(key)?.drawn ?? {}, until, BigInt(amount)));
}

function adjusted({ ...drawn }: Allowance['drawn'], until: number, change: bigint): Allowance {
  const amount = BigInt(drawn[until] ?? 0) + change;
  if (amount > 0n) drawn[until] = String(amount);
  else delete drawn[until];
  return { drawn, until: Math.max(0, ...Object.keys(drawn).map(Number)) };
}
