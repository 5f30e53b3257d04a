import { type ListedPrincipal, type Principal, toTime } from '@secondkey/protocol';
import type { ServiceContext } from '@secondkey/runtime';
import { accountKey } from '../core/state.rules.ts';

const saveEveryMs = 30_000;

/** When each agent last proposed a call. That carries no authority, so it is gathered in memory and a crash may lose some. */
export function createLastCalls(context: ServiceContext) {
  const unsaved = new Map<string, number>();

  async function save(): Promise<void> {
    // In one order, so that two replicas cannot deadlock.
    const calls = [...unsaved].sort(([one], [other]) => (one < other ? -1 : 1));
    if (calls.length === 0) return;
    await context.db.query(
      `INSERT INTO approval.last_calls AS known SELECT * FROM unnest($1::text[], $2::text[]::bigint[])
         ON CONFLICT (key) DO UPDATE SET at = greatest(known.at, excluded.at)`,
      [calls.map(([key]) => key), calls.map(([, at]) => `${at}`)],
    );
    for (const [key, at] of calls) if (unsaved.get(key) === at) unsaved.delete(key);
  }
  context.every('save when agents last called', saveEveryMs, save);
  context.onStop(save);

  return {
    note: ({ tenant, id }: Principal) => void unsaved.set(accountKey(tenant, id), Date.now()),

    async addTo(principals: Principal[]): Promise<ListedPrincipal[]> {
      await save();
      const rows = await context.db.query<{ key: string; at: number }>(
        'SELECT key, at FROM approval.last_calls WHERE key = ANY($1::text[])',
        [principals.map(({ tenant, id }) => accountKey(tenant, id))],
      );
      const times = new Map(rows.map(({ key, at }) => [key, toTime(at)]));
      return principals.map((each) => ({ ...each, lastCallAt: times.get(accountKey(each.tenant, each.id)) }));
    },
  };
}
