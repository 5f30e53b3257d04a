import type { Queryable } from '@secondkey/runtime';
import { keyedLookup } from '../core/reads.sql.ts';
import type { RulesInForce } from '../core/state.rules.ts';

/** How long the other replicas wait for one that has gone silent. */
const turnMs = 5000;

/** A pending call that was last judged by another version, and its place among those. */
export interface Outdated {
  id: string;
  bytes: number;
  version: string;
  deadline: number;
}

const order = 'judged_under, deadline, id';
// An index cannot find what is unequal, only what is less and what is greater.
const side = (comparison: string) =>
  `(SELECT ${order}, octet_length(doc) AS bytes FROM approval.actions
      WHERE status = 'pending' AND judged_under ${comparison} $1 AND (${order}) > ($2, $3, $4)
      ORDER BY ${order} LIMIT $5::int)`;

export const policyReads = (db: Queryable) => ({
  rulesInForce: keyedLookup<RulesInForce>(db, 'rulesInForce'),

  outdated: (version: string, after: Outdated | undefined, limit: number) =>
    db.query<Outdated>(
      `SELECT id, bytes, judged_under AS version, deadline FROM (${side('<')} UNION ALL ${side('>')}) outdated
         ORDER BY ${order} LIMIT $5::int`,
      [version, after?.version ?? '', after?.deadline ?? 0, after?.id ?? '', limit],
    ),
});

/** Whether this replica may go on with a task. It only spares work: two at once would come to the same. */
export async function takeTurn(db: Queryable, task: string, holder: string): Promise<boolean> {
  const taken = await db.query(
    `INSERT INTO approval.turns VALUES ($1, $2, now() + interval '${turnMs} ms')
       ON CONFLICT (task) DO UPDATE SET holder = excluded.holder, until = excluded.until
       WHERE turns.holder = excluded.holder OR turns.until < now() RETURNING task`,
    [task, holder],
  );
  return taken.length > 0;
}
