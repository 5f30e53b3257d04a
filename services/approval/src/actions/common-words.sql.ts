// The index skips through the actions that have a whole word, but lists all that have a word's start before it looks
// at anything else. So the start of a common word is better checked on the few rows that the rest of a search finds.
import type { Queryable } from '@secondkey/runtime';

const sampleSize = 200;
const commonShare = 1 / 4;

/** For actions that are spread evenly over the order of changes, whether each of the tsqueries holds. */
const sampleSql = `
  SELECT ARRAY(SELECT lexemes @@ query FROM unnest($1::text[]::tsquery[]) query) AS holds
  FROM (SELECT min(changed) AS first, max(changed) AS last FROM approval.actions) span,
    generate_series(1, ${sampleSize}) place,
    LATERAL (
      SELECT terms::tsvector AS lexemes FROM approval.actions
      WHERE changed >= first + (last - first) * place / ${sampleSize} ORDER BY changed LIMIT 1
    ) sampled`;

const hasPrefix = (query: string) => query.includes(':*');

/** Those of a search's tsqueries that the index should be asked. The choice changes only how long the search takes. */
export async function worthAsking(db: Queryable, queries: string[]): Promise<string[]> {
  if (queries.length < 2 || !queries.some(hasPrefix)) return queries;
  const sample = (await db.query<{ holds: boolean[] }>(sampleSql, [queries])).map(({ holds }) => holds);
  let kept = [...queries.keys()];
  for (const [index, query] of queries.entries()) {
    const rest = kept.filter((other) => other !== index);
    const lacking = sample.filter((holds) => !holds[index]);
    const isCommon = lacking.length < sample.length * (1 - commonShare);
    const narrows = rest.length === 0 || lacking.some((holds) => rest.every((other) => holds[other]));
    if (hasPrefix(query) && isCommon && !narrows) kept = rest;
  }
  return queries.filter((_, index) => kept.includes(index));
}
