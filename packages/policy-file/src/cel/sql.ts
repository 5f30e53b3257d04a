// SQL statements, as the parts that rules read.
import type { Environment } from '@marcbachmann/cel-js';
import { Part } from '@secondkey/shell';
import { analyseSql, Column, type Table } from '@secondkey/sql';
import type { Shape } from '../shape.ts';

export const sqlFields = {
  tables: 'list<string>',
  tablesRead: 'list<string>',
  tablesWritten: 'list<string>',
  columnsRead: 'list<Column>',
  columnsWritten: 'list<Column>',
  functions: 'list<string>',
  lacksWhere: 'bool',
};

/** The words that a Postgres statement can start with, but for those of a query, which is always `select`. */
const partNames =
  `abort alter analyse analyze begin call checkpoint close cluster comment commit copy create deallocate
  declare delete discard do drop end execute explain fetch grant import insert listen load lock merge move notify prepare
  reassign refresh reindex release reset revoke rollback savepoint security select set show start truncate unlisten update
  vacuum`.split(/\s+/);

/** CEL's own checker knows the other fields. */
export const sqlPartsShape: Shape = {
  type: 'array',
  items: { properties: { name: { type: 'string', '#partNames': partNames } }, additionalProperties: true },
};

/** Under both names, so that a schema gets a table neither past a guard nor onto a list of allowed ones. */
const namesOf = (tables: Table[]) => [
  ...new Set(tables.flatMap(({ schema, name }) => (schema ? [`${schema}.${name}`, name] : name))),
];

export function sqlParts(sql: string, trusted: ReadonlySet<string>): Part[] {
  return analyseSql(sql, trusted)
    .flatMap(({ parts }) => parts)
    .map((part) =>
      Object.assign(new Part(part.text), part, {
        isSql: true,
        tablesRead: namesOf(part.tablesRead),
        tablesWritten: namesOf(part.tablesWritten),
      }),
    );
}

/** A column is no string, since `"people.ssn" in p.columnsRead` would miss `select *`. */
export function registerSql(environment: Environment): void {
  environment
    .registerType('Column', { ctor: Column, fields: { text: 'string', table: 'string' } })
    .registerFunction('Column.mayBe(dyn): bool', (column: Column, others: unknown) =>
      [others].flat().some((other) => column.mayBe(String(other))),
    );
}
