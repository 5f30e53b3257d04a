import { groupCommit } from '@secondkey/async';
import { changeTool, type Emergency, type Halt, isFinal, type Principal, Status } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { type ActionFilter, listQueries } from '../actions/lists.sql.ts';
import { type Account, accountKey, type ActionState, type Memory, type Resource } from './state.rules.ts';

/** A page ends early once it holds this much, so that large actions cannot exhaust memory. */
const pageBytesMax = 8 * 1024 * 1024;
/** Each event stream reads pages of its own. */
const streamPageBytesMax = 1024 * 1024;
const changesPageCountMax = 500;
const sweepCountMax = 2048;
const resourceLookbackMax = 5000;

/** The bounds of the keys in a folder. The character after a slash is a zero. */
const under = (prefix: string) => [`${prefix}/`, `${prefix}0`];

export interface Page<Item> {
  items: Item[];
  more: boolean;
}

export type Reads = ReturnType<typeof createReads>;

/** Everything that is read outside a commit. */
export function createReads(db: Queryable) {
  /** Looks up one row by a key. Lookups made at the same moment share a query. */
  function lookup<Row>(table: string, column: string): (key: string) => Promise<Row | undefined> {
    const sql = `SELECT ${column} AS key, doc FROM approval.${table} WHERE ${column} = ANY($1::text[])`;
    return groupCommit<string, Row | undefined>(async (keys) => {
      const rows = await db.query<{ key: string; doc: string }>(sql, [keys]);
      const found = new Map(rows.map(({ key, doc }) => [key, JSON.parse(doc) as Row]));
      return keys.map((key) => found.get(key));
    });
  }

  async function actionPage(
    source: string,
    order: string,
    params: unknown[],
    limit: number,
    bytesMax = pageBytesMax,
  ): Promise<Page<ActionState>> {
    const rows = await db.query<{ doc: string | null }>(
      `SELECT CASE WHEN sum(octet_length(doc)) OVER (ORDER BY ${order}) - octet_length(doc) < ${bytesMax}
              THEN doc END AS doc
       FROM (SELECT * FROM ${source} ORDER BY ${order} LIMIT $${params.length + 1}::int) page
       ORDER BY ${order}`,
      [...params, limit + 1],
    );
    const items = rows.slice(0, limit).flatMap(({ doc }) => (doc ? [JSON.parse(doc) as ActionState] : []));
    return { items, more: rows.length > items.length };
  }

  async function docs<Row>(sql: string, params: unknown[] = []): Promise<Row[]> {
    return (await db.query<{ doc: string }>(sql, params)).map(({ doc }) => JSON.parse(doc) as Row);
  }

  const keyed = lookup<unknown>('keyed', 'key');

  return {
    login: (key: string) => keyed(`logins/${key}`) as Promise<string | undefined>,
    memory: (key: string) => keyed(`memories/${key}`) as Promise<Memory | undefined>,
    resource: (key: string) => keyed(`resources/${key}`) as Promise<Resource | undefined>,
    action: lookup<ActionState>('actions', 'id'),
    account: lookup<Account>('accounts', 'key'),
    accountByToken: lookup<Account>('accounts', 'token_hash'),

    async position(): Promise<number> {
      const [head] = await db.query<{ position: number }>('SELECT position FROM approval.head');
      return head?.position ?? 0;
    },

    async actions(caller: Principal, filter: ActionFilter): Promise<Page<ActionState>> {
      const { sources, order, params } = listQueries(caller, filter);
      let page: Page<ActionState> = { items: [], more: false };
      for (const source of sources)
        if (!page.more) page = await actionPage(source, order, params, filter.limit);
      return page;
    },

    /** Other calls on the action's resource, newest first, among the tenant's latest. */
    async sharingResource({ action, resource }: ActionState): Promise<ActionState[]> {
      const latest = `(SELECT * FROM approval.actions WHERE tenant = $1 ORDER BY created DESC LIMIT ${resourceLookbackMax}) latest`;
      const source = `${latest} WHERE strpos(needs, $2) > 0 AND id <> $3`;
      return resource
        ? (await actionPage(source, 'created DESC', [action.tenant, resource, action.id], 20)).items
        : [];
    },

    /** The actions that last changed after `position`, in that order. */
    changedSince(position: number, tenant?: string): Promise<Page<ActionState>> {
      return tenant
        ? actionPage(
            'approval.actions WHERE changed > $1 AND tenant = $2',
            'changed',
            [position, tenant],
            changesPageCountMax,
            streamPageBytesMax,
          )
        : actionPage('approval.actions WHERE changed > $1', 'changed', [position], changesPageCountMax);
    },

    changedAmong(ids: string[], after: number, upTo: number): Promise<Page<ActionState>> {
      const source = 'approval.actions WHERE changed > $1 AND changed <= $2 AND id = ANY($3::text[])';
      return actionPage(source, 'changed', [after, upTo, ids], changesPageCountMax);
    },

    overdue(now: number): Promise<{ id: string; bytes: number }[]> {
      return db.query(
        `SELECT id, octet_length(doc) AS bytes FROM approval.actions
         WHERE due <= $1 ORDER BY due LIMIT ${sweepCountMax}`,
        [now],
      );
    },

    async onBehalfOf(tenant: string, person: string, limit: number) {
      const find = (isOpen: boolean) =>
        db.query<{ id: string; bytes: number }>(
          `SELECT id, octet_length(doc) AS bytes FROM approval.actions
           WHERE tenant = $1 AND person = $2 AND (status = ANY($3::text[])) = $4 LIMIT $5::int`,
          [tenant, person, Status.options.filter((status) => !isFinal(status)), isOpen, limit],
        );
      return { ended: await find(false), open: (await find(true)).map(({ id }) => id) };
    },

    /** With those of the first release that have no `proposed_at` yet, in the order in which they were made. */
    proposedBefore(tenant: string, before: number, after: number, limit: number): Promise<Page<ActionState>> {
      const source = 'approval.actions WHERE tenant = $1 AND created > $2 AND coalesce(proposed_at, 0) < $3';
      return actionPage(source, 'created', [tenant, after, before], limit);
    },

    async principals(tenant: string, afterId: string, limit: number): Promise<Page<Principal>> {
      const accounts = await docs<Account>(
        'SELECT doc FROM approval.accounts WHERE key > $1 AND starts_with(key, $2) ORDER BY key LIMIT $3::int',
        [accountKey(tenant, afterId), accountKey(tenant, ''), limit + 1],
      );
      return {
        items: accounts.slice(0, limit).map(({ principal }) => principal),
        more: accounts.length > limit,
      };
    },

    /** Each took a person's vote, so there are few. */
    async memories(tenant?: string): Promise<(Memory & { key: string })[]> {
      const prefix = tenant ? `memories/${tenant}` : 'memories';
      const rows = await db.query<{ key: string; doc: string }>(
        `SELECT substr(key, length('memories/') + 1) AS key, doc FROM approval.keyed WHERE key > $1 AND key < $2`,
        under(prefix),
      );
      return rows.map(({ key, doc }) => ({ key, ...(JSON.parse(doc) as Memory) }));
    },

    /** The principals with a role that ends by itself. */
    async covering(): Promise<Principal[]> {
      const accounts = await docs<Account>(
        `SELECT doc FROM approval.accounts WHERE strpos(doc, '"cover":{') > 0`,
      );
      return accounts.map(({ principal }) => principal);
    },

    approvedChanges: () =>
      docs<ActionState>(
        `SELECT doc FROM approval.actions WHERE status = 'approved' AND tool = '${changeTool}' ORDER BY created LIMIT 100`,
      ),

    /** The newest first. */
    async emergencies(tenant?: string): Promise<Emergency[]> {
      const prefix = tenant ? `emergencies/${tenant}` : 'emergencies';
      const rows = await docs<Emergency[]>(
        'SELECT doc FROM approval.keyed WHERE key > $1 AND key < $2',
        under(prefix),
      );
      return rows.flat().sort((a, b) => b.at.localeCompare(a.at));
    },

    async halts(tenant: string): Promise<Halt[]> {
      const all = await docs<Halt>('SELECT doc FROM approval.halts');
      return all.filter((halt) => halt.tenant === tenant).sort((a, b) => a.at.localeCompare(b.at));
    },
  };
}
