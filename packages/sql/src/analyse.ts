import type { Node } from 'libpg-query';
import { changes } from './change.ts';
import { parseSql } from './parse.ts';
import { anyColumn, type SqlPart, type Table } from './part.ts';
import { bodiesOf, bodyOf, namesOf, tableOf, typeOf } from './tree.ts';
import { type At, type Visitors, Walk } from './walk.ts';

export interface Statement {
  text: string;
  /** Its offsets count the UTF-8 bytes of the whole text. */
  tree: Node;
  /** The statement itself, and then each change inside it. */
  parts: SqlPart[];
}

/** What each statement of a text does. `trusted` names functions and types beside the built-in ones. */
export function analyseSql(sql: string, trusted: ReadonlySet<string> = new Set()): Statement[] {
  const walk = new Walk(trusted);
  return parseSql(sql).map(({ text, tree }) => {
    follow(tree, /^[a-z]+/i.exec(text)?.[0].toLowerCase() ?? '', walk.top());
    return { text, tree, parts: walk.parts.splice(0).map((part) => part.toPart(text)) };
  });
}

/** `keyword` is the first of the text. */
function follow(tree: Node, keyword: string, outer: At): void {
  const { walk } = outer;
  const type = typeOf(tree);
  if (type in changes) return walk.visit(tree, outer);
  if (type === 'SelectStmt') return walk.visit(tree, walk.begin('select', outer));

  const at = walk.begin(keyword, outer);
  const [body = {}] = Object.values(tree);
  const visitor = statements[type] as ((node: unknown, at: At) => void) | undefined;
  if (visitor) visitor(body, at);
  else giveUp(body, at);
  at.part.destroys ||= keyword === 'drop';
}

function giveUp(body: object, at: At): void {
  const { part, walk, scope } = at;
  part.doubt(`what this ${part.name.toUpperCase()} does cannot be told from its text`);
  walk.inside(body, at);
  // Such as those of a `GRANT` or a `LOCK`.
  for (const table of scope.tables)
    for (const access of ['read', 'written'] as const) part.note(access, table, anyColumn);
}

function destroy(tables: Table[], behavior: string | undefined, { part }: At): void {
  part.destroys = true;
  for (const table of tables) part.note('written', table, anyColumn);
  if (behavior === 'DROP_CASCADE') part.doubt('CASCADE reaches what it does not name');
}

const relations = ['OBJECT_TABLE', 'OBJECT_VIEW', 'OBJECT_MATVIEW', 'OBJECT_FOREIGN_TABLE'];

const statements: Visitors = {
  VariableShowStmt() {},
  // `ANALYZE` runs it, and planning alone can call its functions.
  ExplainStmt({ query }, at) {
    if (query) follow(query, 'explain', at);
  },
  TruncateStmt({ relations: ranges, behavior }, at) {
    destroy(bodiesOf('RangeVar', ranges).map(tableOf), behavior, at);
    at.part.lacksWhere = true;
  },
  DropStmt(node, at) {
    if (!relations.includes(node.removeType ?? '')) return giveUp(node, at);
    const tables = (node.objects ?? []).map((object) => {
      const [relname, schemaname] = namesOf(bodyOf('List', object)?.items).reverse();
      return tableOf({ relname, schemaname });
    });
    destroy(tables, node.behavior, at);
  },
  AlterTableStmt(node, at) {
    giveUp(node, at);
    at.part.destroys = bodiesOf('AlterTableCmd', node.cmds).some(
      ({ subtype }) => subtype === 'AT_DropColumn',
    );
  },
};
