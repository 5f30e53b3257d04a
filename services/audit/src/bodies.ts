// Reads whole bodies out of the log's table, where those of actions are abridged.
import type { Queryable } from '@secondkey/runtime';
import { type Abridged, unabridge } from '@secondkey/verifier';

export interface Stored {
  seq: number;
  subject: string;
  entry: string;
  body: string | null;
}

interface Row extends Stored {
  isWanted: boolean;
  copies: string | null;
  parts: string[] | null;
}

/** Earlier releases stored large values in `audit.parts`, and left this in their place. */
const gap = '\x01';

// In one statement, so that an erasure takes a body and its bases together or not at all.
const selectSql = (wanted: string) => `
  WITH wanted AS MATERIALIZED (${wanted}), needed AS (
    SELECT seq FROM wanted UNION
    SELECT unnest(ARRAY(SELECT seq FROM audit.entries WHERE subject = own.subject AND seq + 0 < own.last))
    FROM (SELECT subject, max(seq) AS last FROM wanted WHERE copies IS NOT NULL GROUP BY subject) own
  )
  SELECT seq, subject, entry, body, copies, seq IN (SELECT seq FROM wanted) AS "isWanted",
    CASE WHEN parts IS NOT NULL THEN ARRAY(
      SELECT parts.text FROM unnest(string_to_array(entries.parts, ' ')) WITH ORDINALITY AS named (hash, place)
      JOIN audit.parts ON parts.subject = entries.subject AND parts.hash = named.hash ORDER BY place
    ) END AS parts
  FROM audit.entries WHERE seq = ANY(ARRAY(TABLE needed)) ORDER BY subject, seq`;

/** What has lost a base or a part is given as it is stored, and then fails its hash. */
function wholeBody({ entry, body, copies, parts }: Row, earlier: Map<number, string | null>): string | null {
  if (body === null) return null;
  if (parts) return body.split(gap).reduce((whole, piece, at) => whole + (parts[at - 1] ?? gap) + piece);
  if (copies === null) return body;
  const abridged: Abridged = { ...(JSON.parse(copies) as Omit<Abridged, 'rest'>), rest: body };
  return unabridge(entry, abridged, (seq) => earlier.get(seq)) ?? body;
}

/** `wanted` selects the `seq`, `subject` and `copies` of some entries. They come in the log's order. */
export async function readWhole(db: Queryable, wanted: string, params: unknown[]): Promise<Stored[]> {
  const rows = await db.query<Row>(selectSql(wanted), params);
  const found: Stored[] = [];
  const earlier = new Map<number, string | null>();
  for (const [at, row] of rows.entries()) {
    const { seq, subject, entry } = row;
    if (subject !== rows[at - 1]?.subject) earlier.clear();
    const body = wholeBody(row, earlier);
    earlier.set(seq, body);
    if (row.isWanted) found.push({ seq, subject, entry, body });
  }
  return found.sort((a, b) => a.seq - b.seq);
}
