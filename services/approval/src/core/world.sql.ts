import { type Author, type Halt, randomHex, signRecord } from '@secondkey/protocol';
import { columns, outboxInsert, type Queryable } from '@secondkey/runtime';
import { actionColumns, columnsOf } from '../actions/columns.sql.ts';
import { KnownRows } from './known-rows.ts';
import { type ActionState, needsOf } from './state.rules.ts';
import { type Command, keyedKinds, rowKinds, Rows, type World } from './world.rules.ts';

export const loadSql = `
  SELECT 'head/' AS key, position::text AS doc FROM approval.head
  UNION ALL SELECT 'actions/' || id, doc FROM approval.actions WHERE id = ANY($1::text[])
  UNION ALL SELECT 'accounts/' || key, doc FROM approval.accounts WHERE key = ANY($2::text[])
  UNION ALL SELECT key, doc FROM approval.keyed WHERE key = ANY(
    $3::text[] || ARRAY(SELECT unnest(string_to_array(needs, ' ')) FROM approval.actions WHERE id = ANY($1::text[]))
  )
  UNION ALL SELECT 'halts/' || key, doc FROM approval.halts`;

const guessingGroupMax = 8;

/** The rows that the commands need and that are known, by `<kind>/<key>`, and the keys of the rest. */
function knownPart(commands: Command<unknown>[], known: KnownRows) {
  const wanted = new Set<string>();
  for (const command of commands)
    for (const kind of rowKinds) for (const key of command[kind] ?? []) wanted.add(`${kind}/${key}`);
  const rows = new Map<string, unknown>();
  const missing: string[] = [];
  for (const key of wanted) {
    const row = known.get(key);
    if (row === undefined) missing.push(key);
    else rows.set(key, row);
    if (row && key.startsWith('actions/'))
      for (const needed of needsOf(row as ActionState)) wanted.add(needed);
  }
  return { rows, missing };
}

/** Reads the rows that are not known in one statement, so that all are from one snapshot of the database. */
export async function loadWorld(
  db: Queryable,
  author: Author,
  commands: Command<unknown>[],
  known = new KnownRows(),
): Promise<World> {
  const { rows, missing } = knownPart(commands, known);
  const [actions = [], accounts = []] = ['actions/', 'accounts/'].map((prefix) =>
    missing.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length)),
  );
  const keyed = missing.filter((key) => !/^(actions|accounts)\//.test(key));
  const found = await db.query<{ key: string; doc: string }>(loadSql, [actions, accounts, keyed]);

  const position = Number(found.find(({ key }) => key === 'head/')?.doc);
  if (position !== known.position) {
    known.forget();
    if (rows.size > 0) return loadWorld(db, author, commands, known);
  }
  known.position = position;
  known.halts = [];
  for (const key of missing) known.set(key, null, null);
  for (const { key, doc } of found) {
    const row: unknown = JSON.parse(doc);
    if (key.startsWith('halts/')) known.halts.push(row as Halt);
    else known.set(key, row, doc);
    rows.set(key, row);
  }
  return worldOf(author, position, rows, known.halts);
}

export interface Recalled {
  world: World;
  /** The actions that it takes not to exist, without knowing. */
  guessed: string[];
}

/** The world from memory alone, if all of it is known or likely. It holds only if `saveWorld` then writes it. */
export function recallWorld(
  author: Author,
  commands: Command<unknown>[],
  known: KnownRows,
): Recalled | undefined {
  const { rows, missing } = knownPart(commands, known);
  // One wrong guess costs the whole group a second run, and a large group has little to gain.
  const created = commands.length > guessingGroupMax ? [] : commands.flatMap(({ creates }) => creates ?? []);
  const guessed = [...new Set(created)].filter((id) => missing.includes(`actions/${id}`));
  if (known.position === undefined || guessed.length < missing.length) return undefined;
  return { world: worldOf(author, known.position, rows, known.halts), guessed };
}

