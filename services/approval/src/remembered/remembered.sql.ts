import type { Queryable } from '@secondkey/runtime';
import { keyedLookup, under } from '../core/reads.sql.ts';
import type { Memory } from '../core/state.rules.ts';

export const rememberedReads = (db: Queryable) => ({
  memory: keyedLookup<Memory>(db, 'memories'),

  /** Each took a person's vote, so there are few. */
  async memories(tenant?: string): Promise<(Memory & { key: string })[]> {
    const prefix = tenant ? `memories/${tenant}` : 'memories';
    const rows = await db.query<{ key: string; doc: string }>(
      `SELECT substr(key, length('memories/') + 1) AS key, doc FROM approval.keyed WHERE key > $1 AND key < $2`,
      under(prefix),
    );
    return rows.map(({ key, doc }) => ({ key, ...(JSON.parse(doc) as Memory) }));
  },
});
