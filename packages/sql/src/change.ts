// Statements that change rows. Each is a part of its own, wherever it stands.
import type { Node, RangeVar, ReturningClause, WithClause } from 'libpg-query';
import { anyColumn, type Table } from './part.ts';
import { addTable, enter } from './query.ts';
import { bodiesOf, bodyOf } from './tree.ts';
import type { At, Visitors } from './walk.ts';

function begin(name: string, withClause: WithClause | undefined, outer: At): At {
  return enter(withClause, outer.walk.begin(name, outer));
}

/** The target is a table, even where a CTE has its name. */
function addTarget(relation: RangeVar = {}, at: At): Table {
  const table = addTable(relation, at);
  at.part.note('written', table);
  return table;
}

/** No list of columns means all of them. */
function assign(table: Table, targets: Node[] | undefined, at: At): void {
  const names = targets ? bodiesOf('ResTarget', targets).map(({ name }) => name) : [anyColumn];
  for (const name of names) at.part.note('written', table, name);
  at.walk.visit(targets, at);
}

/** Visits a condition, and says whether it depends on the row. `true` and `id = 1 OR 1 = 1` do not. */
function narrows(condition: Node | undefined, table: Table, at: At): boolean {
  const { boolop, args } = bodyOf('BoolExpr', condition) ?? {};
  if (args) {
    const deeper = at.walk.deeper(at);
    const each = args.map((arg) => narrows(arg, table, deeper));
    return boolop === 'OR_EXPR' ? each.every(Boolean) : each.some(Boolean);
  }
  const before = at.walk.readsOf(table);
  at.walk.visit(condition, at);
  return at.walk.readsOf(table) > before;
}

function returning(table: Table, clause: ReturningClause | undefined, at: At): void {
  if (!clause) return;
  const aliases = bodiesOf('ReturningOption', clause.options).map(({ value = '' }) => value);
  for (const name of ['old', 'new', ...aliases]) at.scope.add(name, { tables: [table] });
  at.walk.visit(clause.exprs, at);
}

const mergeActions: Record<string, string> = {
  CMD_INSERT: 'insert',
  CMD_UPDATE: 'update',
  CMD_DELETE: 'delete',
};

export const changes: Visitors = {
  InsertStmt({ withClause, relation, cols, selectStmt, onConflictClause, returningClause }, outer) {
    const at = begin('insert', withClause, outer);
    const { walk } = at;
    walk.visit(selectStmt, at);
    const table = addTarget(relation, at);
    assign(table, cols, at);
    const { infer, action, targetList, whereClause } = onConflictClause ?? {};
    for (const { name, expr } of bodiesOf('IndexElem', infer?.indexElems)) {
      if (name) walk.read([table], name, at);
      walk.visit(expr, at);
    }
    walk.visit(infer?.whereClause, at);
    if (action === 'ONCONFLICT_UPDATE') {
      const update = walk.begin('update', at);
      at.scope.add('excluded', { tables: [table] });
      assign(table, targetList, update);
      walk.visit(whereClause, update);
    }
    returning(table, returningClause, at);
  },

  UpdateStmt({ withClause, relation, targetList, fromClause, whereClause, returningClause }, outer) {
    const at = begin('update', withClause, outer);
    const table = addTarget(relation, at);
    at.walk.visit(fromClause, at);
    assign(table, targetList, at);
    at.part.lacksWhere = !narrows(whereClause, table, at);
    returning(table, returningClause, at);
  },

  DeleteStmt({ withClause, relation, usingClause, whereClause, returningClause }, outer) {
    const at = begin('delete', withClause, outer);
    const table = addTarget(relation, at);
    at.walk.visit(usingClause, at);
    assign(table, undefined, at);
    at.part.lacksWhere = !narrows(whereClause, table, at);
    returning(table, returningClause, at);
  },

  MergeStmt(node, outer) {
    const at = begin('merge', node.withClause, outer);
    const { walk } = at;
    const table = addTarget(node.relation, at);
    walk.visit(node.sourceRelation, at);
    const isJoined = narrows(node.joinCondition, table, at);
    for (const clause of bodiesOf('MergeWhenClause', node.mergeWhenClauses)) {
      const { commandType = '', matchKind, condition, targetList, values } = clause;
      const name = mergeActions[commandType];
      const action = name ? walk.begin(name, at) : at;
      const isNarrowed =
        narrows(condition, table, action) || (isJoined && matchKind === 'MERGE_WHEN_MATCHED');
      if (!name) continue;
      assign(table, targetList, action);
      walk.visit(values, action);
      action.part.lacksWhere = name !== 'insert' && !isNarrowed;
    }
    returning(table, node.returningClause, at);
  },
};
