import type { Emergency } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { docs, under } from '../core/reads.sql.ts';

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
