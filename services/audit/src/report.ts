// A page depends only on where it starts, so a report of any length needs no memory of the pages before.
import { isFinal, kinds, peekKind, type ReportPage, type ReportQuery, stepsOf } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { parseEntry } from '@secondkey/verifier';
import type { Log } from './log.ts';
import type { LoggedEmergency } from './report-emergencies.ts';
import { type Logged, rowOf } from './report-row.ts';

const entriesAtOnce = 3000;
/** A page ends early once its bodies come to this much. */
const pageBytesMax = 8 * 1024 * 1024;
/** More than the clocks of the approval and audit services can differ by. */
const clockSlackMs = 3_600_000;

const isAction = (table: string) => `starts_with(${table}.record, 'approval ${kinds.action.type} ')`;
const select = `SELECT seq, entry, coalesce(octet_length(body), 0) + coalesce(parts_length, 0) AS bytes
  FROM audit.entries WHERE ${isAction('entries')}`;
const stretchSql = `${select} AND seq >= $1 AND seq < $2`;
// As a subquery with a value, this is one lookup for each entry, whatever the planner believes of the table.
const isFirst = `seq = (
  SELECT min(seq + 0) FROM audit.entries own WHERE own.subject = entries.subject AND ${isAction('own')}
)`;

const selectEmergencies = `SELECT seq, entry FROM audit.entries
  WHERE starts_with(record, 'approval ${kinds.emergency.type} ')`;

type Sized = Logged & {
  bytes: number;
  /** Where its body is, if not at `seq`. */
  bodySeq?: number;
};

export function createReporter(db: Queryable, log: Log) {
  async function find(sql: string, params: unknown[]): Promise<Sized[]> {
    const rows = await db.query<{ seq: number; entry: string; bytes: number }>(sql, params);
    return rows.map(({ seq, entry, bytes }) => {
      const statement = peekKind(parseEntry(entry)?.statement ?? '', kinds.action);
      if (!statement) throw new Error(`entry ${seq} of the log is not well-formed`);
      return { seq, statement, bytes };
    });
  }

  async function findEmergencies(where: string, params: unknown[]): Promise<LoggedEmergency[]> {
    const rows = await db.query<{ seq: number; entry: string }>(
      `${selectEmergencies} AND ${where} ORDER BY seq`,
      params,
    );
    if (rows.length === 0) return [];
    const bodies = await log.bodies(rows.map(({ seq }) => seq));
    return rows.map(({ seq, entry }) => {
      const statement = peekKind(parseEntry(entry)?.statement ?? '', kinds.emergency);
      if (!statement) throw new Error(`entry ${seq} of the log is not well-formed`);
      return { seq, statement, body: bodies.get(seq) ?? null };
    });
  }

  /** A review is no revision, but a feed tells of it: as the action's last revision again, at the review's place and time. */
  async function reviewsAsRevisions(start: number, end: number): Promise<Sized[]> {
    const records = await findEmergencies('seq >= $1 AND seq < $2', [start, end]);
    if (records.length === 0) return [];
    const bySubject = await revisionsOf(records);
    return records.flatMap(({ seq, statement: { subject, time } }) => {
      const last = bySubject.get(subject)?.findLast((revision) => revision.seq < seq);
      return last ? { ...last, seq, bodySeq: last.seq, statement: { ...last.statement, time } } : [];
    });
  }

  /** No action that was proposed at this time or later has an entry before the one that this gives. */
  async function firstSince(at: number, size: number): Promise<number> {
    let [low, high] = [0, size];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      const [row] = await db.query<{ entry: string }>('SELECT entry FROM audit.entries WHERE seq = $1', [
        middle,
      ]);
      if (Date.parse(parseEntry(row?.entry ?? '')?.time ?? '') < at - clockSlackMs) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  async function revisionsOf(wanted: { statement: { subject: string } }[]): Promise<Map<string, Sized[]>> {
    const bySubject = new Map(wanted.map(({ statement }) => [statement.subject, [] as Sized[]]));
    const all = await find(`${select} AND subject = ANY($1::text[])`, [[...bySubject.keys()]]);
    for (const revision of all.sort((a, b) => a.statement.claims.revision - b.statement.claims.revision))
      bySubject.get(revision.statement.subject)?.push(revision);
    return bySubject;
  }

  return async function report({
    tenant,
    from,
    to = Infinity,
    cursor,
    feed,
  }: ReportQuery): Promise<ReportPage> {
    const size = await log.size();
    const start = cursor ?? (from === undefined ? 0 : await firstSince(from, size));
    let end = Math.max(start, Math.min(start + entriesAtOnce, size));
    const stretch = await find(`${stretchSql} ${feed ? '' : `AND ${isFirst}`} ORDER BY seq`, [start, end]);
    if (feed) stretch.push(...(await reviewsAsRevisions(start, end)));
    const wanted = stretch
      .sort((a, b) => a.seq - b.seq)
      .filter(
        ({ statement: { claims, ...statement } }) =>
          (tenant ?? statement.tenant) === statement.tenant &&
          (feed
            ? isFinal(claims.status) || claims.status === 'unknown'
            : claims.revision > 1 || Date.parse(statement.time) < to),
      );

    const bySubject = await revisionsOf(wanted);
    const actions: { revisions: Sized[]; last: Sized }[] = [];
    let bytes = 0;
    for (const found of wanted) {
      if (bytes > pageBytesMax) {
        end = found.seq;
        break;
      }
      const all = bySubject.get(found.statement.subject) ?? [];
      const last = feed ? found : (all.at(-1) ?? found);
      const revisions = all.filter(
        ({ statement }) => statement.claims.revision <= last.statement.claims.revision,
      );
      const at = Date.parse((feed ? found : (revisions[0] ?? found)).statement.time);
      if (at < (from ?? 0) || at >= to) continue;
      actions.push({ revisions, last });
      bytes += last.bytes;
    }
    const bodies = await log.bodies(actions.map(({ last }) => last.bodySeq ?? last.seq));
    const declared = actions.flatMap(({ revisions, last }) =>
      revisions.some(({ statement }) => stepsOf(statement.claims).some(({ vote }) => vote?.emergency))
        ? last.statement.subject
        : [],
    );
    const emergencies =
      declared.length > 0 ? await findEmergencies('subject = ANY($1::text[])', [declared]) : [];
    const rows = actions.map(({ revisions, last }) => {
      const own = emergencies.filter(
        ({ seq, statement }) => statement.subject === last.statement.subject && (!feed || seq <= last.seq),
      );
      return rowOf(revisions, last, bodies.get(last.bodySeq ?? last.seq) ?? null, own);
    });
    return { rows, cursor: end, size };
  };
}
