import { setTimeout } from 'node:timers/promises';
import { asOutage, groupCommit } from '@secondkey/async';
import {
  isKind,
  kinds,
  type LogPage,
  peekStatement,
  sha256,
  type SignedRecord,
  Statement,
  stepsOf,
  toTime,
} from '@secondkey/protocol';
import { columns, type Database, type Queryable, setAsideTable, uncompressed } from '@secondkey/runtime';
import {
  abridge,
  actionOf,
  basesMax,
  formatEntry,
  Frontier,
  leafHash,
  type Node,
  noEntry,
  parseEntry,
  RecentBodies,
} from '@secondkey/verifier';
import { readWhole } from './bodies.ts';
import { witnessTables } from './witnesses/tables.ts';

/** A page ends early once it holds this much. */
const pageBytesMax = 8 * 1024 * 1024;
/** No action waits for the log, so after a small write it rests, and leaves the disk and the processor to those that do. */
const restMs = 20;
const fullGroup = 256;
/** An action whose bodies are no longer among these costs one more query. */
const recentBytesMax = 4 * 1024 * 1024;

// `nodes` holds the hashes of the subtrees that an entry completes, by level, starting with its own.
export const migrations = [
  `CREATE TABLE audit.head (size bigint NOT NULL, hash text NOT NULL, frontier text[] NOT NULL);
  INSERT INTO audit.head VALUES (0, '${noEntry}', '{}');
  CREATE TABLE audit.entries (
    seq bigint PRIMARY KEY,
    record text COLLATE "C" NOT NULL UNIQUE,
    subject text COLLATE "C" NOT NULL,
    nodes bytea NOT NULL,
    entry text NOT NULL,
    body text
  ) ${uncompressed};
  CREATE INDEX ON audit.entries (subject);
  CREATE TABLE audit.erased (subject text COLLATE "C" PRIMARY KEY);
  ${setAsideTable('audit')}`,
  // Principals of many tenants share a name. The function gives null, never an error, for a damaged entry.
  `CREATE FUNCTION audit.tenant_of(entry text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT substring(
      encode(decode(translate(left(payload, length(payload) / 4 * 4), '-_', '+/'), 'base64'), 'escape')
      FROM '"tenant":"([^"]{1,128})"'
    ) FROM substring(entry FROM '"statement":"[^.]*[.]([A-Za-z0-9_-]*)') AS payload
  $$;
  CREATE INDEX ON audit.entries (subject, audit.tenant_of(entry))
    WHERE split_part(record, ' ', 2) = 'secondkey.principal.v1'`,
  // `parts` has their hashes, with spaces between, and `parts_length` the length of their texts.
  `ALTER TABLE audit.entries ADD parts text, ADD parts_length int;
  CREATE TABLE audit.parts (subject text COLLATE "C", hash text COLLATE "C", text text NOT NULL, PRIMARY KEY (subject, hash))`,
  // Where `copies` has the JSON of its bases and copies, `body` is the rest, and `parts_length` the length left out.
  'ALTER TABLE audit.entries ADD copies text',
  witnessTables,
];

/** A record that has been believed. */
export interface Believed {
  record: SignedRecord;
  statement: Statement;
  /** When it was first appended, for an entry that is being put back. */
  time?: string;
}

export const ownRecord = (record: SignedRecord): Believed => ({
  record,
  statement: Statement.parse(peekStatement(record.statement)),
});

interface Head {
  size: number;
  hash: string;
  frontier: string[];
}

/** A head, and some bodies of the entries before it. */
interface Tip {
  head: Head;
  recent: RecentBodies;
}

/** What makes a second delivery a repeat. */
const identityOf = ({ statement: { writer, type, id } }: Believed) => `${writer} ${type} ${id}`;

const erasureIn = ({ statement }: Believed) =>
  isKind(statement, kinds.action)
    ? stepsOf(statement.claims).find(({ erased }) => erased)?.erased
    : undefined;

const isKept =
  'subject <> ALL($11::text[]) AND NOT EXISTS (SELECT FROM audit.erased WHERE erased.subject = line.subject)';

