// A session lives in one copy of the executor, its home. The database says which, so that the agent's calls go there.
import type { Server } from '@secondkey/policy-file';
import { type Payload, sha256 } from '@secondkey/protocol';
import type { Database } from '@secondkey/runtime';

/** `seen` is the session that the agent last had an answer from. */
export const homesTable = `CREATE TABLE executor.homes (
  key text PRIMARY KEY, holder text NOT NULL, until timestamptz NOT NULL, seen text
)`;

/** The sessions whose home is not the copy `$1`. */
export const foreignKeysSql = 'ARRAY(SELECT key FROM executor.homes WHERE holder <> $1 AND until > now())';

export const sessionKey = (server: Server, { tenant, agent }: Payload) =>
  sha256(JSON.stringify([server.name, tenant, agent]));

export type Homes = ReturnType<typeof createHomes>;

export function createHomes(db: Database, copy: string, leaseMs: number) {
  const until = `now() + interval '${leaseMs} milliseconds'`;
  return {
    /** Makes this copy the session's home, unless a live one is. */
    async take(key: string): Promise<{ seen: string | null } | undefined> {
      const [home] = await db.query<{ seen: string | null }>(
        `INSERT INTO executor.homes (key, holder, until) VALUES ($2, $1, ${until})
         ON CONFLICT (key) DO UPDATE SET holder = $1, until = excluded.until
         WHERE homes.holder = $1 OR homes.until <= now() RETURNING seen`,
        [copy, key],
      );
      return home;
    },
    async see(key: string, session: string): Promise<void> {
      await db.query('UPDATE executor.homes SET seen = $2 WHERE key = $1', [key, session]);
    },
    async renew(keys: string[]): Promise<void> {
      await db.query(
        `UPDATE executor.homes SET until = ${until} WHERE holder = $1 AND key = ANY($2::text[])`,
        [copy, keys],
      );
    },
    renewEveryMs: leaseMs / 4,
  };
}
