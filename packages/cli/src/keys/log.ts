import {
  decodeJws,
  kinds,
  LogPage,
  peekKind,
  peekStatement,
  type Statement,
  stepsOf,
} from '@secondkey/protocol';
import { z } from 'zod';
import { apiFromEnv } from '../api.ts';
import { CliError } from '../errors.ts';

const pageSize = 200;
const Entry = z.object({ time: z.string(), statement: z.string() });

interface Logged {
  loggedAt: number;
  key: string;
  statement: Statement;
}

/** A direct verdict or a recheck has no entry, and may be all that a copy of the policy service signs. */
function statementsIn(jws: string): string[] {
  const claims = peekKind(jws, kinds.action)?.claims;
  return [jws, ...(claims ? stepsOf(claims).flatMap(({ evaluation }) => evaluation ?? []) : [])];
}

/** The live log's statements, newest first. This guides an operator, and is no evidence: nothing is verified. */
export async function* newestFirst(): AsyncGenerator<Logged> {
  const api = apiFromEnv();
  const read = (from: number, limit: number) =>
    api.get('/v1/audit/entries', LogPage, { query: { from, limit } });

  for (let end = (await read(0, 0)).size; end > 0; end -= pageSize) {
    const entries: string[] = [];
    // A page of large bodies ends early.
    for (let from = Math.max(end - pageSize, 0); from < end; ) {
      const { lines } = await read(from, end - from);
      if (lines.length === 0) throw new CliError('The log has a gap. Run audit verify.');
      entries.push(...lines.map(({ entry }) => entry));
      from += lines.length;
    }
    for (const text of entries.toReversed()) {
      const entry = Entry.parse(JSON.parse(text));
      for (const jws of statementsIn(entry.statement)) {
        const key = decodeJws(jws, 'secondkey-statement')?.key;
        const statement = peekStatement(jws);
        if (key && statement) yield { loggedAt: Date.parse(entry.time), key, statement };
      }
    }
  }
}
