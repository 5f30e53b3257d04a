import { changeTool, type Principal } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { docs, keyedLookup, lookup, type Page } from '../core/reads.sql.ts';
import { type Account, accountKey, type ActionState } from '../core/state.rules.ts';

export const peopleReads = (db: Queryable) => ({
  account: lookup<Account>(db, 'accounts', 'key'),
  accountByToken: lookup<Account>(db, 'accounts', 'token_hash'),
  login: keyedLookup<string>(db, 'logins'),

  async principals(tenant: string, afterId: string, limit: number): Promise<Page<Principal>> {
    const accounts = await docs<Account>(
      db,
      'SELECT doc FROM approval.accounts WHERE key > $1 AND starts_with(key, $2) ORDER BY key LIMIT $3::int',
      [accountKey(tenant, afterId), accountKey(tenant, ''), limit + 1],
    );
    return {
      items: accounts.slice(0, limit).map(({ principal }) => principal),
      more: accounts.length > limit,
    };
  },

  /** The principals with a role that ends by itself. */
  async covering(): Promise<Principal[]> {
    const accounts = await docs<Account>(
      db,
      `SELECT doc FROM approval.accounts WHERE strpos(doc, '"cover":{') > 0`,
    );
    return accounts.map(({ principal }) => principal);
  },

  /** All of a tenant's admins, among others whose account holds that word. */
  admins: (tenant: string) =>
    docs<Account>(
      db,
      `SELECT doc FROM approval.accounts WHERE key > $1 AND starts_with(key, $1) AND strpos(doc, '"admin"') > 0 ORDER BY key`,
      [accountKey(tenant, '')],
    ),

  openChanges: (holding: string) =>
    docs<ActionState>(
      db,
      `SELECT doc FROM approval.actions
       WHERE status IN ('proposed', 'pending', 'approved') AND tool = '${changeTool}' AND strpos(doc, $1) > 0 ORDER BY created`,
      [holding],
    ),

  approvedChanges: () =>
    docs<ActionState>(
      db,
      `SELECT doc FROM approval.actions WHERE status = 'approved' AND tool = '${changeTool}' ORDER BY created LIMIT 100`,
    ),
});
