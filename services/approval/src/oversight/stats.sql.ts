import { type Principal } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { z } from 'zod';
import { isShownTo } from '../actions/actions.sql.ts';
import { entriesOf } from '../core/audience.rules.ts';
import { type Invitee, isAwaiting } from '../reviews/inbox.sql.ts';

const dayMs = 86_400_000;

export const Counts = z.object({ awaiting: z.int(), spotChecks: z.int(), unknown: z.int() });

const Reviews = z.object({
  tool: z.string(),
  asked: z.int().describe('Reviews that have ended, in any way.'),
  approved: z.int(),
  rejected: z.int(),
  edited: z.int(),
  expired: z.int(),
  medianMs: z.number().nullable().describe('From asking to approval.'),
  p90Ms: z.number().nullable(),
});
export const Stats = z.object({
  tools: z.array(Reviews),
  rules: z
    .array(
      Reviews.extend({
        rule: z.string(),
        covered: z.int().describe('Calls about which nobody was asked, by a remembered approval.'),
      }),
    )
    .describe('The most asked first. A review that several rules asked for counts for each.'),
  observed: z
    .array(z.object({ tool: z.string(), rule: z.string(), asked: z.int(), blocked: z.int() }))
    .describe('Calls that an observed rule would have asked about or blocked. A fault goes by its code.'),
  days: z.array(Reviews.extend({ day: z.iso.date() })),
});

const percentile = (fraction: number) =>
  `percentile_cont(${fraction}) WITHIN GROUP (ORDER BY review_ms) FILTER (WHERE review = 'approved')`;
const countOf = (ending: string, name = ending) => `count(*) FILTER (WHERE review = '${ending}') AS ${name}`;
const figures = `count(*) FILTER (WHERE review <> 'covered') AS asked,
  ${countOf('approved')}, ${countOf('rejected')}, ${countOf('superseded', 'edited')}, ${countOf('expired')},
  ${percentile(0.5)} AS "medianMs", ${percentile(0.9)} AS "p90Ms"`;

export const statsReads = (db: Queryable) => ({
  async counts(caller: Principal, invitee: Invitee): Promise<z.infer<typeof Counts>> {
    const params: unknown[] = [caller.tenant, entriesOf(caller), Date.now()];
    const awaiting = `${isAwaiting(invitee, (value) => `$${params.push(value)}`)} AND deadline > $3`;
    const count = (where: string) =>
      `(SELECT count(*) FROM approval.actions WHERE tenant = $1 AND ${isShownTo('$2')} AND ${where})`;
    const [counts] = await db.query(
      `SELECT ${count(awaiting)} AS awaiting,
           ${count("spot_check = 'open'")} AS "spotChecks", ${count("status = 'unknown'")} AS unknown`,
      params,
    );
    return Counts.parse(counts);
  },

  async reviews(tenant: string, days: number): Promise<z.infer<typeof Stats>> {
    const period = [tenant, (Math.floor(Date.now() / dayMs) - days + 1) * dayMs];
    const rows = await db.query<z.infer<typeof Reviews> & { day: number | null }>(
      `SELECT tool, reviewed_at / ${dayMs} AS day, ${figures}
         FROM approval.actions WHERE tenant = $1 AND reviewed_at >= $2 AND review <> 'covered'
         GROUP BY tool, ROLLUP (2) ORDER BY 2, 1`,
      period,
    );
    const rules = await db.query<z.infer<typeof Stats>['rules'][number]>(
      `SELECT tool, rule, ${figures}, ${countOf('covered')}
         FROM approval.actions, jsonb_array_elements_text(asked_by) rule WHERE tenant = $1 AND reviewed_at >= $2
         GROUP BY tool, rule ORDER BY asked DESC, tool, rule`,
      period,
    );
    const observed = await db.query<z.infer<typeof Stats>['observed'][number]>(
      `SELECT tool, rule, count(*) FILTER (WHERE verdict = 'ask') AS asked, count(*) FILTER (WHERE verdict = 'block') AS blocked
         FROM approval.actions, jsonb_to_recordset(observed) AS would (rule text, verdict text)
         WHERE tenant = $1 AND proposed_at >= $2 AND observed IS NOT NULL
         GROUP BY tool, rule ORDER BY count(*) DESC, tool, rule`,
      period,
    );
    return {
      rules,
      observed,
      tools: rows.flatMap(({ day, ...row }) => (day === null ? [row] : [])),
      days: rows.flatMap(({ day, ...row }) =>
        day === null ? [] : [{ ...row, day: new Date(day * dayMs).toISOString().slice(0, 10) }],
      ),
    };
  },
});
