import type { Recovering } from '@secondkey/runtime';

/**
 * A restored run has forgotten any attempt that came after the backup, so none is taken up again. A run that
 * the backup lacks needs no row: the approval service refuses its claim. A claim that was made ahead may have been
 * used since, so it goes too.
 */
export async function dropRuns({ db }: Recovering): Promise<void> {
  await db.query('DELETE FROM executor.claims');
  await db.query(
    `UPDATE executor.runs SET holder = NULL, due = NULL, doc = NULL, lanes = '' WHERE due IS NOT NULL`,
  );
}
