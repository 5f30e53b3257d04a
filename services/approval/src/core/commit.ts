import { groupCommit } from '@secondkey/async';
import { type Author, type Halt, randomHex, signRecord } from '@secondkey/protocol';
import { columns, outboxInsert, type Queryable, type ServiceContext } from '@secondkey/runtime';
import { actionColumns, columnsOf } from '../actions/columns.sql.ts';
import { announce, changesChannel, type Feed } from '../events/feed.ts';
import { endCover } from '../people/cover.rules.ts';
import { KnownRows } from './known-rows.ts';
import type { Metrics } from './metrics.ts';
import { type ActionState, needsOf } from './state.rules.ts';
import { type Command, keyedKinds, rowKinds, Rows, runCommand, type World } from './world.rules.ts';

/** After losing a race to another copy, a copy takes its turn under the lock for this long. */
const contendedMs = 1000;

export type Commit = <Result>(command: Command<Result>) => Promise<Result>;

/**
 * Every change goes through here, in one order across all copies: load, run the rules, write. That one
 * order is what makes quorums, halts, resources and the event feed exact. Without a rival, a commit is one
 * or two round trips and holds no lock between them.
 */
export function createCommit(
  { db, author, outbox }: ServiceContext,
  feed: Feed,
  metrics: Metrics,
  known = new KnownRows(),
): Commit {
  let contendedUntil = 0;

  async function attempt(session: Queryable, commands: Command<unknown>[], recalled?: Recalled) {
    const world = recalled?.world ?? (await loadWorld(session, author, commands, known));
    const loadedAt = world.position;
    const count = metrics.watch(world);
    endCover(world);
    const results = commands.map((command) => runCommand(world, command));
    const staged = outbox.stage(world.records);
    const done = { world, loadedAt, results, staged, count };
    // With nothing to write, nothing would show that memory is still right.
    if (world.position === loadedAt) {
      return !recalled || commands.every((command, index) => command.isProvisional?.(results[index]))
        ? done
        : undefined;
    }
    // Every guess is checked, acted on or not: a refusal can rest on one too.
    const write = { loadedAt, guessed: recalled?.guessed, copy: feed.copy, outbox: staged.params };
    return (await saveWorld(session, world, write, known)) ? done : undefined;
  }

  async function attemptUnlocked(commands: Command<unknown>[]) {
    const recalled = recallWorld(author, commands, known);
    const done = (recalled && (await attempt(db, commands, recalled))) ?? (await attempt(db, commands));
    if (!done) contendedUntil = Date.now() + contendedMs;
    return done;
  }

  /** What is written inside the transaction may yet be rolled back, so none of it is kept in memory. */
  function attemptUnderLock(commands: Command<unknown>[]) {
    known.forget();
    return db
      .transaction(async (transaction) => {
        await transaction.query('SELECT 1 FROM approval.head FOR UPDATE');
        const done = await attempt(transaction, commands);
        if (!done) throw new Error('the head moved under its lock');
        return done;
      })
      .finally(() => known.forget());
  }

  const commit = groupCommit<Command<unknown>, unknown>(
    async (commands) => {
      const unlocked = Date.now() < contendedUntil ? undefined : await attemptUnlocked(commands);
      const { world, loadedAt, results, staged, count } = unlocked ?? (await attemptUnderLock(commands));
      staged.send();
      count();
      feed.committed(loadedAt, world.position, world.revisions);
      if (world.position > loadedAt) feed.changed(tenantsOf(world));
      return results;
    },
    { bytesOf: ({ bytes = 0 }) => bytes },
  );
  return commit as Commit;
}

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
  // Only an action's own row says who has voted on it.
  const voters = actions
    .flatMap((id) => (rows.has(`actions/${id}`) ? needsOf(rows.get(`actions/${id}`) as ActionState) : []))
    .filter((key) => key.startsWith('accounts/') && !rows.has(key) && !missing.includes(key))
    .map((key) => key.slice('accounts/'.length));
  if (voters.length > 0) return loadWorld(db, author, [...commands, { accounts: voters, run() {} }], known);
  return worldOf(author, position, rows, known.halts);
}

