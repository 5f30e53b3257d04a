import { isFinal, Status } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { actionPage, type Page } from '../core/reads.sql.ts';
import type { ActionState } from '../core/state.rules.ts';

export const erasureReads = (db: Queryable) => ({
  async onBehalfOf(tenant: string, person: string, limit: number) {
    const find = (isOpen: boolean) =>
      db.query<{ id: string; bytes: number }>(
        `SELECT id, octet_length(doc) AS bytes FROM approval.actions
           WHERE tenant = $1 AND person = $2 AND (status = ANY($3::text[])) = $4 LIMIT $5::int`,
        [tenant, person, Status.options.filter((status) => !isFinal(status)), isOpen, limit],
      );
    return { ended: await find(false), open: (await find(true)).map(({ id }) => id) };
  },

  /** In the order in which they were made. */
  proposedBefore(tenant: string, before: number, after: number, limit: number): Promise<Page<ActionState>> {
    const source = 'approval.actions WHERE tenant = $1 AND created > $2 AND proposed_at < $3';
    return actionPage(db, source, 'created', [tenant, after, before], limit);
  },
});
