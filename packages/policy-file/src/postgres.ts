// A tool that is an SQL statement.
import type { Place } from '@secondkey/config/files';
import { type Payload, RowsMax } from '@secondkey/protocol';
import { z } from 'zod';
import { toCel, type Variables } from './cel/environment.ts';
import { compileRowsMax, compileText, type Expression as Compiled } from './cel/expression.ts';
import { type Database, databaseNamed, type Databases } from './databases.ts';
import { defaultTimeoutMs, type Runnable } from './run.ts';
import { Expression, Text, Timeout } from './scalars.ts';
import type { Shape } from './shape.ts';

export const PostgresEntry = z.strictObject({
  database: Text.describe('One of the databases of the file'),
  sql: Expression.describe('An expression on args that gives the SQL, such as args.sql'),
  rowsMax: z
    .union([z.int().nonnegative(), Expression], 'expected a number of rows, an expression for one, or any')
    .optional()
    .describe('A write that changes more rows is rolled back. Null counts as 0, and any sets no bound'),
  timeout: Timeout.optional(),
});
export type PostgresEntry = z.infer<typeof PostgresEntry>;

export interface PostgresRun extends Runnable {
  kind: 'postgres';
  database: Database;
  /** The functions that the policy lists. */
  trusted: ReadonlySet<string>;
  sql(call: Pick<Payload, 'args'>): ReturnType<Compiled<string>>;
  rowsMax: Compiled<RowsMax>;
}

export function compilePostgres(
  entry: PostgresEntry,
  shapes: Variables<Shape>,
  { databases, sqlFunctions }: { databases: Databases; sqlFunctions: ReadonlySet<string> },
  place: Place,
): PostgresRun {
  const database = databaseNamed(entry.database, databases, place.at('database'));
  // From the arguments alone, so that what runs is what was hashed and reviewed.
  const text = compileText(entry.sql, { args: shapes.args }, place.at('sql'));
  const sql: PostgresRun['sql'] = ({ args }) => text({ args: toCel(args) });
  const { rowsMax = 'any' } = entry;
  const fixed = RowsMax.safeParse(rowsMax);
  const bound = fixed.success
    ? () => ({ value: fixed.data })
    : compileRowsMax(String(rowsMax), shapes, place.at('rowsMax'));

  return {
    kind: 'postgres',
    hashed: { postgres: entry, database: database.written },
    timeoutMs: entry.timeout ?? defaultTimeoutMs,
    idempotentMs: null,
    fault(call) {
      const made = sql(call);
      return 'error' in made ? `the SQL could not be made: ${made.error}` : undefined;
    },
    database,
    trusted: sqlFunctions,
    sql,
    rowsMax: database.written.write
      ? bound
      : () => ({ error: `the database ${database.name} has no write URL` }),
  };
}
