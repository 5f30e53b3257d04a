// What a statement would do, found out on the read credential. The statement itself is never planned or run.
import { type Session, sqlStateOf } from '@secondkey/outbound/postgres';
import type { Preview } from '@secondkey/policy-file';
import { shorten } from '@secondkey/protocol';
import {
  analyseSql,
  type Change,
  changesIn,
  type Counting,
  countingOf,
  type Statement,
} from '@secondkey/sql';
import { type Consequence, consequencesOf, type Relation, returningSets } from './catalogue.ts';
import { type Reach, reachOf } from './reach.ts';

const refusalLengthMax = 500;
/** Each costs round trips. */
const statementsMax = 100;

const counted = ['select', 'insert', 'update', 'delete'];
/** The statements that can be prepared, and for which that needs no privilege on a table. */
const preparable = [...counted, 'merge', 'lock'];
/** The SQLSTATEs of a statement that is wrong in itself: a name, a type, a literal or a clause. */
const ownFault = /^(42(?!501)|22|3F|0A)/;
/** Those of a server or a session, which say nothing of the statement. */
export const passingState = /^(08|53|57|58|40|55P03|25P0[34])/;
const [noPrivilege, readOnly, cancelled] = ['42501', '25006', '57014'];

const namesIn = (statements: Statement[]) => statements.flatMap(({ parts }) => parts.map(({ name }) => name));
/** What an EXPLAIN explains is a part of its own. */
export const onlyReads = (statements: Statement[]) =>
  namesIn(statements).every((name) => name === 'select' || name === 'explain');

const sorted = (names: Iterable<string>) => [...new Set(names)].toSorted();

export const refused = (refusal: string): Preview => ({
  rows: null,
  tables: [],
  columns: [],
  leavesOut: [],
  doubt: 'the statement is not valid',
  refusal: shorten(refusal, refusalLengthMax).toWellFormed(),
});

export async function previewOf(
  session: Session,
  sql: string,
  statements: Statement[],
  trusted: ReadonlySet<string>,
): Promise<Preview> {
  const refusal = await refusalOf(session, statements);
  if (refusal) return refused(refusal);

  const reach = await reachOf(session, statements, trusted);
  const effects = await effectsOf(
    session,
    statements.flatMap(({ tree }) => changesIn(tree)),
    reach,
    trusted,
  );
  const rows = reach.doubts[0] ?? effects.doubt ?? (await rowsOf(session, sql, statements, trusted));
  const tables = reach.relations.flatMap((relation) => [relation, ...relation.kin]);
  return {
    rows: typeof rows === 'number' ? rows : null,
    // Under both names, as in a part, so that no schema gets a table past a guard.
    tables: sorted(tables.flatMap(({ name, label }) => [name, label])),
    columns: sorted(reach.columns),
    leavesOut: [...new Set(effects.leavesOut)],
    doubt: typeof rows === 'string' ? rows : '',
  };
}

/** PREPARE resolves names and types, and plans nothing. Its errors can quote no row. */
async function refusalOf(session: Session, statements: Statement[]): Promise<string | undefined> {
  // A later statement may need what an earlier one creates, and the cast of a literal can call a function.
  const parts = statements.flatMap((statement) => statement.parts);
  if (parts.some(({ name, doubt }) => doubt || !preparable.includes(name))) return undefined;
  await session.query('SAVEPOINT prepared');
  try {
    for (const { text } of statements.slice(0, statementsMax)) {
      await session.query(`PREPARE secondkey_preview AS ${text}`);
      await session.query('DEALLOCATE secondkey_preview');
    }
    return undefined;
  } catch (error) {
    const state = sqlStateOf(error);
    if (!state || passingState.test(state)) throw error;
    await session.query('ROLLBACK TO prepared');
    if (!ownFault.test(state)) return undefined;
    const { message, hint } = error as Error & { hint?: string };
    return hint ? `${message}. ${hint}` : message;
  }
}

const sentences: Record<Consequence['what'], (consequence: Consequence) => string> = {
  key: ({ table, event }) => `A foreign key also ${event}s the rows of ${table} that refer to these.`,
  trigger: ({ name, table }) => `The trigger ${name} on ${table} runs too, and may change other rows.`,
  rule: ({ name, table }) => `The rule ${name} on ${table} runs too, and may change other rows.`,
  instead: ({ name, table }) => `The rule ${name} on ${table} runs in place of the change.`,
};

