import type { Principal } from '@secondkey/protocol';
import type { Parts } from '../parts.ts';
import { accountKey } from '../core/state.rules.ts';

/** However busy the gate is, a stream looks this often at most. */
const lookGapMs = 1000;

/** Calls `tell` at the start, and when the person's own principal or their tenant's halts change. Returns the way to stop. */
export function watchStanding(
  { feed, reads }: Parts,
  { tenant, id }: Principal,
  tell: () => void,
  onFault: () => void,
) {
  let told: string | undefined;
  let timer: NodeJS.Timeout | undefined;

  async function look() {
    timer = undefined;
    const [account, halts] = await Promise.all([reads.account(accountKey(tenant, id)), reads.halts(tenant)]);
    const now = [account?.principal.revision, ...halts.map((halt) => halt.id)].join();
    if (now !== told) tell();
    told = now;
  }
  const soon = () => void (timer ??= setTimeout(() => void look().catch(onFault), lookGapMs));

  soon();
  const stop = feed.onMove(soon);
  return () => {
    stop();
    clearTimeout(timer);
  };
}
