import { groupCommit } from '@secondkey/async';
import {
  kinds,
  type SetAsideReason,
  sha256,
  type SignedRecord,
  signRecord,
  type Topic,
} from '@secondkey/protocol';
import { columns, type Queryable } from './database/database.ts';
import type { ServiceContext } from './service.ts';

const samplesMax = 20;
const summaryGapMsMin = 1000;
const summaryGapMsMax = 60_000;
/** Longer than a topic keeps a record, so that a redelivery is always known as one. */
const rememberDays = 30;

export const setAsideTable = (schema: string) => `
  CREATE TABLE ${schema}.set_aside (
    digest text PRIMARY KEY,
    topic text NOT NULL,
    reason text NOT NULL,
    reported boolean NOT NULL DEFAULT false,
    seen_at timestamptz NOT NULL DEFAULT now()
  );
  CREATE INDEX ON ${schema}.set_aside (reported, seen_at);`;

interface Sample {
  topic: Topic;
  reason: SetAsideReason;
  digest: string;
}

/** Stores a summary in the given transaction, and returns what to do once that has committed. */
type Report = (transaction: Queryable, summary: SignedRecord) => Promise<(() => void) | void>;

/**
 * Notes each record that was not believed, once, and reports them in summaries that grow further apart
 * while they keep coming, so that a flood cannot fill the audit log. Needs `setAsideTable`.
 */
export function setAsideLedger(
  context: ServiceContext,
  report: Report,
): (topic: Topic, record: SignedRecord, reason: SetAsideReason) => Promise<void> {
  const { author, db, log } = context;
  const table = `${author.writer}.set_aside`;
  let reportedAt = 0;
  let gapMs = summaryGapMsMin;

  async function summarise(transaction: Queryable) {
    const [found] = await transaction.query<{ count: number; samples: Sample[] }>(
      `WITH taken AS (UPDATE ${table} SET reported = true WHERE NOT reported RETURNING topic, reason, digest)
       SELECT count(*) AS count, (SELECT json_agg(s) FROM (TABLE taken LIMIT ${samplesMax}) s) AS samples FROM taken`,
    );
    if (!found?.count) return undefined;
    const { count, samples } = found;
    const at = Date.now();
    gapMs =
      at - reportedAt < 2 * gapMs + summaryGapMsMin ? Math.min(2 * gapMs, summaryGapMsMax) : summaryGapMsMin;
    reportedAt = at;
    log.warn({ count }, 'set aside records that were unsigned, malformed, wrongly signed or part of a flood');
    const draft = { subject: 'set-aside', tenant: null, at, data: { samples }, claims: { count } };
    return report(transaction, signRecord(author, kinds.setAside, draft));
  }

  context.every('summarise set-aside records', summaryGapMsMin, async () => {
    if (Date.now() - reportedAt < gapMs) return;
    const unreported = await db.query(`SELECT 1 FROM ${table} WHERE NOT reported LIMIT 1`);
    if (unreported.length > 0) (await db.transaction(summarise))?.();
  });
  context.every('forget old set-aside records', 3_600_000, async () => {
    await db.query(
      `DELETE FROM ${table} WHERE reported AND seen_at < now() - interval '${rememberDays} days'`,
    );
  });

  const note = groupCommit<Sample>(async (samples) => {
    await db.query(
      `INSERT INTO ${table} (digest, topic, reason)
       SELECT * FROM unnest($1::text[], $2::text[], $3::text[]) ORDER BY 1 ON CONFLICT DO NOTHING`,
      columns(samples, 'digest', 'topic', 'reason'),
    );
  });
  return (topic, { key, statement, body }, reason) =>
    note({ topic, reason, digest: sha256(JSON.stringify([topic, key, statement, body])) });
}