/** What changes bring about beside their own rows, and why those cannot be counted, if they cannot. */
async function effectsOf(session: Session, changes: Change[], reach: Reach, trusted: ReadonlySet<string>) {
  const leavesOut: string[] = [];
  if (changes.length > statementsMax)
    return { leavesOut, doubt: `it makes more than ${statementsMax} changes` };
  const doubts: string[] = [];
  const altered = new Set<string>();
  for (const { kind, table, isOnly, sets, maySkip } of changes) {
    const { relations } = await reachOf(session, [], trusted, [table]);
    const ids = relations.flatMap(({ id, kin }) => [
      id,
      ...kin.flatMap((each) => (each.isChild && !isOnly ? each.id : [])),
    ]);
    // A view may call its table's columns by other names.
    const columns = relations.length > 1 ? relations.flatMap((relation) => relation.columns) : sets;
    const events = new Set([kind, ...(sets.length > 0 ? (['update'] as const) : [])]);
    for (const event of events) {
      for (const consequence of await consequencesOf(session, ids, event, columns)) {
        leavesOut.push(sentences[consequence.what](consequence));
        if (consequence.what === 'instead') doubts.push(`a rule on ${consequence.table} replaces the change`);
      }
    }
    if (maySkip) leavesOut.push('Rows that conflict may be skipped, so fewer may change.');
    if (kind === 'insert' && sets.length === 0) continue;
    if (ids.some((id) => altered.has(id)))
      doubts.push(`it changes ${table.name} twice, perhaps in the same rows`);
    for (const id of ids) altered.add(id);
  }
  if (changes.length > 0) {
    for (const name of sorted(reach.listed))
      leavesOut.push(`The function ${name} may change other rows, or give the writer another answer.`);
    for (const label of sorted(reach.relations.flatMap((each) => (each.hasRowSecurity ? each.label : []))))
      leavesOut.push(`Row security on ${label} decides which rows the writer may see and change.`);
  }
  return { leavesOut, doubt: doubts[0] };
}

/** How many rows the statements would change, or why that cannot be known. */
async function rowsOf(
  session: Session,
  sql: string,
  statements: Statement[],
  trusted: ReadonlySet<string>,
): Promise<number | string> {
  if (onlyReads(statements)) return 0;
  const other = namesIn(statements).find((name) => !counted.includes(name));
  if (other) return `only an INSERT, an UPDATE or a DELETE is counted, and not this ${other.toUpperCase()}`;
  const [statement, second] = statements;
  if (!statement || second) return 'one statement may change what the next one finds. Send one at a time';

  const counting = countingOf(sql, statement.tree);
  if (typeof counting === 'string') return counting;
  const doubt = await doubtAbout(session, counting, trusted);
  if (doubt) return doubt;
  try {
    // Should row security have come on since it was looked for, the count fails and does not shrink.
    await session.query('SET LOCAL row_security = off');
    return Number((await session.query<{ rows: string }>(counting.query)).rows[0]?.rows);
  } catch (error) {
    const state = sqlStateOf(error);
    if (state === cancelled) return 'counting took too long';
    if (!state || passingState.test(state)) throw error;
    if (state === noPrivilege) return 'the read credential may not read all that decides the count';
    if (state === readOnly) return 'counting would have to lock or change rows';
    // The message may quote a row, which is not the agent's to see.
    return `counting failed with SQLSTATE ${state}`;
  }
}

/** Why the reader's count might not be the writer's. */
async function doubtAbout(session: Session, counting: Counting, trusted: ReadonlySet<string>) {
  const reach = await reachOf(session, analyseSql(counting.query, trusted), trusted);
  const [unsteady] = [...counting.unsteady, ...reach.unsteady];
  if (unsteady) return `which rows it changes depends on ${unsteady}`;
  const [spreading] = await returningSets(session, counting.spreading);
  if (spreading) return `${spreading.name}() makes rows in VALUES. Use INSERT with SELECT`;
  return reach.doubts[0] ?? reach.relations.map(differenceIn).find(Boolean);
}

function differenceIn({ label, kind, kin, hasRowSecurity, isSystem }: Relation): string | undefined {
  if (hasRowSecurity) return `row security on ${label} may show the writer other rows than the reader`;
  if (isSystem && kind === 'v') return `${label} shows each role other rows`;
  const isForeign = kind === 'f' || kin.some((each) => each.isChild && each.isForeign);
  return isForeign ? `another server has rows of ${label}, and may show the writer others` : undefined;
}
