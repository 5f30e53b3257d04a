import { type Forks, toTime } from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';

// `cosigned` has at most one row. `lines` are its cosignatures, as a note has them.
export const witnessTables = `
  CREATE TABLE audit.cosigned (
    one boolean PRIMARY KEY DEFAULT true CHECK (one),
    size bigint NOT NULL,
    root text NOT NULL,
    lines text NOT NULL
  );
  CREATE TABLE audit.forks (witness text PRIMARY KEY, cause text NOT NULL, since text NOT NULL)`;

export interface Kept {
  size: number;
  root: string;
  lines: string;
}

/** What the copies of the service share, and a restart keeps. */
export const witnessStore = (db: Queryable) => ({
  latest: async () => (await db.query<Kept>('SELECT size, root, lines FROM audit.cosigned')).at(0),

  keep: ({ size, root, lines }: Kept) =>
    db.query(
      `INSERT INTO audit.cosigned AS kept (size, root, lines) VALUES ($1, $2, $3)
       ON CONFLICT (one) DO UPDATE SET size = $1, root = $2, lines = $3
       WHERE kept.size <= $1 OR NOT EXISTS (SELECT FROM audit.entries WHERE seq = kept.size - 1)`,
      [size, root, lines],
    ),

  forks: (witnesses: string[]): Promise<Forks> =>
    db.query<Forks[number]>('SELECT * FROM audit.forks WHERE witness = ANY($1::text[])', [witnesses]),

  /** A fork keeps its first time until the witness cosigns again, so that it is one alert. */
  openFork: (witness: string, cause: string) =>
    db.query('INSERT INTO audit.forks VALUES ($1, $2, $3) ON CONFLICT DO NOTHING', [
      witness,
      cause,
      toTime(Date.now()),
    ]),

  closeForks: (witnesses: string[]) =>
    db.query('DELETE FROM audit.forks WHERE witness = ANY($1::text[])', [witnesses]),
});