// An erasure takes the bodies of its action's entries with it, and of those that arrive later. `$14` are spared.
const appendSql = `
  WITH head AS (
    UPDATE audit.head SET size = $2, hash = $3, frontier = $4::text[] WHERE hash = $1 RETURNING size
  ), erasing AS (
    INSERT INTO audit.erased SELECT unnest($11::text[]) WHERE EXISTS (TABLE head) ON CONFLICT DO NOTHING
  ), emptied AS (
    UPDATE audit.entries SET body = NULL, copies = NULL, parts = NULL, parts_length = NULL
    WHERE subject = ANY($11::text[]) AND EXISTS (TABLE head)
  ), dropped AS (
    DELETE FROM audit.parts WHERE subject = ANY($11::text[]) AND EXISTS (TABLE head)
  ), added AS (
    INSERT INTO audit.entries (seq, record, subject, nodes, entry, body, copies, parts_length)
    SELECT seq, record, subject, decode(nodes, 'hex'), entry, kept.*
    FROM unnest($5::bigint[], $6::text[], $7::text[], $8::text[], $9::text[], $10::text[], $12::text[], $13::int[])
      AS line (seq, record, subject, nodes, entry, body, copies, parts_length)
    LEFT JOIN LATERAL (SELECT body, copies, parts_length WHERE seq = ANY($14::bigint[]) OR ${isKept}) kept ON true
    WHERE EXISTS (TABLE head)
  )
  TABLE head`;

const lastOfEachSql = `
  SELECT own.* FROM unnest($1::text[]) AS action, LATERAL (
    SELECT seq, subject, copies FROM audit.entries WHERE subject = action ORDER BY seq + 0 DESC LIMIT ${basesMax}
  ) own`;

/** Reads the last bodies of those of the records' actions that have begun, and that `recent` does not know. */
async function recall(db: Queryable, recent: RecentBodies, records: readonly Believed[]): Promise<void> {
  const begun = new Set<string>();
  const unknown = new Set<string>();
  for (const { statement } of records) {
    const action = actionOf(statement);
    if (action === undefined || begun.has(action) || recent.basesOf(action).length > 0) continue;
    (isKind(statement, kinds.action) && statement.claims.revision === 1 ? begun : unknown).add(action);
  }
  if (unknown.size === 0) return;
  for (const { seq, subject, entry, body } of await readWhole(db, lastOfEachSql, [[...unknown]])) {
    // What is copied from a damaged body would be lost when that body is mended.
    const isSound = body && sha256(body) === peekStatement(parseEntry(entry)?.statement ?? '')?.bodyHash;
    if (isSound) recent.add({ seq, body }, subject);
  }
}

/**
 * Chains records after `head`, in one statement. Gives the new head, or nothing if the head has moved.
 * `recent` is then of no further use, since it holds bodies that the log does not.
 */
async function write(
  db: Queryable,
  { head, recent }: Tip,
  records: readonly Believed[],
): Promise<Tip | undefined> {
  await recall(db, recent, records);
  const tree = new Frontier(head.size, [...head.frontier]);
  const time = toTime(Date.now());
  let { hash } = head;
  const erasures = new Map(
    records.flatMap((believed) =>
      erasureIn(believed) ? [[believed.statement.subject, believed] as const] : [],
    ),
  );
  const spared: number[] = [];
  const rows = records.map((believed) => {
    const { statement, body } = believed.record;
    const { subject } = believed.statement;
    const seq = tree.size;
    const entry = formatEntry({ seq, time: believed.time ?? time, prev: hash, statement });
    hash = leafHash(entry);
    const nodes = tree.append(hash).join('');
    const row = {
      seq,
      record: identityOf(believed),
      subject,
      nodes,
      entry,
      body,
      copies: null,
      leftOut: null,
    };
    const isSpared = erasures.get(subject) === believed && erasureIn(believed)?.withheld;
    if (isSpared) spared.push(seq);
    const action = actionOf(believed.statement);
    if (isSpared || action === undefined) return row;

    const { rest, ...copies } = abridge(entry, body, recent.basesOf(action));
    recent.add({ seq, body }, action);
    return { ...row, body: rest, copies: JSON.stringify(copies), leftOut: body.length - rest.length };
  });
  const moved = await db.query(appendSql, [
    head.hash,
    tree.size,
    hash,
    tree.hashes,
    ...columns(rows, 'seq', 'record', 'subject', 'nodes', 'entry', 'body'),
    [...erasures.keys()],
    ...columns(rows, 'copies', 'leftOut'),
    spared,
  ]);
  return moved.length > 0 ? { head: { size: tree.size, hash, frontier: tree.hashes }, recent } : undefined;
}

