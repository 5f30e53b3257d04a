import { type Author, randomHex, signRecord } from '@secondkey/protocol';
import { columns, outboxInsert, type Queryable } from '@secondkey/runtime';
import { type Command, Rows, type World } from '../rules/world.ts';
import { actionColumns, columnsOf } from './action-columns.ts';

export const changesChannel = 'secondkey_approval';

/** Rows that are only ever read by their key share one table, under `<kind>/<key>`. */
export const keyedKinds = ['resources', 'logins', 'allowances', 'seen', 'rejections', 'backlogs'] as const;

const loadSql = `
  SELECT 'head/' AS key, position::text AS doc FROM approval.head
  UNION ALL SELECT 'actions/' || id, doc FROM approval.actions WHERE id = ANY($1::text[])
  UNION ALL SELECT 'accounts/' || key, doc FROM approval.accounts WHERE key = ANY($2::text[])
  UNION ALL SELECT key, doc FROM approval.keyed WHERE key = ANY(
    $3::text[] || ARRAY(SELECT unnest(string_to_array(needs, ' ')) FROM approval.actions WHERE id = ANY($1::text[]))
  )
  UNION ALL SELECT 'halts/' || key, doc FROM approval.halts`;

/** Loads what the commands need in one statement, and so from one snapshot of the database. */
export async function loadWorld(db: Queryable, author: Author, commands: Command<unknown>[]): Promise<World> {
  const needed = (kind: 'actions' | 'accounts' | (typeof keyedKinds)[number]) =>
    commands.flatMap((command) => command[kind] ?? []);
  const keyed = keyedKinds.flatMap((kind) => needed(kind).map((key) => `${kind}/${key}`));
  const found = await db.query<{ key: string; doc: string }>(loadSql, [
    needed('actions'),
    needed('accounts'),
    keyed,
  ]);
  const rows = <Row>(kind: string) =>
    new Rows<Row>(
      found
        .filter(({ key }) => key.startsWith(`${kind}/`))
        .map(({ key, doc }) => [key.slice(kind.length + 1), JSON.parse(doc)]),
    );
  return {
    now: Date.now(),
    position: rows<number>('head').get('') ?? 0,
    actions: rows('actions'),
    accounts: rows('accounts'),
    resources: rows('resources'),
    logins: rows('logins'),
    allowances: rows('allowances'),
    seen: rows('seen'),
    rejections: rows('rejections'),
    backlogs: rows('backlogs'),
    halts: rows('halts'),
    records: [],
    revisions: [],
    random: randomHex,
    sign: (kind, draft) => signRecord(author, kind, draft),
  };
}

const ifCurrent = 'EXISTS (TABLE head)';

/** Writes and deletes rows of a table of keys and docs, given as two parameters. A null doc deletes. */
const putOrDelete = (table: string, first: number) => `
  ${table}_changes AS (
    SELECT * FROM unnest($${first}::text[], $${first + 1}::text[]) AS change (key, doc) WHERE ${ifCurrent}
  ), ${table}_put AS (
    INSERT INTO approval.${table} SELECT * FROM ${table}_changes WHERE doc IS NOT NULL
    ON CONFLICT (key) DO UPDATE SET doc = excluded.doc
  ), ${table}_deleted AS (
    DELETE FROM approval.${table} WHERE key = ANY(ARRAY(SELECT key FROM ${table}_changes WHERE doc IS NULL))
  )`;

const names = Object.keys(actionColumns) as (keyof typeof actionColumns)[];
const changing = names.filter((name) => name !== 'id');

const saveSql = `
  WITH head AS (
    UPDATE approval.head SET position = $2 WHERE position = $1 RETURNING position
  ), records AS (
    ${outboxInsert('approval', 4)} WHERE ${ifCurrent}
  ), accounts AS (
    INSERT INTO approval.accounts (key, token_hash, doc)
    SELECT * FROM unnest($8::text[], $9::text[], $10::text[]) WHERE ${ifCurrent}
    ON CONFLICT (key) DO UPDATE SET token_hash = excluded.token_hash, doc = excluded.doc
  ), ${putOrDelete('keyed', 11)}, ${putOrDelete('halts', 13)}, actions AS (
    INSERT INTO approval.actions (${names.join()})
    SELECT * FROM unnest(${names.map((name, index) => `$${15 + index}::text[]::${actionColumns[name]}[]`).join()})
    WHERE ${ifCurrent}
    ON CONFLICT (id) DO UPDATE SET (${changing.join()}) = (${changing.map((name) => `excluded.${name}`).join()})
  )
  SELECT pg_notify('${changesChannel}', $3) FROM head`;

/**
 * Writes a world and its records in one statement, unless another copy has committed since it was loaded
 * at `loadedAt`. Says whether it wrote.
 */
export async function saveWorld(
  db: Queryable,
  world: World,
  { loadedAt, copy, outbox }: { loadedAt: number; copy: string; outbox: unknown[][] },
): Promise<boolean> {
  const actions = [...world.actions.written.values()].flatMap((state) => (state ? [columnsOf(state)] : []));
  const accounts = written(world.accounts).map(({ key, row, doc }) => ({
    key,
    tokenHash: row?.tokenHash,
    doc,
  }));
  const keyed = keyedKinds.flatMap((kind) => written<unknown>(world[kind], `${kind}/`));
  const saved = await db.query(saveSql, [
    loadedAt,
    world.position,
    copy,
    ...outbox,
    ...columns(accounts, 'key', 'tokenHash', 'doc'),
    ...columns(keyed, 'key', 'doc'),
    ...columns(written(world.halts), 'key', 'doc'),
    ...columns(actions, ...names),
  ]);
  return saved.length > 0;
}

function written<Row>(rows: Pick<Rows<Row>, 'written'>, prefix = '') {
  return [...rows.written].map(([key, row]) => ({
    key: prefix + key,
    row,
    doc: row === null ? null : JSON.stringify(row),
  }));
}

/** The rules pass over an allowance or a rejection whose time is up, so deleting one needs no commit. */
export async function forgetLapsed(db: Queryable): Promise<void> {
  await db.query(
    `DELETE FROM approval.keyed
     WHERE (key LIKE 'allowances/%' OR key LIKE 'rejections/%') AND (doc::json->>'until')::bigint < $1`,
    [Date.now() - 60_000],
  );
}
