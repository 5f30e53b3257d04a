// What the features' own reads are made of. All of them are outside any commit.
import { groupCommit } from '@secondkey/async';
import type { Queryable } from '@secondkey/runtime';
import type { ActionState } from './state.rules.ts';

/** A page ends early once it holds this much, so that large actions cannot exhaust memory. */
const pageBytesMax = 8 * 1024 * 1024;

/** The bounds of the keys in a folder. The character after a slash is a zero. */
export const under = (prefix: string) => [`${prefix}/`, `${prefix}0`];

export interface Page<Item> {
  items: Item[];
  more: boolean;
}

/** Looks up one row by a key. Lookups made at the same moment share a query. */
export function lookup<Row>(
  db: Queryable,
  table: string,
  column: string,
): (key: string) => Promise<Row | undefined> {
  const sql = `SELECT ${column} AS key, doc FROM approval.${table} WHERE ${column} = ANY($1::text[])`;
  return groupCommit<string, Row | undefined>(async (keys) => {
    const rows = await db.query<{ key: string; doc: string }>(sql, [keys]);
    const found = new Map(rows.map(({ key, doc }) => [key, JSON.parse(doc) as Row]));
    return keys.map((key) => found.get(key));
  });
}

export function keyedLookup<Row>(db: Queryable, kind: string) {
  const find = lookup<Row>(db, 'keyed', 'key');
  return (key: string) => find(`${kind}/${key}`);
}

export async function docs<Row>(db: Queryable, sql: string, params: unknown[] = []): Promise<Row[]> {
  return (await db.query<{ doc: string }>(sql, params)).map(({ doc }) => JSON.parse(doc) as Row);
}

export async function actionPage(
  db: Queryable,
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