/** Those of the records that the log lacks, each once. */
export async function missingFrom(db: Queryable, records: readonly Believed[]): Promise<Believed[]> {
  const fresh = new Map(records.toReversed().map((record) => [identityOf(record), record]));
  const known = await db.query<{ record: string }>(
    'SELECT record FROM audit.entries WHERE record = ANY($1::text[])',
    [[...fresh.keys()]],
  );
  for (const { record } of known) fresh.delete(record);
  return [...fresh.values()].reverse();
}

/** Appends the records that are not in the log yet, under the lock on its head. */
export async function appendIn(transaction: Queryable, records: readonly Believed[]): Promise<Tip> {
  const [head] = await transaction.query<Head>('SELECT * FROM audit.head FOR UPDATE');
  const recent = new RecentBodies(recentBytesMax);
  const next = head && (await write(transaction, { head, recent }, await missingFrom(transaction, records)));
  if (!next) throw new Error('the log has lost its head');
  return next;
}

/** Any entry about an erased action counts, since a late one has passed through its writer's tables with its body. */
export async function erasuresAfter(db: Queryable, place: number) {
  // As a join, its plan would read every entry in the order of subjects.
  const [found] = await db.query<{ isAny: boolean; end: number }>(
    `SELECT coalesce((SELECT max(seq) + 1 FROM audit.entries), 0) AS "end",
       EXISTS (
         SELECT FROM audit.entries
         WHERE seq >= $1 AND (SELECT true FROM audit.erased WHERE erased.subject = entries.subject)
       ) AS "isAny"`,
    [place],
  );
  return found ?? { isAny: false, end: place };
}

/** Unless Postgres refused a value, the fault is the log's. Records must wait until it is mended, or all would be lost. */
function blameLog(error: { code?: string }): never {
  throw /^(22|54)\w{3}$/.test(error.code ?? '') ? error : asOutage(error);
}

export type Log = ReturnType<typeof createLog>;

export function createLog(db: Database) {
  /** Where this copy left the head, while it has seen no rival and no repeat. */
  let expected: Tip | undefined;

  const append = groupCommit<Believed>(
    async (records) => {
      const tip = expected;
      expected = undefined;
      // One round trip when the guess holds. A repeat breaks the unique index, and takes the long way.
      expected = tip && (await write(db, tip, records).catch(() => undefined));
      expected ??= await db.transaction((transaction) => appendIn(transaction, records)).catch(blameLog);
      if (records.length < fullGroup) await setTimeout(restMs);
    },
    { countMax: 1024, bytesOf: ({ record }) => record.body.length },
  );

  /** Counted from the entries, so that it is true even of a log that has been cut short. */
  async function size(): Promise<number> {
    const [last] = await db.query<{ seq: number | null }>('SELECT max(seq) AS seq FROM audit.entries');
    return (last?.seq ?? -1) + 1;
  }

  return {
    append,
    size,

    async page(from: number, limit: number): Promise<LogPage> {
      const rows = await readWhole(
        db,
        `SELECT seq, subject, copies FROM (
           SELECT seq, subject, copies,
             sum(octet_length(body) + coalesce(parts_length, 0)) OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
           FROM audit.entries WHERE seq >= $1 ORDER BY seq LIMIT $2::int
         ) entries WHERE coalesce(before, 0) < ${pageBytesMax}`,
        [from, limit],
      );
      return { lines: rows.map(({ entry, body }) => ({ entry, body })), size: await size() };
    },

    async bodies(seqs: number[]): Promise<Map<number, string | null>> {
      const wanted = 'SELECT seq, subject, copies FROM audit.entries WHERE seq = ANY($1::bigint[])';
      return new Map((await readWhole(db, wanted, [seqs])).map(({ seq, body }) => [seq, body]));
    },

    /** A node that the log has lost is the empty string, which fits no tree. */
    async nodes(nodes: Node[]): Promise<string[]> {
      const lastLeaves = nodes.map(({ level, index }) => (index + 1) * 2 ** level - 1);
      const rows = await db.query<{ seq: number; nodes: string }>(
        `SELECT seq, encode(nodes, 'hex') AS nodes FROM audit.entries WHERE seq = ANY($1::bigint[])`,
        [lastLeaves],
      );
      const stored = new Map(rows.map((row) => [row.seq, row.nodes]));
      return nodes.map(
        ({ level }, at) => stored.get(lastLeaves[at] ?? -1)?.slice(64 * level, 64 * (level + 1)) ?? '',
      );
    },
  };
}
