// The claims that this service has made on calls that it has not seen yet. Storing a run uses its claim up.
import { groupCommit } from '@secondkey/async';
import { randomHex } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';

// Not rows of `runs`: a replica of an earlier release would take those for calls that it has made.
export const claimsTable = `CREATE TABLE executor.claims (
  id text PRIMARY KEY, nonce text NOT NULL, made timestamptz NOT NULL DEFAULT now()
)`;

export function createClaimsAhead(db: Queryable) {
  async function nonces(ids: string[], sql: string, ...params: unknown[]) {
    const rows = await db.query<{ id: string; nonce: string }>(sql, [ids, ...params]);
    const byId = new Map(rows.map(({ id, nonce }) => [id, nonce]));
    return ids.map((id) => byId.get(id));
  }

  return {
    /** Gives the nonce once it is stored, or nothing for an id that has been seen before. */
    make: groupCommit<string, string | undefined>((ids) =>
      nonces(
        ids,
        `INSERT INTO executor.claims (id, nonce)
         SELECT * FROM unnest($1::text[], $2::text[]) AS claim (id, nonce)
         WHERE id <> ALL(ARRAY(SELECT id FROM executor.runs WHERE id = ANY($1::text[]))) ORDER BY id
         ON CONFLICT DO NOTHING RETURNING id, nonce`,
        ids.map(() => randomHex()),
      ),
    ),

    /** Any copy may have made it. */
    nonceOf: groupCommit<string, string | undefined>((ids) =>
      nonces(ids, 'SELECT id, nonce FROM executor.claims WHERE id = ANY($1::text[])'),
    ),

    /** Those of calls that were refused, blocked or never approved. */
    async forgetUnused(): Promise<void> {
      await db.query(`DELETE FROM executor.claims WHERE made < now() - interval '30 days'`);
    },
  };
}
