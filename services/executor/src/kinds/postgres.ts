import type { Env } from '@secondkey/config';
import { createDatabases, type Session } from '@secondkey/outbound/postgres';
import type { PostgresRun } from '@secondkey/policy-file';
import type { RowsMax } from '@secondkey/protocol';
import { countFromNow } from '../postgres/count.ts';
import { exchangeFor, Refusal } from '../postgres/faults.ts';
import { Answers, cuts } from '../postgres/rows.ts';
import { type Statement, statementsOf } from '../postgres/statements.ts';
import { type Commit, type Exchange, interrupted, unsent } from '../rules.ts';
import type { Kind } from './kind.ts';

const askMs = 5000;
const changing = ['INSERT', 'UPDATE', 'DELETE', 'MERGE'];

/**
 * Differs between servers, and changes when one crashes. After a crash or a failover, the id of a transaction that had
 * not reached the disk is given out again, and its status is then another's.
 */
const serverSql = `(
  SELECT extract(epoch FROM coalesce(stats_reset, pg_catalog.pg_postmaster_start_time()))::text FROM pg_catalog.pg_stat_bgwriter
)`;
const transactionSql = `SELECT pg_catalog.pg_current_xact_id() AS id, ${serverSql} AS server`;
const statusSql = `SELECT CASE WHEN ${serverSql} = $2 THEN pg_catalog.pg_xact_status($1::xid8) END AS status`;

const answered = (answers: Answers): Exchange => ({
  ...interrupted,
  ...answers.kept,
  error: null,
  said: 'yes',
});

export function postgresKind(env: Env): Kind<PostgresRun> {
  const databases = createDatabases();

  return {
    async prepare(run, _tool, payload, rowsMax) {
      // Only a bound that policy has signed lets a call write.
      const readOnly = rowsMax === undefined;
      const url = run.database.url(readOnly ? 'read' : 'write', env);
      const sql = run.sql(payload);
      if ('error' in sql) return { ...unsent('sql_error'), fault: 'the SQL could not be made' };
      const statements = statementsOf(sql.value, run.trusted);
      if (statements instanceof Refusal) return exchangeFor(statements);
      // Any other statement could make the transaction writable for the next.
      if (readOnly && statements.length > 1 && !statements.every(({ isQuery }) => isQuery))
        return exchangeFor(
          new Refusal(
            'sql_error',
            'A read may have several statements only if each is a plain SELECT. Send one at a time.',
          ),
        );

      return async (_payload, startBy, _trace, store) => {
        const answers = new Answers();
        let commit: Commit | undefined;
        let isOpen = false;
        try {
          return await databases.inSession(url, { readOnly, timeoutMs: run.timeoutMs }, async (session) => {
            if (Date.now() >= startBy) return { ...unsent('grant_expired'), mayPass: true };
            isOpen = true;
            if (readOnly) return read(session, statements, run.timeoutMs, answers);

            const transaction = await write(session, statements, rowsMax, run.timeoutMs, answers);
            const intended = { transaction, answer: answers.kept, looks: 0 };
            // Whoever takes this run over must know what to ask, or else that there is nothing to ask.
            if (!(await store?.({ ...interrupted, commit: intended }))) return unsent('interrupted');
            commit = intended;
            await session.query('COMMIT');
            return answered(answers);
          });
        } catch (error) {
          if (commit) return { ...interrupted, error: 'commit_lost', commit };
          return error instanceof Enough ? answered(answers) : exchangeFor(error, isOpen);
        }
      };
    },

    async fateOf({ database }, { id, server }) {
      if (!database.written.write) return null;
      const ask = (session: Session) =>
        session.row<{ status: 'committed' | 'aborted' | 'in progress' | null }>(statusSql, [id, server]);
      return (
        await databases.inSession(database.url('write', env), { readOnly: true, timeoutMs: askMs }, ask)
      ).status;
    },

    close: () => databases.close(),
  };
}

/** Ends a read of which no more would be kept. */
class Enough extends Error {}

async function read(
  session: Session,
  statements: Statement[],
  timeoutMs: number,
  answers: Answers,
): Promise<Exchange> {
  const endBy = Date.now() + timeoutMs;
  for (const [index, { text }] of statements.entries()) {
    const { table, onColumns, onRow } = answers.next();
    if (index > 0) await session.limitTime(endBy - Date.now());
    const ending = await session.stream(text, {
      onColumns,
      onRow(row) {
        onRow(row);
        if (table.cut) throw new Enough();
      },
      onTooLarge() {
        table.cut = cuts.bytes;
        return new Enough();
      },
    });
    Object.assign(table, ending);
  }
  return answered(answers);
}

/** Runs the statements, and gives their transaction if all that is left is to commit it. */
async function write(
  session: Session,
  statements: Statement[],
  rowsMax: RowsMax,
  timeoutMs: number,
  answers: Answers,
): Promise<Commit['transaction']> {
  const transaction = await session.row<Commit['transaction']>(transactionSql);
  const endBy = Date.now() + timeoutMs;
  // A bound of 0 also stands for a count that nobody could make, as where a rule or a view's function changes the rows.
  const needsCount = rowsMax === 0 || (rowsMax !== 'any' && !statements.every(({ isPlain }) => isPlain));
  const count = needsCount ? await countFromNow(session) : undefined;

  function keepWithin(rows: number | string): void {
    if (typeof rows === 'string')
      throw new Refusal(
        'rows_uncounted',
        `It was rolled back: ${rows}, so the rows that it changes cannot be counted.`,
      );
    if (rowsMax !== 'any' && rows > rowsMax)
      throw new Refusal(
        'too_many_rows',
        `It was rolled back: it changed ${rows} rows, and at most ${rowsMax} may change.`,
      );
  }

  let tagged = 0;
  for (const { text } of statements) {
    const { table, ...readers } = answers.next();
    await session.limitTime(endBy - Date.now());
    const ending = await session.stream(text, {
      ...readers,
      onTooLarge: () =>
        new Refusal('too_large', 'It was rolled back: it gave a row of over 8 MiB. Return less.'),
    });
    Object.assign(table, ending);
    if (changing.includes(ending.command)) keepWithin((tagged += ending.rowCount ?? 0));
  }
  // Deferred triggers and held cursors would otherwise run in the commit, after the count.
  await session.limitTime(endBy - Date.now());
  await session.query('SET CONSTRAINTS ALL IMMEDIATE');
  await session.query('CLOSE ALL');
  await session.limitTime(timeoutMs);
  if (count) keepWithin(await count());
  return transaction;
}
