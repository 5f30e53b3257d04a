// What a query reads: its CTEs, its sources and its clauses.
import type { Alias, Node, RangeVar, SelectStmt, WithClause } from 'libpg-query';
import { functionColumns } from './built-in.ts';
import { anyColumn, type Table } from './part.ts';
import { bodiesOf, bodyOf, namesOf, tableOf } from './tree.ts';
import type { At, Visitors } from './walk.ts';

/** Begins a query. A CTE hides a table only from the CTEs after it, unless they are recursive. */
export function enter(clause: WithClause | undefined, outer: At): At {
  const at = { ...outer, scope: outer.scope.inner() };
  const ctes = bodiesOf('CommonTableExpr', clause?.ctes);
  if (clause?.recursive) for (const { ctename = '' } of ctes) at.scope.ctes.add(ctename);
  for (const cte of ctes) {
    at.walk.inside(cte, at);
    at.scope.ctes.add(cte.ctename ?? '');
  }
  return at;
}

function addSource(name: string, alias: Alias | undefined, tables: Table[], at: At): void {
  at.scope.add(alias?.aliasname ?? name, { tables });
  // Columns that are renamed by their position could be any.
  if (alias?.colnames) at.walk.read(tables, anyColumn, at);
}

export function addTable(range: RangeVar, at: At): Table {
  const table = tableOf(range);
  at.scope.tables.push(table);
  addSource(table.name, range.alias, [table], at);
  return table;
}

/** An expression that is a call in all but its syntax, such as `coalesce(…)`, has a name that this cannot give. */
function functionName(item: Node | undefined): string | undefined {
  const [called] = bodyOf('List', item)?.items ?? [];
  return namesOf(bodyOf('FuncCall', called)?.funcname).at(-1);
}

function select(node: SelectStmt, outer: At): void {
  const { withClause, fromClause, intoClause, lockingClause, larg, rarg, ...clauses } = node;
  const at = enter(withClause, outer);
  const { part, walk } = at;
  if (intoClause) {
    part.name = 'create';
    part.note('written', tableOf(intoClause.rel), anyColumn);
  }
  // It changes no data, but holds others up, and a read-only transaction refuses it.
  if (lockingClause && part.name === 'select') part.name = 'lock';
  for (const side of [larg, rarg]) if (side) walk.visit({ SelectStmt: side }, at);
  walk.visit(fromClause, at);
  walk.inside(clauses, at);
}

export const queries: Visitors = {
  SelectStmt: select,
  RangeVar(range, at) {
    const { schemaname, relname = '', alias } = range;
    if (!schemaname && at.scope.isCte(relname)) addSource(relname, alias, [], at);
    else at.part.note('read', addTable(range, at));
  },
  RangeSubselect({ subquery, alias }, at) {
    at.walk.visit(subquery, at);
    addSource('', alias, [], at);
  },
  RangeFunction(node, at) {
    const { functions = [], alias, coldeflist } = node;
    at.walk.inside(node, at);
    const name = alias?.aliasname ?? functionName(functions[0]);
    if (name === undefined) return at.part.doubt('an expression in FROM has no alias');
    const declared = bodiesOf('ColumnDef', coldeflist).map(({ colname = '' }) => colname);
    const given = [...namesOf(alias?.colnames), ...declared];
    const columns = new Set([...functionColumns, ...(given.length > 0 ? given : [name])]);
    at.scope.add(name, { tables: [], columns });
  },
  RangeTableSample({ relation, method, ...rest }, at) {
    const name = namesOf(method).join('.');
    if (name !== 'system' && name !== 'bernoulli') at.part.doubt(`the sampling method ${name} is not known`);
    at.walk.visit(relation, at);
    at.walk.inside(rest, at);
  },
  JoinExpr({ larg, rarg, quals, usingClause, isNatural, alias, join_using_alias: usingAlias }, at) {
    const { walk, scope } = at;
    const first = scope.tables.length;
    walk.visit([larg, rarg], at);
    const tables = scope.tables.slice(first);
    for (const column of isNatural ? [anyColumn] : namesOf(usingClause)) walk.read(tables, column, at);
    walk.visit(quals, at);
    if (alias) addSource('', alias, tables, at);
    if (usingAlias) addSource('', usingAlias, [], at);
  },
};
