import { setTimeout } from 'node:timers/promises';
import { asOutage, groupCommit } from '@secondkey/async';
import {
  isKind,
  kinds,
  type LogPage,
  peekStatement,
  type SignedRecord,
  Statement,
  stepsOf,
  toTime,
} from '@secondkey/protocol';
import { columns, type Database, type Queryable, setAsideTable, uncompressed } from '@secondkey/runtime';
import { formatEntry, Frontier, leafHash, type Node, noEntry } from '@secondkey/verifier';
import { partTexts, putTogether, type StoredBody, takeApart } from './parts.ts';

/** A page ends early once it holds this much. */
const pageBytesMax = 8 * 1024 * 1024;
/** No action waits for the log, so after a small write it rests, and leaves the disk and the processor to those that do. */
const restMs = 20;
const fullGroup = 256;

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

/** What makes a second delivery a repeat. */
const identityOf = ({ statement: { writer, type, id } }: Believed) => `${writer} ${type} ${id}`;

const erasureIn = ({ statement }: Believed) =>
  isKind(statement, kinds.action)
    ? stepsOf(statement.claims).find(({ erased }) => erased)?.erased
    : undefined;

const isKept =
  'subject <> ALL($11::text[]) AND NOT EXISTS (SELECT FROM audit.erased WHERE erased.subject = line.subject)';

// An erasure takes the bodies of its action's entries with it, and of those that arrive later. `$17` are spared.
const appendSql = `
  WITH head AS (
    UPDATE audit.head SET size = $2, hash = $3, frontier = $4::text[] WHERE size = $1 RETURNING size
  ), erasing AS (
    INSERT INTO audit.erased SELECT unnest($11::text[]) WHERE EXISTS (TABLE head) ON CONFLICT DO NOTHING
  ), emptied AS (
    UPDATE audit.entries SET body = NULL, parts = NULL, parts_length = NULL WHERE subject = ANY($11::text[]) AND EXISTS (TABLE head)
  ), dropped AS (
    DELETE FROM audit.parts WHERE subject = ANY($11::text[]) AND EXISTS (TABLE head)
  ), shared AS (
    INSERT INTO audit.parts SELECT * FROM unnest($14::text[], $15::text[], $16::text[]) AS line (subject, hash, text)
    WHERE EXISTS (TABLE head) AND ${isKept} ON CONFLICT DO NOTHING
  ), added AS (
    INSERT INTO audit.entries (seq, record, subject, nodes, entry, body, parts, parts_length)
    SELECT seq, record, subject, decode(nodes, 'hex'), entry, kept.*
    FROM unnest($5::bigint[], $6::text[], $7::text[], $8::text[], $9::text[], $10::text[], $12::text[], $13::int[])
      AS line (seq, record, subject, nodes, entry, body, parts, parts_length)
    LEFT JOIN LATERAL (SELECT body, parts, parts_length WHERE seq = ANY($17::bigint[]) OR ${isKept}) kept ON true
    WHERE EXISTS (TABLE head)
  )
  TABLE head`;

/** Chains records after `head`, in one statement. Gives the new head, or nothing if the head has moved. */
async function write(db: Queryable, head: Head, records: readonly Believed[]): Promise<Head | undefined> {
  const tree = new Frontier(head.size, [...head.frontier]);
  const time = toTime(Date.now());
  let { hash } = head;
  const shared = new Map<string, { subject: string; hash: string; text: string }>();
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
    const isSpared = erasures.get(subject) === believed && erasureIn(believed)?.withheld;
    if (isSpared) spared.push(seq);
    const { rest, parts } = isSpared ? { rest: body, parts: [] } : takeApart(body);
    for (const part of parts) shared.set(subject + part.hash, { subject, ...part });
    const hashes = parts.map((part) => part.hash).join(' ') || null;
    return {
      seq,
      record: identityOf(believed),
      subject,
      nodes,
      entry,
      body: rest,
      hashes,
      length: hashes && body.length - rest.length,
    };
  });
  const lines = columns(rows, 'seq', 'record', 'subject', 'nodes', 'entry', 'body');
  const moved = await db.query(appendSql, [
    head.size,
    tree.size,
    hash,
    tree.hashes,
    ...lines,
    [...erasures.keys()],
    ...columns(rows, 'hashes', 'length'),
    ...columns([...shared.values()], 'subject', 'hash', 'text'),
    spared,
  ]);
  return moved.length > 0 ? { size: tree.size, hash, frontier: tree.hashes } : undefined;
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
export async function appendIn(transaction: Queryable, records: readonly Believed[]): Promise<Head> {
  const [head] = await transaction.query<Head>('SELECT * FROM audit.head FOR UPDATE');
  const next = head && (await write(transaction, head, await missingFrom(transaction, records)));
  if (!next) throw new Error('the log has lost its head');
  return next;
}

/** Any entry about an erased action counts, since a late one has passed through its writer's tables with its body. */
export async function erasuresAfter(db: Queryable, place: number) {
  const [found] = await db.query<{ isAny: boolean; end: number }>(
    `SELECT coalesce((SELECT max(seq) + 1 FROM audit.entries), 0) AS "end",
       EXISTS (SELECT FROM audit.entries JOIN audit.erased USING (subject) WHERE seq >= $1) AS "isAny"`,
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
  let expected: Head | undefined;

  const append = groupCommit<Believed>(
    async (records) => {
      const head = expected;
      expected = undefined;
      // One round trip when the guess holds. A repeat breaks the unique index, and takes the long way.
      expected = head && (await write(db, head, records).catch(() => undefined));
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
      const rows = await db.query<StoredBody & { entry: string }>(
        `SELECT entry, body, CASE WHEN parts IS NOT NULL THEN ${partTexts} END AS parts FROM (
           SELECT seq, subject, entry, body, parts,
             sum(octet_length(body) + coalesce(parts_length, 0)) OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
           FROM audit.entries WHERE seq >= $1 ORDER BY seq LIMIT $2::int
         ) entries WHERE coalesce(before, 0) < ${pageBytesMax} ORDER BY seq`,
        [from, limit],
      );
      return { lines: rows.map((row) => ({ entry: row.entry, body: putTogether(row) })), size: await size() };
    },

    async bodies(seqs: number[]): Promise<Map<number, string | null>> {
      const rows = await db.query<StoredBody & { seq: number }>(
        `SELECT seq, body, ${partTexts} AS parts FROM audit.entries WHERE seq = ANY($1::bigint[])`,
        [seqs],
      );
      return new Map(rows.map((row) => [row.seq, putTogether(row)]));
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
