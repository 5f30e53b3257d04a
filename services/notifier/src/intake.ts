import { type Action, hasContent, sha256, toTime } from '@secondkey/protocol';
import type { Database, Queryable } from '@secondkey/runtime';
import type { Config } from './config.ts';
import { type Alert, alertOfAction, planAlert } from './rules/alerts.ts';
import { noticeOf } from './rules/notice.ts';
import { type Delivery, deliveryId, hasBeen, plan } from './rules/plan.ts';

const insertSql = `
  INSERT INTO notifier.deliveries AS known
    (id, route, channel, tenant, subject, event, while_status, due, give_up_at, doc, collapsed, rewrites)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
  ON CONFLICT (id) DO UPDATE SET collapsed = known.collapsed + 1 WHERE excluded.collapsed > 0 RETURNING id`;

/** False for a delivery that is known, unless it counts collapsed alerts. */
async function add(db: Queryable, delivery: Delivery, { collapsed = 0, rewrites = '' } = {}) {
  const { id, route, channel, subject, whileStatus, dueAt, giveUpAt, notice, payloadHash } = delivery;
  const names = [id, route, channel, notice.tenant, subject, notice.event];
  const times = [whileStatus, toTime(dueAt), toTime(giveUpAt)];
  const doc = JSON.stringify({ notice, payloadHash });
  return (await db.query(insertSql, [...names, ...times, doc, collapsed, rewrites || null])).length > 0;
}

/** True the first time that any copy is given this text. */
export async function useOnce(db: Queryable, text: string, keepUntil: number): Promise<boolean> {
  const sql = 'INSERT INTO notifier.used VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING 1';
  return (await db.query(sql, [sha256(text), toTime(keepUntil)])).length > 0;
}

export type Intake = ReturnType<typeof createIntake>;

/** Turns what has happened into deliveries. It never waits for a channel. */
export function createIntake(db: Database, config: Config, origin: () => string) {
  async function addAlert(transaction: Queryable, alert: Alert): Promise<void> {
    const planned = planAlert(alert, config, origin(), Date.now());
    if (planned.length === 0 || !(await useOnce(transaction, alert.id, alert.at + config.giveUpAfter)))
      return;
    for (const { first, rest } of planned) {
      if (!(await add(transaction, first))) await add(transaction, rest, { collapsed: 1 });
    }
  }

  /** Each Slack message that asked for a decision is made to say what came of it. */
  async function addRewrites(transaction: Queryable, action: Action): Promise<void> {
    const posts = await transaction.query<{ id: string; route: string }>(
      `SELECT id, route FROM notifier.deliveries
       WHERE subject = $1 AND channel = 'slack' AND while_status = 'pending'`,
      [action.id],
    );
    const now = Date.now();
    const event = action.final ? 'ended' : action.status === 'unknown' ? 'unknown' : 'approved';
    for (const { id, route } of posts) {
      const rewrite: Delivery = {
        id: deliveryId(id, action.status),
        route,
        channel: 'slack',
        subject: action.id,
        whileStatus: action.status,
        dueAt: now,
        giveUpAt: now + config.giveUpAfter,
        notice: noticeOf(event, action, origin()),
      };
      await add(transaction, rewrite, { rewrites: id });
    }
  }

  return {
    raise: (alert: Omit<Alert, 'at'> & { at?: number }) =>
      db.transaction((transaction) => addAlert(transaction, { at: Date.now(), ...alert })),

    async follow(action: Action): Promise<void> {
      const { id, revision, status } = action;
      if (!hasContent(action)) {
        await db.query(
          `UPDATE notifier.deliveries SET doc = jsonb_set(doc::jsonb, '{notice,summary}', to_jsonb($2::text))::text
           WHERE subject = $1 AND doc IS NOT NULL`,
          [id, action.tool],
        );
      }
      const planned = plan(action, config, origin(), Date.now());
      const alert = alertOfAction(action);
      const mayOutdate = hasBeen(action, 'pending') || hasBeen(action, 'unknown') || action.runBy === 'agent';
      if (planned.length === 0 && !alert && !mayOutdate) return;

      await db.transaction(async (transaction) => {
        const advanced = await transaction.query(
          `INSERT INTO notifier.actions AS known VALUES ($1, $2)
           ON CONFLICT (id) DO UPDATE SET revision = $2 WHERE known.revision < $2 RETURNING 1`,
          [id, revision],
        );
        if (advanced.length === 0) return;
        // A reminder that is not yet due is also withdrawn from a role whose seats have been filled.
        await transaction.query(
          `UPDATE notifier.deliveries SET doc = NULL WHERE subject = $1 AND doc IS NOT NULL
           AND (while_status <> $2 OR (event = 'reminder' AND due > now() AND id <> ALL($3::text[])))`,
          [id, status, planned.map((delivery) => delivery.id)],
        );
        for (const delivery of planned) await add(transaction, delivery);
        if (status !== 'pending') await addRewrites(transaction, action);
        if (alert) await addAlert(transaction, alert);
      });
    },
  };
}
