import { randomBytes } from 'node:crypto';
import { sha256 } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { type Account, accountKey } from '../core/state.rules.ts';

/**
 * A one-time link's code; one that a second admin must approve; a session from a link or a token; a session from the
 * identity provider.
 */
export type SessionKind = 'link' | 'held-link' | 'token' | 'oidc';

export const newSecret = () => randomBytes(32).toString('base64url');

/** Only the hash of a session's secret is stored. A session ends when its account's epoch moves on. */
export function createSessions(db: Queryable) {
  async function accountOf(rows: string, secret: string, kinds: SessionKind[]): Promise<Account | undefined> {
    const [found] = await db.query<{ doc: string; epoch: number }>(
      `WITH session AS (${rows}) SELECT doc, epoch FROM session JOIN approval.accounts ON key = account WHERE expires > $3`,
      [sha256(secret), kinds, Date.now()],
    );
    const account = found && (JSON.parse(found.doc) as Account);
    return account?.epoch === found?.epoch ? account : undefined;
  }
  const matching = 'approval.sessions WHERE hash = $1 AND kind = ANY($2::text[])';

  return {
    async open(
      kind: SessionKind,
      { principal, epoch }: Account,
      expires: number,
      secret = newSecret(),
    ): Promise<string> {
      await db.query(
        'INSERT INTO approval.sessions (hash, kind, account, epoch, expires) VALUES ($1, $2, $3, $4, $5)',
        [sha256(secret), kind, accountKey(principal.tenant, principal.id), epoch, expires],
      );
      return secret;
    },
    find: (secret: string, kinds: SessionKind[]) => accountOf(`SELECT * FROM ${matching}`, secret, kinds),
    /** Finds and ends in one step, so that two requests cannot both use a link. */
    take: (secret: string, kinds: SessionKind[]) =>
      accountOf(`DELETE FROM ${matching} RETURNING *`, secret, kinds),
    async forgetExpired(): Promise<void> {
      await db.query('DELETE FROM approval.sessions WHERE expires <= $1', [Date.now()]);
    },
  };
}
