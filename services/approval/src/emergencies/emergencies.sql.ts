import type { Emergency } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { columnsOf } from '../actions/columns.sql.ts';
import { docs, under } from '../core/reads.sql.ts';
import type { ActionState } from '../core/state.rules.ts';

export const emergencyReads = (db: Queryable) => ({
  /** The newest first. */
  async emergencies(tenant?: string): Promise<Emergency[]> {
    const prefix = tenant ? `emergencies/${tenant}` : 'emergencies';
    const rows = await docs<Emergency[]>(
      db,
      'SELECT doc FROM approval.keyed WHERE key > $1 AND key < $2',
      under(prefix),
    );
    return rows.flat().sort((a, b) => b.at.localeCompare(a.at));
  },
});

/** A migration: puts the reviews that earlier releases stored with their actions. Their comments are only in the log. */
export async function indexEmergencies(db: Queryable): Promise<void> {
  const all = await emergencyReads(db).emergencies();
  for (const id of new Set(all.map(({ action }) => action))) {
    const [state] = await docs<ActionState>(db, 'SELECT doc FROM approval.actions WHERE id = $1 FOR UPDATE', [
      id,
    ]);
    if (!state) continue;
    // One review can count for two people's emergency approvals of the call.
    const reviews = new Map(
      all
        .flatMap((each) => (each.action === id ? each.reviews : []))
        .map(({ id: by, at, flagged }) => [`${at} ${by}`, { by, at, flagged, comment: null }]),
    );
    if (reviews.size > 0) state.emergencyReviews ??= [...reviews.values()];
    const { doc, terms } = columnsOf(state);
    await db.query('UPDATE approval.actions SET (doc, terms) = ($2, $3) WHERE id = $1', [id, doc, terms]);
  }
}
