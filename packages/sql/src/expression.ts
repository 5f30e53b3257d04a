// What an expression reads and calls. Only the nodes listed here are understood.
import type { ColumnRef, JsonOutput, Node, TypeName } from 'libpg-query';
import { operators, plainTypes, pureFunctions, rowFunctions } from './built-in.ts';
import { anyColumn } from './part.ts';
import { bodyOf, namesOf, type NodeType, qualified } from './tree.ts';
import type { At, Visitors } from './walk.ts';

/** These do nothing but hold other nodes, or nothing at all. */
export const containers: ReadonlySet<string> = new Set<NodeType>([
  'A_ArrayExpr',
  'A_Const',
  'A_Indices',
  'A_Star',
  'BoolExpr',
  'BooleanTest',
  'CaseExpr',
  'CaseWhen',
  'CoalesceExpr',
  'CollateClause',
  'GroupingFunc',
  'GroupingSet',
  'Integer',
  'JsonArgument',
  'JsonIsPredicate',
  'JsonKeyValue',
  'JsonValueExpr',
  'List',
  'MinMaxExpr',
  'NamedArgExpr',
  'NullTest',
  'ParamRef',
  'ResTarget',
  'RowExpr',
  'SetToDefault',
  'SQLValueFunction',
  'String',
  'WindowDef',
]);

/** Without the schema in which Postgres looks first anyway. */
const nameOf = (names: string[]) =>
  qualified(names.length === 2 && names[0] === 'pg_catalog' ? names.slice(1) : names);

function call(name: string, { part, walk }: At): void {
  part.functions.add(name);
  if (!pureFunctions.has(name) && !walk.trusted.has(name))
    part.doubt(`it calls ${name}(), which the policy does not list`);
}

function operate(nodes: Node[] | undefined, { part }: At): void {
  const name = nameOf(namesOf(nodes));
  if (name && !operators.has(name)) part.doubt(`the operator ${name} is not known`);
}

function cast({ names }: TypeName = {}, { part, walk }: At): void {
  const name = nameOf(namesOf(names));
  if (!plainTypes.has(name) && !walk.trusted.has(name))
    part.doubt(`it casts to ${name}, which the policy does not list`);
}

function readColumn({ fields = [] }: ColumnRef, at: At): void {
  const { scope, walk } = at;
  const [name = anyColumn, owner] = fields.map((field) => bodyOf('String', field)?.sval).reverse();
  if (owner === undefined) {
    walk.read(name === anyColumn ? scope.tables : scope.inReach(), name, at);
    // A table's own name stands for its whole row.
    for (const { tables } of scope.named(name)) walk.read(tables, anyColumn, at);
    return;
  }
  const sources = scope.named(owner);
  if (sources.length === 0) walk.read(scope.inReach(), name, at);
  for (const { tables, columns } of sources) {
    walk.read(tables, rowFunctions.has(name) ? anyColumn : name, at);
    // `n.pg_sleep` is `pg_sleep(n)` where `n` is a function's result.
    if (columns && name !== anyColumn && !columns.has(name)) call(qualified([name]), at);
  }
}

/** `RETURNING` is a cast. */
function json(node: object, output: JsonOutput | undefined, at: At): void {
  if (output) cast(output.typeName, at);
  at.walk.inside(node, at);
}

export const expressions: Visitors = {
  ColumnRef: readColumn,
  FuncCall(node, at) {
    call(nameOf(namesOf(node.funcname)), at);
    at.walk.inside(node, at);
  },
  A_Expr(node, at) {
    if (!node.kind?.includes('BETWEEN')) operate(node.name, at);
    at.walk.inside(node, at);
  },
  SubLink(node, at) {
    operate(node.operName, at);
    at.walk.inside(node, at);
  },
  SortBy(node, at) {
    operate(node.useOp, at);
    at.walk.inside(node, at);
  },
  TypeCast(node, at) {
    cast(node.typeName, at);
    at.walk.inside(node, at);
  },
  ColumnDef(node, at) {
    cast(node.typeName, at);
    at.walk.inside(node, at);
  },
  JsonFuncExpr: (node, at) => json(node, node.output, at),
  JsonArrayConstructor: (node, at) => json(node, node.output, at),
  JsonObjectConstructor: (node, at) => json(node, node.output, at),
  JsonArrayAgg: (node, at) => json(node, node.constructor?.output, at),
  JsonObjectAgg: (node, at) => json(node, node.constructor?.output, at),
  // `(1).pg_sleep` is a call, and only the catalogue could tell it from a field.
  A_Indirection(node, at) {
    for (const name of namesOf(node.indirection)) call(qualified([name]), at);
    at.walk.inside(node, at);
  },
  // Each column of `SET (a, b) = …` has a copy of the source.
  MultiAssignRef({ source, colno }, at) {
    if (colno === 1) at.walk.visit(source, at);
  },
};