interface Recalled {
  world: World;
  /** The actions that it takes not to exist, without knowing. */
  guessed: string[];
}

/** The world from memory alone, if all of it is known or likely. It holds only if `saveWorld` then writes it. */
function recallWorld(author: Author, commands: Command<unknown>[], known: KnownRows): Recalled | undefined {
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
    marks: rows('marks'),
    rejections: rows('rejections'),
    backlogs: rows('backlogs'),
    refusedVotes: rows('refusedVotes'),
    memories: rows('memories'),
    rulesInForce: rows('rulesInForce'),
    emergencies: rows('emergencies'),
    settings: rows('settings'),
    halts: new Rows(new Map(halts.map((halt) => [halt.id, halt]))),
    records: [],
    tenants: new Set(),
    revisions: [],
    unsigned: new Map(),
    random: randomHex,
    sign: (kind, draft) => signRecord(author, kind, draft),
  };
}

const ifCurrent = 'EXISTS (TABLE head)';

/** Writes and deletes rows of a table of keys and docs, given as two parameters. A null doc deletes. */
const putOrDelete = (table: string, first: number) => `
  ${table}_changes AS (
    SELECT unnest($${first}::text[]) AS key, unnest($${first + 1}::text[]) AS doc WHERE ${ifCurrent}
  ), ${table}_put AS (
    INSERT INTO approval.${table} SELECT * FROM ${table}_changes WHERE doc IS NOT NULL
    ON CONFLICT (key) DO UPDATE SET doc = excluded.doc
  ), ${table}_deleted AS (
    DELETE FROM approval.${table} WHERE key = ANY(ARRAY(SELECT key FROM ${table}_changes WHERE doc IS NULL))
  )`;

const names = Object.keys(actionColumns) as (keyof typeof actionColumns)[];
const changing = names.filter((name) => name !== 'id');

// In `FROM`, `unnest` would first copy each array into a temporary store of its own.
export const saveSql = `
  WITH head AS (
    UPDATE approval.head SET position = $2 WHERE position = $1
    AND NOT EXISTS (SELECT FROM approval.actions WHERE id = ANY($${15 + names.length}::text[]))
    RETURNING position
  ), records AS (
    ${outboxInsert('approval', 4)} WHERE ${ifCurrent}
  ), accounts AS (
    INSERT INTO approval.accounts (key, token_hash, doc)
    SELECT unnest($8::text[]), unnest($9::text[]), unnest($10::text[]) WHERE ${ifCurrent}
    ON CONFLICT (key) DO UPDATE SET token_hash = excluded.token_hash, doc = excluded.doc
  ), ${putOrDelete('keyed', 11)}, ${putOrDelete('halts', 13)}, actions AS (
    INSERT INTO approval.actions (${names.join()})
    SELECT ${names.map((name, index) => `unnest($${15 + index}::text[]::${actionColumns[name]}[])`).join()}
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
    announce({
      copy,
      from: loadedAt,
      to: world.position,
      ids: [...world.actions.written.keys()],
      tenants: tenantsOf(world),
    }),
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

/** Whom a commit concerns, or nothing if that may be anyone. */
function tenantsOf({ tenants, actions, accounts }: World): string[] | undefined {
  const all = new Set(tenants);
  for (const state of actions.written.values()) if (state) all.add(state.action.tenant);
  for (const account of accounts.written.values()) if (account) all.add(account.principal.tenant);
  return all.size === 0 || all.has(null) ? undefined : ([...all] as string[]);
}

function written<Row>(rows: Pick<Rows<Row>, 'written'>, prefix = '') {
  return [...rows.written].map(([key, row]) => ({
    key: prefix + key,
    row,
    doc: row === null ? null : JSON.stringify(row),
  }));
}
