import type { Queryable } from '@secondkey/runtime';
import { actionPage, type Page } from '../core/reads.sql.ts';
import type { ActionState } from '../core/state.rules.ts';

/** Each event stream reads pages of its own. */
const streamPageBytesMax = 1024 * 1024;
const changesPageCountMax = 500;

export const eventReads = (db: Queryable) => ({
  async position(): Promise<number> {
    const [head] = await db.query<{ position: number }>('SELECT position FROM approval.head');
    return head?.position ?? 0;
  },

  /** The actions that last changed after `position`, in that order. */
  changedSince(position: number, tenant?: string): Promise<Page<ActionState>> {
    return tenant
      ? actionPage(
          db,
          'approval.actions WHERE changed > $1 AND tenant = $2',
          'changed',
          [position, tenant],
          changesPageCountMax,
          streamPageBytesMax,
        )
      : actionPage(db, 'approval.actions WHERE changed > $1', 'changed', [position], changesPageCountMax);
  },

  changedAmong(ids: string[], after: number, upTo: number): Promise<Page<ActionState>> {
    const source = 'approval.actions WHERE changed > $1 AND changed <= $2 AND id = ANY($3::text[])';
    return actionPage(db, source, 'changed', [after, upTo, ids], changesPageCountMax);
  },
});