function worldOf(author: Author, position: number, found: Map<string, unknown>, halts: Halt[]): World {
  function rows<Row>(kind: string): Rows<Row> {
    const own = new Map<string, Row>();
    const prefix = `${kind}/`;
    for (const [key, row] of found)
      if (row !== null && key.startsWith(prefix)) own.set(key.slice(prefix.length), row as Row);
    return new Rows(own);
  }
  return {
    now: Date.now(),
    position,
    actions: rows('actions'),
    accounts: rows('accounts'),
    resources: rows('resources'),
    logins: rows('logins'),
    allowances: rows('allowances'),
    seen: rows('seen'),
    rejections: rows('rejections'),
    backlogs: rows('backlogs'),
    refusedVotes: rows('refusedVotes'),
    memories: rows('memories'),
    rulesInForce: rows('rulesInForce'),
    emergencies: rows('emergencies'),
    settings: rows('settings'),
    halts: new Rows(new Map(halts.map((halt) => [halt.id, halt]))),
    records: [],
    revisions: [],
    random: randomHex,
    sign: (kind, draft) => signRecord(author, kind, draft),
  };
}

export const changesChannel = 'secondkey_approval';
/** Postgres takes 8,000 bytes. */
const idsMax = 200;

/** What a commit tells the other replicas, through NOTIFY. */
export interface Announcement {
  copy: string;
  from: number;
  to: number;
  /** The actions that it changed, unless they are too many to list. */
  ids?: string[];
}

const announce = ({ ids = [], ...commit }: Announcement) =>
  JSON.stringify({ ...commit, ids: ids.length <= idsMax ? ids : undefined });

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

export const saveSql = `
  WITH head AS (
    UPDATE approval.head SET position = $2 WHERE position = $1
    AND NOT EXISTS (SELECT FROM approval.actions WHERE id = ANY($${15 + names.length}::text[]))
    RETURNING position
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
 * at `loadedAt`, or an action exists that it has opened or `guessed` not to. Says whether it wrote.
 */
export async function saveWorld(
  db: Queryable,
  world: World,
  {
    loadedAt,
    guessed = [],
    copy,
    outbox,
  }: { loadedAt: number; guessed?: string[]; copy: string; outbox: unknown[][] },
  known = new KnownRows(),
): Promise<boolean> {
  const actions = [...world.actions.written.values()].flatMap((state) => (state ? [columnsOf(state)] : []));
  const accounts = written(world.accounts).map((change) => ({ ...change, tokenHash: change.row?.tokenHash }));
  const keyed = keyedKinds.flatMap((kind) => written<unknown>(world[kind], `${kind}/`));
  const opened = world.revisions.flatMap(({ action }) => (action.revision === 1 ? action.id : []));
  const saved = await db.query(saveSql, [
    loadedAt,
    world.position,
    announce({ copy, from: loadedAt, to: world.position, ids: [...world.actions.written.keys()] }),
    ...outbox,
    ...columns(accounts, 'key', 'tokenHash', 'doc'),
    ...columns(keyed, 'key', 'doc'),
    ...columns(written(world.halts), 'key', 'doc'),
    ...columns(actions, ...names),
    [...guessed, ...opened],
  ]);
  if (saved.length === 0) return false;

  known.position = world.position;
  known.halts = world.halts.values();
  for (const { id, doc } of actions) known.set(`actions/${id}`, world.actions.get(id ?? ''), doc);
  for (const { key, row, doc } of accounts) known.set(`accounts/${key}`, row, doc);
  for (const { key, row, doc } of keyed) known.set(key, row, doc);
  return true;
}

function written<Row>(rows: Pick<Rows<Row>, 'written'>, prefix = '') {
  return [...rows.written].map(([key, row]) => ({
    key: prefix + key,
    row,
    doc: row === null ? null : JSON.stringify(row),
  }));
}

/** The rules pass over an allowance, a rejection or a remembered approval whose time is up, so deleting one needs no commit. */
export async function forgetLapsed(db: Queryable): Promise<void> {
  await db.query(
    `DELETE FROM approval.keyed
     WHERE (key LIKE 'allowances/%' OR key LIKE 'rejections/%' OR key LIKE 'memories/%')
       AND (doc::json->>'until')::bigint < $1`,
    [Date.now() - 60_000],
  );
}

/** The principals whose count of refused votes may now be put in the log. */
export async function heldRefusals(db: Queryable): Promise<string[]> {
  const rows = await db.query<{ key: string }>(
    `SELECT substr(key, length('refusedVotes/') + 1) AS key FROM approval.keyed
     WHERE key LIKE 'refusedVotes/%' AND doc::json->>'held' IS NOT NULL AND (doc::json->>'nextAt')::bigint <= $1`,
    [Date.now()],
  );
  return rows.map(({ key }) => key);
}
