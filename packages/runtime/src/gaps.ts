import { type GapKeeper, type Place, placeKey } from '@secondkey/kafka';
import { type Author, describeGap, kinds, sha256, type SignedRecord, signRecord } from '@secondkey/protocol';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import { columns, type Queryable } from './database/database.ts';
import { counterIn } from './readings.ts';

type Memory = Pick<GapKeeper, 'recall' | 'remember'>;

function inDatabase(db: Queryable, schema: string): Memory {
  return {
    recall: () => db.query<Place>(`SELECT topic, partition, "offset" FROM ${schema}.offsets`),
    async remember(places) {
      await db.query(
        `INSERT INTO ${schema}.offsets SELECT * FROM unnest($1::text[], $2::int[], $3::bigint[]) ORDER BY 1, 2
         ON CONFLICT (topic, partition) DO UPDATE SET "offset" = excluded."offset"`,
        columns(places, 'topic', 'partition', 'offset'),
      );
    },
  };
}

function inProcess(): Memory {
  const known = new Map<string, Place>();
  return {
    recall: async () => [...known.values()],
    remember: async (places) => places.forEach((place) => known.set(placeKey(place), place)),
  };
}

const name = 'secondkey_kafka_gap_records_total';
const help = 'Records that Kafka dropped before they were read. A gap of unknown size counts as one';

/** Logs and counts a service's gaps, and hands `keep` the signed record of each. */
export function gapKeeper(
  { author, log, metrics, db }: { author: Author; log: Logger; metrics: Registry; db?: Queryable },
  keep: (record: SignedRecord) => Promise<void>,
): GapKeeper {
  const missed = counterIn(metrics, { name, help, labelNames: ['topic'] });
  return {
    ...(db ? inDatabase(db, author.writer) : inProcess()),
    async report(gap) {
      log.error(gap, describeGap(author.writer, gap));
      // The id makes it a repeat when several copies find one gap.
      const draft = { id: sha256(JSON.stringify(gap)), subject: 'gap', tenant: null, at: Date.now() };
      await keep(signRecord(author, kinds.gap, { ...draft, data: {}, claims: gap }));
      missed.inc({ topic: gap.topic }, gap.cause === 'retention' ? gap.to - gap.from : 1);
    },
  };
}
