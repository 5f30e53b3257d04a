import { ConfigError } from '@secondkey/config';
import {
  LogLine,
  peekStatement,
  ServiceName,
  type SignedRecord,
  type Statement,
  verifyRecord,
  verifyStatement,
} from '@secondkey/protocol';
import type { Journal, JournalEntry, Queryable, Recovering } from '@secondkey/runtime';
import { leafHash, logOrigin, parseEntry, parseNote } from '@secondkey/verifier';
import { storeFrom } from './anchoring.ts';
import { keysEverOf } from './keys.ts';
import { appendIn, type Believed, createLog, missingFrom } from './log.ts';

const linesAtOnce = 200;
const subjectsAtOnce = 500;

async function hashAt(db: Queryable, seq: number): Promise<string | undefined> {
  const [row] = await db.query<{ entry: string }>('SELECT entry FROM audit.entries WHERE seq = $1', [seq]);
  return row && leafHash(row.entry);
}

async function lastAnchor({ env, author, keys }: Recovering) {
  const auditKeys = keysEverOf(keys.current, 'audit');
  for (const listed of (await (await storeFrom(env)).list()).reverse()) {
    const note = parseNote((await listed.read()).note);
    if (note?.origin === logOrigin(author.deployment) && note.isSignedByOneOf(auditKeys))
      return { name: listed.name, size: note.size, head: note.head };
  }
  return undefined;
}

/**
 * Puts back the entries that an export has and the log lacks, byte for byte. Changes nothing unless the log then
 * holds its last anchor, since any other continuation would be a fork.
 */
export async function restoreEntries(
  audit: Recovering,
  lines: AsyncIterable<unknown[]> | Iterable<unknown[]>,
) {
  const { db, logTrust } = audit;
  const anchor = await lastAnchor(audit);
  const had = await createLog(db).size();

  function believe(seq: number, { entry: text, body }: LogLine): Believed {
    const { statement = '', time } = parseEntry(text) ?? {};
    const record = { key: '', statement, body: body ?? '' };
    // The body of an erased entry is emptied again when its erasure is appended.
    const checked = body === null ? verifyStatement(statement, logTrust) : verifyRecord(record, logTrust);
    if (checked.ok) return { record, statement: checked.statement, time };
    throw new ConfigError(`Entry ${seq} of the export is not to be believed: ${checked.reason}.`);
  }

  return db.transaction(async (transaction) => {
    let size = 0;
    let batch: LogLine[] = [];
    async function flush(): Promise<void> {
      const last = batch.at(-1);
      const first = size - batch.length;
      const fresh = batch.flatMap((line, at) => (first + at < had ? [] : believe(first + at, line)));
      batch = [];
      if (fresh.length > 0) await appendIn(transaction, fresh);
      if (last && (await hashAt(transaction, size - 1)) !== leafHash(last.entry))
        throw new ConfigError(`The export and the restored log differ at or before entry ${size - 1}.`);
    }

    for await (const page of lines) {
      for (const input of page) {
        const line = LogLine.safeParse(input).data;
        if (!line) throw new ConfigError(`Entry ${size} of the export is not well-formed.`);
        size++;
        if (batch.push(line) === linesAtOnce) await flush();
      }
    }
    await flush();

    const [bare] = await transaction.query<{ seq: number }>(
      `SELECT seq FROM audit.entries WHERE seq >= $1 AND body = '' ORDER BY seq LIMIT 1`,
      [had],
    );
    if (bare) throw new ConfigError(`Entry ${bare.seq} of the export has no body, and no entry erases it.`);

    size = Math.max(size, had);
    if (anchor && (await hashAt(transaction, anchor.size - 1)) !== anchor.head) {
      throw new ConfigError(
        `The log has ${size} entries and does not hold the anchor ${anchor.name}, which covers ${anchor.size}. ` +
          'Give an export that was made after that anchor.',
      );
    }
    return { added: size - had };
  });
}

/** A record that the log lacks, and will go on lacking, because its key was retired as stolen. */
export type Dropped = Pick<Statement, 'writer' | 'type' | 'subject' | 'time'>;

/** Appends those of the records that are signed and not in the log yet. */
export function appendMissing({ db, trust, keys }: Recovering, records: SignedRecord[]) {
  const everTrusted = {
    deployment: trust.deployment,
    keys: Object.fromEntries(
      ServiceName.options.map((service) => [service, keysEverOf(keys.current, service)]),
    ),
  };
  const believed: Believed[] = [];
  const retired: Believed[] = [];
  for (const record of records) {
    const now = verifyRecord(record, trust);
    const ever = now.ok ? now : verifyRecord(record, everTrusted);
    if (ever.ok) (now.ok ? believed : retired).push({ record, statement: ever.statement });
  }
  return db.transaction(async (transaction) => {
    const { head: before } = await appendIn(transaction, []);
    const added = (await appendIn(transaction, believed)).head.size - before.size;
    const dropped = (await missingFrom(transaction, retired)).map(
      ({ statement: { writer, type, subject, time } }): Dropped => ({ writer, type, subject, time }),
    );
    return { added, dropped };
  });
}

/** When the approval service signed the last of its records that the log has, or 0. */
export async function lastDecisionAt({ db }: Recovering): Promise<number> {
  const [last] = await db.query<{ entry: string }>(
    `SELECT entry FROM audit.entries WHERE starts_with(record, 'approval ') ORDER BY seq DESC LIMIT 1`,
  );
  const statement = peekStatement(parseEntry(last?.entry ?? '')?.statement ?? '');
  return statement ? Date.parse(statement.time) : 0;
}

export async function* readJournal({ db }: Recovering): Journal {
  const log = createLog(db);
  const bodyAt = async (seq: number) => (await log.bodies([seq])).get(seq) ?? null;

  for (let after: string | undefined = ''; after !== undefined; ) {
    const rows: { seq: number; subject: string; entry: string }[] = await db.query(
      `SELECT seq, subject, entry FROM audit.entries WHERE subject IN (
         SELECT DISTINCT subject FROM audit.entries WHERE subject > $1 ORDER BY subject LIMIT ${subjectsAtOnce}
       ) ORDER BY subject, seq`,
      [after],
    );
    const subjects = new Map<string, JournalEntry[]>();
    for (const { seq, subject, entry } of rows) {
      const jws = parseEntry(entry)?.statement ?? '';
      const statement = peekStatement(jws);
      if (!statement) throw new ConfigError(`Entry ${seq} of the log is not well-formed.`);
      const entries = subjects.get(subject) ?? [];
      entries.push({ statement, jws, body: () => bodyAt(seq) });
      subjects.set(subject, entries);
    }
    yield [...subjects.values()];
    after = rows.at(-1)?.subject;
  }
}
