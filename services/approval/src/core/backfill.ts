import type { Queryable } from '@secondkey/runtime';
import type { ActionState } from './state.rules.ts';
import { columnsOf } from '../actions/columns.sql.ts';

const rowsMax = 500;
const bytesMax = 8 * 1024 * 1024;

/** Derives the columns that an earlier release did not write, newest action first. */
export async function backfill(db: Queryable, stopping: AbortSignal): Promise<void> {
  while (!stopping.aborted) {
    const rows = await db.query<{ doc: string }>(
      `SELECT doc FROM (
         SELECT doc, sum(octet_length(doc)) OVER (ORDER BY created DESC) - octet_length(doc) AS before
         FROM (SELECT created, doc FROM approval.actions WHERE terms IS NULL ORDER BY created DESC LIMIT ${rowsMax}) page
       ) sized WHERE before < ${bytesMax}`,
    );
    if (rows.length === 0) return;
    const columns = rows.map(({ doc }) => columnsOf(JSON.parse(doc) as ActionState));
    // A row that has changed meanwhile is left to the next round, and one that a commit holds is not waited for.
    await db.query(
      `UPDATE approval.actions SET (proposed_at, terms, asked_by) = (derived.at, derived.terms, derived.asked_by)
       FROM unnest($1::text[], $2::text[]::bigint[], $3::text[]::bigint[], $4::text[], $5::text[]::jsonb[])
         derived (id, changed, at, terms, asked_by)
       WHERE actions.id = derived.id AND actions.changed = derived.changed
         AND actions.id IN (SELECT id FROM approval.actions WHERE id = ANY($1::text[]) FOR UPDATE SKIP LOCKED)`,
      (['id', 'changed', 'proposed_at', 'terms', 'asked_by'] as const).map((name) =>
        columns.map((row) => row[name]),
      ),
    );
  }
}
