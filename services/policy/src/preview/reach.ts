// All that statements touch, once the database has said what their names stand for.
import type { Session } from '@secondkey/outbound/postgres';
import { analyseSql, InvalidSql, mentionsIn, type Statement, type Table } from '@secondkey/sql';
import { enumNames, type Relation, relationsNamed, unseenFunctions } from './catalogue.ts';

export interface Reach {
  /** Each relation that is named, with those behind it if it is a view. */
  relations: Relation[];
  /** As `table.column`. */
  columns: Set<string>;
  /** The listed functions that it calls. */
  listed: Set<string>;
  /** What in its views may give another answer to another role, or on another try. */
  unsteady: Set<string>;
  /** Why it may do more than this says. */
  doubts: string[];
}

/** A statement, or the query of a view. */
interface Text {
  statement: Statement;
  view?: string;
  /** A materialized view shows its tables, though its query does not run. */
  runs: boolean;
}

const keyOf = ({ schema, name }: Table) => JSON.stringify([schema, name]);
const tablesOf = ({ parts }: Statement) =>
  parts.flatMap((part) => [...part.tablesRead, ...part.tablesWritten]);

/** `also` are tables to start from, beside those of the statements. */
export async function reachOf(
  session: Session,
  statements: Statement[],
  trusted: ReadonlySet<string>,
  also: Table[] = [],
): Promise<Reach> {
  const reach: Reach = {
    relations: [],
    columns: new Set(),
    listed: new Set(),
    unsteady: new Set(),
    doubts: [],
  };
  const found = new Map<string, Relation | null>();
  const followed = new Set<string>();
  const uses = { functions: new Set<string>(), fields: new Set<string>(), operators: new Set<string>() };
  const texts: Text[] = statements.map((statement) => ({ statement, runs: true }));
  let trustedInViews: ReadonlySet<string> | undefined;

  async function resolve(tables: Table[], runs: boolean): Promise<Relation[]> {
    const distinct = new Map(tables.map((table) => [keyOf(table), table]));
    const fresh = [...distinct].filter(([key]) => !found.has(key));
    for (const [key] of fresh) found.set(key, null);
    const asked = fresh.map(([, table]) => table);
    for (const relation of asked.length > 0 ? await relationsNamed(session, asked) : [])
      found.set(keyOf(relation.named), relation);
    const relations = [...distinct.keys()].flatMap((key) => found.get(key) ?? []);
    for (const relation of relations) await follow(relation, runs && relation.kind === 'v');
    return relations;
  }

  async function follow({ id, label: view, definition }: Relation, runs: boolean): Promise<void> {
    if (definition === null || followed.has(`${id} ${runs}`)) return;
    followed.add(`${id} ${runs}`);
    trustedInViews ??= new Set([...trusted, ...(await enumNames(session))]);
    try {
      texts.push(...analyseSql(definition, trustedInViews).map((statement) => ({ statement, view, runs })));
    } catch (error) {
      if (!(error instanceof InvalidSql)) throw error;
      reach.doubts.push(`in the view ${view}, ${error.message}`);
    }
  }

  await resolve(also, true);
  // The list grows as views are found.
  for (const { statement, view, runs } of texts) {
    const relations = await resolve(tablesOf(statement), runs);
    const named = statement.parts.flatMap((part) => [...part.columnsRead, ...part.columnsWritten]);
    const written = new Set(named.map(({ text }) => text));
    for (const relation of relations) {
      const isUsed = (column: string) =>
        [column, '*'].some((each) => written.has(`${relation.named.name}.${each}`));
      // A table can have thousands of partitions, and all have their parent's columns.
      const owners = [
        relation,
        ...relation.kin.filter(({ isChild, isPartition }) => !isChild || !isPartition),
      ];
      for (const column of relation.columns.filter(isUsed))
        for (const { name } of owners) reach.columns.add(`${name}.${column}`);
      if (relation.hasNamesake && !view)
        reach.doubts.push(
          `several schemas have a ${relation.named.name}, and roles search them differently. Name the schema`,
        );
    }
    for (const { doubt } of statement.parts)
      if (doubt && runs) reach.doubts.push(view ? `in the view ${view}, ${doubt}` : doubt);
    if (!runs) continue;

    const mentions = mentionsIn(statement.tree);
    for (const name of mentions.functions) uses.functions.add(name);
    for (const name of mentions.operators) uses.operators.add(name);
    for (const { name } of named) uses.fields.add(name);
    for (const name of view ? mentions.unsteady : []) reach.unsteady.add(name);
    for (const name of statement.parts.flatMap((part) => part.functions))
      if (trusted.has(name)) reach.listed.add(name);
  }

  reach.relations = [...found.values()].filter((relation) => relation !== null);
  const unseen = await unseenFunctions(session, {
    relations: reach.relations.map(({ id }) => id),
    functions: [...uses.functions],
    fields: [...uses.fields],
    operators: [...uses.operators],
  });
  for (const { schema, name } of unseen)
    if (!trusted.has(name) && !trusted.has(`${schema}.${name}`))
      reach.doubts.push(`it may call ${schema}.${name}(), which the policy does not list`);
  return reach;
}
