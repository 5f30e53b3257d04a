import { groupCommit } from '@secondkey/async';
import type { SignedRecord } from '@secondkey/protocol';
import { columns, type Queryable } from '@secondkey/runtime';
import type { Holder } from '../load/shares.ts';

/** After this long, a page that its copy has not finished is any copy's to take. */
const leaseSeconds = 15;
const pageCountMax = 128;

interface DeferredRow extends Holder {
  bytes: number;
  record: SignedRecord;
}

/** Proposals from Kafka that wait for their agent's turn. */
export function createDeferredStore(db: Queryable) {
  return {
    add: groupCommit<DeferredRow>(
      async (rows) => {
        const docs = rows.map((row) => ({ ...row, bytes: `${row.bytes}`, doc: JSON.stringify(row.record) }));
        await db.query(
          `INSERT INTO approval.deferred (tenant, agent, bytes, doc)
           SELECT * FROM unnest($1::text[], $2::text[], $3::text[]::int[], $4::text[])`,
          columns(docs, 'tenant', 'id', 'bytes', 'doc'),
        );
      },
      { countMax: 1024, bytesOf: ({ bytes }) => bytes },
    ),

    totals: () =>
      db.query<Holder & { bytes: number; count: number }>(
        'SELECT tenant, agent AS id, sum(bytes) AS bytes, count(*) FROM approval.deferred GROUP BY 1, 2',
      ),

    /** Leases an agent's oldest, up to the one that passes `bytesMax`. */
    async lease({ tenant, id }: Holder, bytesMax: number) {
      const rows = await db.query<{ position: number; doc: string }>(
        `WITH oldest AS (
           SELECT position, bytes FROM approval.deferred WHERE tenant = $1 AND agent = $2 AND due <= now()
           ORDER BY position LIMIT ${pageCountMax} FOR UPDATE SKIP LOCKED
         ), sized AS (SELECT position, sum(bytes) OVER (ORDER BY position) - bytes AS before FROM oldest)
         UPDATE approval.deferred SET due = now() + interval '${leaseSeconds} seconds'
         WHERE position = ANY(ARRAY(SELECT position FROM sized WHERE before < $3::int))
         RETURNING position, doc`,
        [tenant, id, bytesMax],
      );
      return rows
        .sort((a, b) => a.position - b.position)
        .map(({ position, doc }) => ({ position, record: JSON.parse(doc) as SignedRecord }));
    },

    async remove(positions: number[]): Promise<void> {
      await db.query('DELETE FROM approval.deferred WHERE position = ANY($1::text[]::bigint[])', [
        positions.map(String),
      ]);
    },
  };
}
