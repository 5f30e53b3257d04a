import type { Machine } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';

export interface StoredEnrolment extends Machine {
  code: string;
  tokenHash: string;
  address: string;
  expires: number;
  /** The id of its action, should it need a second admin. */
  action: string;
  /** The account of the person who answered. */
  decider: string | null;
  confirmed: boolean | null;
}

/** For the commit that follows a confirmation at the last moment. */
const graceMs = 60_000;
/** As long as an action can wait for a second admin and then be held up. */
const answeredKeptMs = 3 * 86_400_000;

const fields = `code, token_hash AS "tokenHash", host, username AS "user", address, expires, action, decider, confirmed`;

/** Machines that ask for an agent. All of it is in the database, so that any replica can take any step. */
export function createEnrolments(db: Queryable, unansweredMax = 100_000) {
  const one = async (sql: string, ...params: unknown[]) => (await db.query<StoredEnrolment>(sql, params))[0];

  return {
    /** Gives undefined if the code is taken. */
    open: (asked: Omit<StoredEnrolment, 'decider' | 'confirmed'>) =>
      one(
        `INSERT INTO approval.enrolments (code, token_hash, host, username, address, expires, action)
         VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING ${fields}`,
        ...(['code', 'tokenHash', 'host', 'user', 'address', 'expires', 'action'] as const).map(
          (key) => asked[key],
        ),
      ),
    byCode: (code: string) => one(`SELECT ${fields} FROM approval.enrolments WHERE code = $1`, code),
    byToken: (hash: string) => one(`SELECT ${fields} FROM approval.enrolments WHERE token_hash = $1`, hash),

    /** Only the first answer is taken. */
    answer: (code: string, decider: string, confirmed: boolean) =>
      one(
        `UPDATE approval.enrolments SET decider = $2, confirmed = $3, expires = expires + ${graceMs}
         WHERE code = $1 AND decider IS NULL AND expires > $4 RETURNING ${fields}`,
        code,
        decider,
        confirmed,
        Date.now(),
      ),

    /** Counts an attempt, and gives how many the window now has, and its end. */
    async count(key: string, windowMs: number) {
      const now = Date.now();
      const [counted] = await db.query<{ made: number; expires: number }>(
        `INSERT INTO approval.attempts AS old (key, made, expires) VALUES ($1, 1, $3) ON CONFLICT (key) DO UPDATE
         SET made = CASE WHEN old.expires > $2 THEN old.made + 1 ELSE 1 END,
           expires = CASE WHEN old.expires > $2 THEN old.expires ELSE $3 END
         RETURNING made, expires`,
        [key, now, now + windowMs],
      );
      if (!counted) throw new Error('an attempt was not counted');
      return counted;
    },

    /** The oldest codes make room for new ones, since refusing those would let a stranger keep everybody out. */
    async forgetOld(): Promise<void> {
      const now = Date.now();
      await db.query('DELETE FROM approval.attempts WHERE expires <= $1', [now]);
      await db.query(
        'DELETE FROM approval.enrolments WHERE expires <= $1 AND (decider IS NULL OR expires <= $2)',
        [now, now - answeredKeptMs],
      );
      await db.query(
        `DELETE FROM approval.enrolments WHERE decider IS NULL AND code IN (
           SELECT code FROM approval.enrolments WHERE decider IS NULL ORDER BY expires DESC OFFSET $1::int)`,
        [unansweredMax],
      );
    },
  };
}
