// One request for a preview, and what its faults mean.
import { createDatabases, sqlStateOf } from '@secondkey/outbound/postgres';
import type { Preview, PreviewRequest } from '@secondkey/policy-file';
import { analyseSql, InvalidSql } from '@secondkey/sql';
import { BadAnswer } from '../fact-answer.ts';
import { onlyReads, passingState, previewOf, refused } from './preview.ts';

/** For each statement, the count among them. */
const statementMsMax = 5000;

/** A database that cannot answer just now. */
export class DatabaseDown extends BadAnswer {}

export function createPreviews(timeoutMs = statementMsMax) {
  // Apart, so that slow counts cannot take the connections of reads.
  const [forReads, forChanges] = [createDatabases(), createDatabases()];

  async function preview({ url, sql, functions }: PreviewRequest): Promise<Preview> {
    const trusted = new Set(functions);
    const statements = analyseSql(sql, trusted);
    const databases = onlyReads(statements) ? forReads : forChanges;
    return databases
      .inSession(url, { readOnly: true, timeoutMs }, async (session) => {
        // Waiting for a lock is a fault that passes, and must not be taken for a count that is too slow.
        await session.query(`SET LOCAL lock_timeout = ${Math.ceil(timeoutMs / 2)}`);
        // Compiling a query of the catalogue takes far longer than running it.
        await session.query('SET LOCAL jit = off');
        return previewOf(session, sql, statements, trusted);
      })
      .catch((error: unknown) => Promise.reject(faultFor(error)));
  }

  return (request: PreviewRequest): Promise<Preview> =>
    preview(request).catch((error: unknown) => {
      if (!(error instanceof InvalidSql)) throw error;
      return refused(error.message);
    });
}

/** The driver's and the server's messages name hosts and roles. Their codes do not. */
function faultFor(error: unknown): BadAnswer {
  // The driver throws plain errors, so anything else is a fault of ours that waiting will not mend.
  if (error instanceof TypeError || error instanceof RangeError || error instanceof SyntaxError)
    return new BadAnswer(`the preview failed (${error.name})`);
  const state = sqlStateOf(error);
  const { code = 'no answer' } = error as NodeJS.ErrnoException;
  if (!state) return new DatabaseDown(`its database could not be reached (${code})`);
  if (passingState.test(state))
    return new DatabaseDown(`its database is not answering just now (SQLSTATE ${state})`);
  const what = state.startsWith('28') ? 'the read credential' : 'the preview';
  return new BadAnswer(`its database refused ${what} (SQLSTATE ${state})`);
}
