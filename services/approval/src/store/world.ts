import { type Author, foldPerson, openRoles, randomHex, signRecord } from '@secondkey/protocol';
import { columns, outboxInsert, type Queryable } from '@secondkey/runtime';
import { isBarred } from '../rules/review.ts';
import type { ActionState } from '../rules/state.ts';
import { type Command, Rows, type World } from '../rules/world.ts';

export const changesChannel = 'secondkey_approval';

const loadSql = `
  SELECT 'head' AS source, '' AS key, position::text AS doc FROM approval.head
  UNION ALL SELECT 'actions', id, doc FROM approval.actions WHERE id = ANY($1::text[])
  UNION ALL SELECT 'accounts', key, doc FROM approval.accounts WHERE key = ANY($2::text[])
  UNION ALL SELECT 'resources', key, doc FROM approval.resources
    WHERE key = ANY($3::text[] || ARRAY(SELECT resource FROM approval.actions WHERE id = ANY($1::text[])))
  UNION ALL SELECT 'halts', key, doc FROM approval.halts`;

/** Loads what the commands need in one statement, and so from one snapshot of the database. */
export async function loadWorld(db: Queryable, author: Author, commands: Command<unknown>[]): Promise<World> {
  const needed = (['actions', 'accounts', 'resources'] as const).map((rows) =>
    commands.flatMap((command) => command[rows] ?? []),
  );
  const found = await db.query<{ source: string; key: string; doc: string }>(loadSql, needed);
  const from = (table: string) => found.filter(({ source }) => source === table);
  const rows = <Row>(table: string) =>
    new Rows<Row>(from(table).map(({ key, doc }) => [key, JSON.parse(doc)]));
  return {
    now: Date.now(),
    position: Number(from('head')[0]?.doc),
    actions: rows('actions'),
    accounts: rows('accounts'),
    resources: rows('resources'),
    halts: rows('halts'),
    records: [],
    revisions: [],
    random: randomHex,
    sign: (kind, draft) => signRecord(author, kind, draft),
  };
}

const ifCurrent = 'EXISTS (TABLE head)';
const saveSql = `
  WITH head AS (
    UPDATE approval.head SET position = $2 WHERE position = $1 RETURNING position
  ), actions AS (
    INSERT INTO approval.actions
      (id, tenant, agent, tool, status, created, changed, deadline, resource, open_roles, recused, doc)
    SELECT * FROM unnest(
      $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::bigint[], $10::bigint[], $11::bigint[],
      $12::text[], $13::text[]::jsonb[], $14::text[]::jsonb[], $15::text[]
    ) WHERE ${ifCurrent}
    ON CONFLICT (id) DO UPDATE SET (status, changed, deadline, resource, open_roles, recused, doc) = (
      excluded.status, excluded.changed, excluded.deadline, excluded.resource,
      excluded.open_roles, excluded.recused, excluded.doc
    )
  ), accounts AS (
    INSERT INTO approval.accounts (key, token_hash, doc)
    SELECT * FROM unnest($16::text[], $17::text[], $18::text[]) WHERE ${ifCurrent}
    ON CONFLICT (key) DO UPDATE SET token_hash = excluded.token_hash, doc = excluded.doc
  ), resources AS (
    INSERT INTO approval.resources (key, doc) SELECT * FROM unnest($19::text[], $20::text[]) WHERE ${ifCurrent}
    ON CONFLICT (key) DO UPDATE SET doc = excluded.doc
  ), halts AS (
    INSERT INTO approval.halts (key, doc) SELECT * FROM unnest($21::text[], $22::text[]) WHERE ${ifCurrent}
  ), lifted AS (
    DELETE FROM approval.halts WHERE key = ANY($23::text[]) AND ${ifCurrent}
  ), records AS (
    ${outboxInsert('approval', 24)} WHERE ${ifCurrent}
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
  const actions = written(world.actions).map(({ row, doc }) => ({ ...indexed(row), doc }));
  const accounts = written(world.accounts).map(({ key, row, doc }) => ({
    key,
    tokenHash: row.tokenHash,
    doc,
  }));
  const saved = await db.query(saveSql, [
    loadedAt,
    world.position,
    copy,
    ...columns(actions, 'id', 'tenant', 'agent', 'tool', 'status', 'created', 'changed', 'deadline'),
    ...columns(actions, 'resource', 'openRoles', 'recused', 'doc'),
    ...columns(accounts, 'key', 'tokenHash', 'doc'),
    ...columns(written(world.resources), 'key', 'doc'),
    ...columns(written(world.halts), 'key', 'doc'),
    [...world.halts.written].filter(([, row]) => !row).map(([key]) => key),
    ...outbox,
  ]);
  return saved.length > 0;
}

function written<Row>(rows: Rows<Row>): { key: string; row: Row; doc: string }[] {
  return [...rows.written].flatMap(([key, row]) => (row ? [{ key, row, doc: JSON.stringify(row) }] : []));
}

function indexed(state: ActionState) {
  const { action, created, changed, resource, voters } = state;
  const { id, tenant, agent, tool, status, expiresAt, context, edit } = action;
  // Who can still help to approve it: those with an open role, less the people named here.
  const pending = status === 'pending';
  const barred = [context.onBehalfOf ?? [], edit?.editors ?? []]
    .flat()
    .filter((id) => isBarred({ id }, state));
  return {
    id,
    tenant,
    agent,
    tool,
    status,
    created,
    changed,
    resource,
    deadline: expiresAt ? Date.parse(expiresAt) : null,
    openRoles: JSON.stringify(pending ? openRoles(action.asks, voters) : []),
    recused: JSON.stringify(pending ? [...barred, ...voters.map(({ id }) => id)].map(foldPerson) : []),
  };
}
