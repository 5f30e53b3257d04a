import type { Queryable } from '@secondkey/runtime';
import { under } from './reads.sql.ts';
import type { keyedKinds } from './world.rules.ts';

/** The rules pass over an allowance, a rejection, marks or a remembered approval whose time is up, so deleting one needs no commit. */
export async function forgetLapsed(db: Queryable, ...kinds: (typeof keyedKinds)[number][]): Promise<void> {
  for (const kind of kinds)
    await db.query(
      `DELETE FROM approval.keyed
       WHERE key >= $1 AND key < $2 AND (doc::json->>'until')::bigint < $3`,
      [...under(kind), Date.now() - 60_000],
    );
}

/** The principals whose count of refused votes may now be put in the log. */
export async function heldRefusals(db: Queryable): Promise<string[]> {
  const rows = await db.query<{ key: string }>(
    `SELECT substr(key, length('refusedVotes/') + 1) AS key FROM approval.keyed
     WHERE key LIKE 'refusedVotes/%' AND doc::json->>'held' IS NOT NULL AND (doc::json->>'nextAt')::bigint <= $1`,
    [Date.now()],
  );
  return rows.map(({ key }) => key);
}
