import type { Queryable } from '@secondkey/runtime';

/** The rules pass over an allowance, a rejection, marks or a remembered approval whose time is up, so deleting one needs no commit. */
export async function forgetLapsed(db: Queryable): Promise<void> {
  await db.query(
    `DELETE FROM approval.keyed
     WHERE (key LIKE 'allowances/%' OR key LIKE 'rejections/%' OR key LIKE 'memories/%' OR key LIKE 'marks/%')
       AND (doc::json->>'until')::bigint < $1`,
    [Date.now() - 60_000],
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
