import type { Fate } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { dayMs } from '../core/api.ts';

/** Twice as long as the console goes on asking. */
const keptMs = 2 * dayMs;
/** By then, the copy that began a request has most likely stopped. */
const runningMsMax = 60_000;

/** No person's account has this name. The row's time is that of the last restore. */
const restore = ['', 'restore'];

export async function forgetOldFates(db: Queryable): Promise<void> {
  await db.query('DELETE FROM approval.fates WHERE at < $1', [Date.now() - keptMs]);
}

/** A backup lacks the fates that came after it, so a missing one no longer proves that its request never arrived. */
export async function noteRestore(db: Queryable): Promise<void> {
  await db.query(
    `INSERT INTO approval.fates VALUES ($1, $2, $3, '{}') ON CONFLICT (account, id) DO UPDATE SET at = excluded.at`,
    [...restore, Date.now()],
  );
}

export function createFates(db: Queryable) {
  async function isRestoredSince(time: number): Promise<boolean> {
    const sql = 'SELECT 1 FROM approval.fates WHERE account = $1 AND id = $2 AND at >= $3';
    return (await db.query(sql, [...restore, time])).length > 0;
  }

  /** A request and its withdrawal race for one row. Says whether this one won. */
  async function open(account: string, id: string, fate: Fate): Promise<boolean> {
    const opened = await db.query(
      'INSERT INTO approval.fates VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING id',
      [account, id, Date.now(), JSON.stringify(fate)],
    );
    return opened.length > 0;
  }

  return {
    begin: (account: string, id: string) => open(account, id, { is: 'running' }),
    async end(account: string, id: string, fate: Fate): Promise<void> {
      const values = [account, id, JSON.stringify(fate)];
      await db.query('UPDATE approval.fates SET doc = $3 WHERE account = $1 AND id = $2', values);
    },
    async settle(account: string, id: string, sentAt: number): Promise<Fate> {
      await open(account, id, { is: 'withdrawn' });
      const [row] = await db.query<{ doc: string; at: string }>(
        'SELECT doc, at::text FROM approval.fates WHERE account = $1 AND id = $2',
        [account, id],
      );
      if (!row) return { is: 'unknown' };
      const fate = JSON.parse(row.doc) as Fate;
      if (fate.is === 'withdrawn' && (await isRestoredSince(sentAt))) return { is: 'unknown' };
      return fate.is === 'running' && Date.now() - Number(row.at) > runningMsMax ? { is: 'unknown' } : fate;
    },
  };
}
