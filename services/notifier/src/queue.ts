import { kinds, type NoticeClaims, randomHex, signRecord } from '@secondkey/protocol';
import { counterIn, type Queryable, type ServiceContext } from '@secondkey/runtime';
import type { Parcel } from './channels/channel.ts';
import type { Route } from './config.ts';
import { withCount } from './rules/alerts.ts';

/** How long a dead copy's routes wait for another. */
export const leaseMs = 4000;

const after = (ms: string) => `now() + ${ms}::int * interval '1 millisecond'`;
const isDue = 'd.doc IS NOT NULL AND d.due <= now() AND d.give_up_at > now()';
const reported = 'id AS delivery, route, channel, event, attempts, tenant, subject, fault';

type Ended = Omit<NoticeClaims, 'outcome'> & { tenant: string; subject: string; fault: string | null };

interface DueRow {
  id: string;
  doc: string;
  collapsed: number;
  attempts: number;
  rewrites: string | null;
  message: string | null;
}

/** One copy at a time holds a route, so its deliveries go one by one and its pauses hold for every copy. */
export function createQueue({ db, outbox, author, log, metrics }: ServiceContext) {
  const copy = randomHex();
  const outcomes = counterIn(metrics, {
    name: 'secondkey_notices_total',
    help: 'Deliveries that were sent or given up',
    labelNames: ['route', 'outcome'],
  });

  /** Ends deliveries, and commits their records with them. */
  async function end(outcome: NoticeClaims['outcome'], change: (on: Queryable) => Promise<Ended[]>) {
    const { rows, staged } = await db.transaction(async (transaction) => {
      const changed = await change(transaction);
      const records = changed.map(({ tenant, subject, fault, ...rest }) => {
        const claims = { ...rest, outcome };
        const draft = { id: `${rest.delivery}.${outcome}`, subject, tenant, at: Date.now(), claims };
        return signRecord(author, kinds.notice, { ...draft, data: { ...claims, fault } });
      });
      return { rows: changed, staged: await outbox.add(transaction, records) };
    });
    staged.send();
    for (const row of rows) {
      outcomes.inc({ route: row.route, outcome });
      if (outcome === 'gave_up') log.error(row, 'gave up on a notice');
    }
  }

  return {
    async register(ids: string[]): Promise<void> {
      const sql = 'INSERT INTO notifier.routes (id) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING';
      await db.query(sql, [ids.toSorted()]);
    },

    /** Takes those of these routes that are free and have something due. */
    take: (ids: string[]) =>
      db.query<{ id: string; failures: number }>(
        `UPDATE notifier.routes SET holder = $1, free_at = ${after('$3')} WHERE id IN (
           SELECT id FROM notifier.routes r WHERE id = ANY($2::text[]) AND free_at <= now()
           AND EXISTS (SELECT FROM notifier.deliveries d WHERE d.route = r.id AND ${isDue})
           FOR UPDATE SKIP LOCKED
         ) RETURNING id, failures`,
        [copy, ids, leaseMs],
      ),

    async renew(ids: string[]): Promise<void> {
      const sql = `UPDATE notifier.routes SET free_at = ${after('$3')} WHERE holder = $1 AND id = ANY($2::text[])`;
      await db.query(sql, [copy, ids, leaseMs]);
    },

    async release(route: Route, pauseMs: number, failures: number): Promise<void> {
      await db.query(
        `UPDATE notifier.routes SET holder = NULL, free_at = ${after('$3')}, failures = $4
         WHERE holder = $1 AND id = $2`,
        [copy, route.id, Math.ceil(pauseMs), failures],
      );
    },

    /** The tenant and channel are matched too, as the file may have given the route's id to another. */
    async next({ id: route, tenant, channel }: Route): Promise<(Parcel & { attempts: number }) | undefined> {
      for (;;) {
        const [row] = await db.query<DueRow>(
          `SELECT d.id, d.doc, d.collapsed, d.attempts, d.rewrites, post.message
           FROM notifier.deliveries d LEFT JOIN notifier.deliveries post ON post.id = d.rewrites
           WHERE d.route = $2 AND d.tenant = $3 AND d.channel = $4 AND ${isDue}
           AND EXISTS (SELECT FROM notifier.routes WHERE id = $2 AND holder = $1) ORDER BY d.due LIMIT 1`,
          [copy, route, tenant, channel],
        );
        if (!row) return undefined;
        const { id, doc, collapsed, attempts, rewrites, message } = row;
        if (rewrites && !message) {
          // The message that it would rewrite was never posted.
          await db.query('UPDATE notifier.deliveries SET doc = NULL WHERE id = $1', [id]);
          continue;
        }
        const { notice, payloadHash } = JSON.parse(doc) as Parcel;
        return {
          id,
          attempts,
          payloadHash,
          message,
          notice: collapsed ? withCount(notice, collapsed) : notice,
        };
      }
    },

    sent: (id: string, message: string | null) =>
      end('sent', (transaction) =>
        transaction.query(
          `UPDATE notifier.deliveries SET doc = NULL, attempts = attempts + 1, fault = NULL, message = $2
           WHERE id = $1 RETURNING ${reported}`,
          [id, message],
        ),
      ),

    /** With no time to try again, it is left for `sweep` to give up. */
    async failed(id: string, fault: string, retryMs: number | null): Promise<void> {
      await db.query(
        `UPDATE notifier.deliveries SET attempts = attempts + 1, fault = $2, due = coalesce(${after('$3')}, due),
         give_up_at = CASE WHEN $3 IS NULL THEN now() ELSE give_up_at END WHERE id = $1`,
        [id, fault, retryMs && Math.ceil(retryMs)],
      );
    },

    /** Covers routes that are paused, and those that are no longer in the file. */
    async sweep(): Promise<void> {
      await db.query('DELETE FROM notifier.used WHERE keep_until < now()');
      await end('gave_up', (transaction) =>
        transaction.query(
          `UPDATE notifier.deliveries SET doc = NULL WHERE id IN (
             SELECT id FROM notifier.deliveries WHERE doc IS NOT NULL AND give_up_at <= now()
             LIMIT 500 FOR UPDATE SKIP LOCKED
           ) RETURNING ${reported}`,
        ),
      );
    },
  };
}
