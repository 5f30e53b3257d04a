import type { Fate } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { dayMs } from '../core/api.ts';

/** Twice as long as the console goes on asking. */
const keptMs = 2 * dayMs;
/** By then, the copy that began a request has most likely stopped. */
const runningMsMax = 60_000;

export function createFates(db: Queryable) {
  /** A request and its withdrawal race for one row. Says whether this one won. */
  async function open(account: string, id: string, fate: Fate): Promise<boolean> {
    const now = Date.now();
    const opened = await db.query(
      `WITH old AS (DELETE FROM approval.fates WHERE at < $5 AND account = $1)
       INSERT INTO approval.fates VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING id`,
      [account, id, now, JSON.stringify(fate), now - keptMs],
    );
    return opened.length > 0;
  }

  return {
    begin: (account: string, id: string) => open(account, id, { is: 'running' }),
    async end(account: string, id: string, fate: Fate): Promise<void> {
      const values = [account, id, JSON.stringify(fate)];
      await db.query('UPDATE approval.fates SET doc = $3 WHERE account = $1 AND id = $2', values);
    },
    async settle(account: string, id: string): Promise<Fate> {
      await open(account, id, { is: 'withdrawn' });
      const [row] = await db.query<{ doc: string; at: string }>(
        'SELECT doc, at::text FROM approval.fates WHERE account = $1 AND id = $2',
        [account, id],
      );
      if (!row) return { is: 'unknown' };
      const fate = JSON.parse(row.doc) as Fate;
      return fate.is === 'running' && Date.now() - Number(row.at) > runningMsMax ? { is: 'unknown' } : fate;
    },
  };
}
