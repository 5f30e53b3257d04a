// A fact that says what an SQL statement would do.
import type { Env } from '@secondkey/config';
import type { Place } from '@secondkey/config/files';
import type { JsonObject, Payload } from '@secondkey/protocol';
import { z } from 'zod';
import { toCel } from './cel/environment.ts';
import { compileText, type Expression as Compiled } from './cel/expression.ts';
import { type Database, databaseNamed } from './databases.ts';
import type { FactBase, FactSource, FactSurroundings } from './facts.ts';
import { Expression, Text } from './scalars.ts';
import { objectWith, type Shape } from './shape.ts';

export const PreviewEntry = z.strictObject({
  database: Text.describe('One of the databases of the file'),
  preview: Expression.describe('An expression on args that gives the SQL, such as args.sql'),
});
export type PreviewEntry = z.infer<typeof PreviewEntry>;

const Names = z.array(z.string()).default([]);

/** The defaults let a policy's test give only what its case is about. */
export const Preview = z.strictObject({
  /** How many would change. Null where that cannot be known. */
  rows: z.int().nonnegative().nullable(),
  /** With those behind its views, and each one's parents and partitions. */
  tables: Names,
  /** As `table.column`. */
  columns: Names,
  /** Sentences on what `rows` does not count. */
  leavesOut: Names,
  /** Why `rows` is null. The lists may then be incomplete too. */
  doubt: z.string().default(''),
  /** Why the database would not take the statement. */
  refusal: z.string().optional(),
});
export type Preview = z.infer<typeof Preview>;

const names: Shape = { type: 'array', items: { type: 'string' } };
export const previewShape = objectWith({
  rows: {},
  tables: names,
  columns: names,
  leavesOut: names,
  doubt: { type: 'string' },
});

export interface PreviewSource extends FactBase {
  database: Database;
  /** Those that the policy lists. */
  functions: string[];
  sql(call: Pick<Payload, 'args'>): ReturnType<Compiled<string>>;
}

export interface PreviewRequest extends Pick<PreviewSource, 'name' | 'functions'> {
  /** Of the read credential. */
  url: string;
  sql: string;
}

export function compilePreview(
  name: string,
  entry: PreviewEntry,
  { shapes, databases, sqlFunctions }: FactSurroundings,
  place: Place,
): PreviewSource {
  const database = databaseNamed(entry.database, databases, place.at('database'));
  const text = compileText(entry.preview, { args: shapes.args }, place.at('preview'));
  return {
    name,
    database,
    functions: [...sqlFunctions],
    sql: ({ args }) => text({ args: toCel(args) }),
    pick: null,
    needs: [],
    each: null,
    with: new Map(),
    origin: JSON.stringify([database.written.read, entry.preview]),
  };
}

export function previewRequest(source: PreviewSource, payload: Payload, env: Env): PreviewRequest {
  const { name, database, functions } = source;
  const sql = source.sql(payload);
  if ('error' in sql) throw new Error(sql.error);
  return { name, url: database.url('read', env), sql: sql.value, functions };
}

/** Why a database would not take the call's statement, if one of its previews says so. */
export function refusalIn(sources: readonly FactSource[], facts: JsonObject): string | undefined {
  return sources
    .map((source) => ('database' in source ? Preview.safeParse(facts[source.name]).data?.refusal : undefined))
    .find(Boolean);
}
