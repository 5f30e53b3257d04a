// Postgres is the judge: what it changes, and what it needs the right to read, the analysis must have named.
import fc from 'fast-check';
import { expect, inject, onTestFinished, test } from 'vitest';
import { withPostgres } from '../../../test/support/database.ts';
import { unique } from '../../../test/support/names.ts';
import { analyseSql } from '../src/index.ts';
import { schema, texts } from './statements.ts';

const numRuns = Number(process.env.SECONDKEY_SQL_RUNS ?? 300);
const permissionDenied = '42501';

/** Makes an empty database, and a role of the same name. */
async function scratch() {
  const server = inject('servers').SECONDKEY_DATABASE_URL;
  const name = unique('scratch');
  const each = (...commands) =>
    withPostgres(server, async (sql) => {
      for (const command of commands) await sql(command);
    });
  await each(`CREATE DATABASE ${name}`, `CREATE ROLE ${name}`);
  onTestFinished(() => each(`DROP DATABASE ${name} WITH (FORCE)`, `DROP ROLE ${name}`));
  return { role: name, url: Object.assign(new URL(server), { pathname: name }).href };
}

/** Each table's rows, in order. */
async function contents(sql) {
  const found = await sql(`
    SELECT relname, query_to_xml(format('SELECT * FROM %I t ORDER BY t', relname), true, false, '')::text AS rows
    FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'`);
  return new Map(found.map(({ relname, rows }) => [relname, rows]));
}

test('no table changes, and nothing guarded is read, that the analysis did not name', async () => {
  const { role, url } = await scratch();
  const seen = { ran: 0, changed: 0, hidden: 0, denied: 0 };
  await withPostgres(url, async (sql) => {
    // The role may do anything but read the column a.secret and the table b.
    await sql(`${schema}
      GRANT INSERT, UPDATE, DELETE, TRUNCATE ON a, b, c TO ${role};
      GRANT SELECT (id, n) ON a TO ${role};
      GRANT SELECT ON c TO ${role};
      GRANT CREATE ON SCHEMA public TO ${role};
      SET jit = off`);
    const before = await contents(sql);

    async function tried(text, then = async () => undefined) {
      try {
        await sql(`BEGIN; ${text}`);
      } catch (error) {
        await sql('ROLLBACK');
        return { error };
      }
      return { after: await then().finally(() => sql('ROLLBACK')) };
    }

    async function holds(text) {
      const parts = analyseSql(text).flatMap((statement) => statement.parts);
      const isUnknown = parts.some(({ doubt }) => doubt);
      const named = (key) => parts.flatMap((part) => part[key].map(({ name }) => name));

      const { after } = await tried(text, () => contents(sql));
      if (!after) return;
      seen.ran++;
      const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
        (table) => before.get(table) !== after.get(table),
      );
      const unnamed = changed.filter((table) => !named('tablesWritten').includes(table));
      if (unnamed.length > 0) seen.hidden++;
      if (isUnknown) return;
      expect(unnamed).toEqual([]);
      if (changed.length > 0) {
        seen.changed++;
        expect(parts.filter(({ name }) => name !== 'select' && name !== 'explain')).not.toEqual([]);
      }

      // Only an owner may drop.
      if (parts.some(({ name }) => name === 'drop')) return;
      const { error } = await tried(`SET LOCAL ROLE ${role}; ${text}`);
      if (error?.code !== permissionDenied) return;
      seen.denied++;
      const readsSecret = parts.some(({ columnsRead }) => columnsRead.some((each) => each.mayBe('a.secret')));
      const isNamed = error.message.endsWith(' b') ? named('tablesRead').includes('b') : readsSecret;
      expect(isNamed, error.message).toBe(true);
    }
    await fc.assert(fc.asyncProperty(texts, holds), { seed: 25, numRuns });
  });

  // The statements did put each claim to the test.
  expect(seen.ran).toBeGreaterThan(numRuns * 0.6);
  for (const count of [seen.changed, seen.denied]) expect(count).toBeGreaterThan(numRuns * 0.2);
  expect(seen.hidden).toBeGreaterThan(0);
}, 600_000);
