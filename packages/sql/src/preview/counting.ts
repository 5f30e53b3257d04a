// The SELECT that counts what a statement would change. It is cut from the statement's own text, and then parsed, to
// prove that each cut fell where the tree says.
import type { CommonTableExpr, DeleteStmt, InsertStmt, Node, SelectStmt, UpdateStmt } from 'libpg-query';
import { InvalidSql, parseSql } from '../parse.ts';
import type { Table } from '../part.ts';
import { bodiesOf, bodyOf, tableOf } from '../tree.ts';
import { branchesOf, mentionsIn } from './mentions.ts';
import { type Piece, piecesOf } from './pieces.ts';

export interface Change {
  kind: 'insert' | 'update' | 'delete';
  table: Table;
  /** With ONLY, its children are left alone. */
  isOnly: boolean;
  /** The columns that it sets in rows that exist. */
  sets: string[];
  /** Whether ON CONFLICT may leave some of its rows out. */
  maySkip: boolean;
}

export interface Counting {
  /** Gives one number, as `rows`. */
  query: string;
  /** What the number rests on that may be different when the change is made. */
  unsteady: string[];
  /** The calls in a lone row of VALUES, where one that returns a set makes several rows. */
  spreading: string[];
}

type Changing = InsertStmt & UpdateStmt & DeleteStmt;
interface Found {
  kind: Change['kind'];
  node: Changing;
}

const ctesMax = 100;

const kinds = { InsertStmt: 'insert', UpdateStmt: 'update', DeleteStmt: 'delete' } as const;
const asChange = ([key, node]: [string, unknown]): Found[] =>
  key in kinds ? [{ kind: kinds[key as keyof typeof kinds], node: node as Changing }] : [];
const changingIn = (tree: unknown) => branchesOf(tree).flatMap(asChange);
const changeAt = (node?: Node) => Object.entries(node ?? {}).flatMap(asChange)[0];

export const changesIn = (statement: Node): Change[] =>
  changingIn(statement).map(({ kind, node: { relation, targetList, onConflictClause: conflict } }) => ({
    kind,
    table: tableOf(relation),
    isOnly: !relation?.inh,
    sets: bodiesOf('ResTarget', targetList ?? conflict?.targetList).map(({ name = '' }) => name),
    maySkip: conflict !== undefined && (!conflict.targetList || conflict.whereClause !== undefined),
  }));

/** Says why a statement cannot be counted. */
class Uncountable extends Error {}

const sourceOf = ({ selectStmt }: Changing) => bodyOf('SelectStmt', selectStmt);

/** The rows of an INSERT that only lists them. */
function listedRows(node: Changing): Node[] | undefined {
  const source = sourceOf(node);
  if (!source) return [{ List: {} }];
  return source.limitCount || source.limitOffset ? undefined : source.valuesLists;
}

/** The trees that a change's count is made of. */
function groundsOf({ kind, node }: Found): unknown[] {
  if (kind === 'insert') return listedRows(node) ? [] : [sourceOf(node)];
  return [node.relation, node.fromClause, node.usingClause, node.whereClause].filter(Boolean);
}

/** What each row holds decides nothing, unless rows are told apart by it. */
function withoutOutput(tree: unknown): unknown {
  const { targetList: _output, ...rest } = tree as SelectStmt;
  const isPlain = rest.op === 'SETOP_NONE' && !rest.distinctClause && !rest.groupClause;
  return isPlain ? rest : tree;
}

/** For one statement that has changes. A string says why there is no such SELECT. */
export function countingOf(text: string, statement: Node): Counting | string {
  try {
    return derive(Buffer.from(text), piecesOf(text), statement);
  } catch (error) {
    if (error instanceof Uncountable) return error.message;
    if (error instanceof InvalidSql) return unfamiliar().message;
    throw error;
  }
}

function derive(bytes: Buffer, pieces: Piece[], statement: Node): Counting {
  const [outer = {}] = Object.values(statement) as Changing[];
  const main = changeAt(statement);
  const ctes = bodiesOf('CommonTableExpr', outer.withClause?.ctes).map((cte) => ({
    cte,
    change: changeAt(cte.ctequery),
  }));
  if (ctes.length > ctesMax) throw new Uncountable(`it has more than ${ctesMax} WITH queries`);
  const changes = [...ctes.flatMap(({ change }) => change ?? []), ...(main ? [main] : [])];
  const queries = ctes.flatMap(({ cte, change }) => (change ? (change.node.withClause ?? []) : [cte]));
  const grounds = [...queries, ...changes.flatMap(groundsOf)];
  const used = mentionsIn(grounds).bareTables;

  const cteNames = new Set(branchesOf(statement).map(([, branch]) => branch.ctename));
  for (const { relation } of changes.map(({ node }) => node))
    if (!relation?.schemaname && cteNames.has(relation?.relname))
      throw new Uncountable(`${relation?.relname} names both a table that it changes and a WITH query`);

  const slice = (start?: number, end?: number) => bytes.toString('utf8', start, end);
  let [head, at] = ['', pieces[0]?.start];
  const counts: string[] = [];
  for (const { cte, change } of ctes) {
    const body = queryOf(cte, pieces);
    const name = cte.ctename ?? '';
    head += change
      ? `${slice(at, body.start)}(${rowsOf(change, body.inner ?? [], slice, used.has(name))})`
      : slice(at, body.end);
    at = body.end;
    if (change) counts.push(`"${name.replaceAll('"', '""')}"`);
  }
  const rest = pieces.filter(({ start }) => start >= (at ?? 0));
  if (main) counts.push(`(${rowsOf(main, rest, slice, false)}) AS changed`);
  const query = `${head} SELECT ${counts.map((rows) => `(SELECT pg_catalog.count(*) FROM ${rows})`).join(' + ')} AS rows`;

  if (changes.length !== changingIn(statement).length || !isMadeOf(query, grounds)) throw unfamiliar();
  const loneRows = changes.flatMap(({ kind, node }) => {
    const rows = kind === 'insert' ? listedRows(node) : undefined;
    return rows?.length === 1 ? rows : [];
  });
  return {
    query,
    unsteady: [...mentionsIn(grounds.map(withoutOutput)).unsteady],
    spreading: [...mentionsIn(loneRows, 'SubLink').functions],
  };
}

const unfamiliar = () => new Uncountable('no count can be derived from a statement of this form');

function queryOf({ location = 0 }: CommonTableExpr, pieces: Piece[]): Piece {
  const after = pieces.findIndex(({ start, word }) => start > location && word === 'as');
  const body = after >= 0 && pieces.slice(after, after + 4).find(({ inner }) => inner);
  if (!body) throw unfamiliar();
  return body;
}

/** A SELECT with a row for each that the change would make. With `isRead`, it has the columns of RETURNING too. */
function rowsOf(
  { kind, node }: Found,
  pieces: Piece[],
  slice: (start?: number, end?: number) => string,
  isRead: boolean,
): string {
  const text = (from: number, to: number) =>
    from < to ? slice(pieces[from]?.start, pieces[to - 1]?.end) : '';
  const indexOf = (word: string, from: number, otherwise: number) => {
    const index = pieces.findIndex(
      (piece, each) => each >= from && piece.word === word && pieces[each - 1]?.word !== 'distinct',
    );
    return index >= 0 && index < otherwise ? index : otherwise;
  };
  const indexAt = (location = 0) => pieces.findIndex(({ end }) => end > location);

  const table = indexAt(node.relation?.location);
  const verb = pieces.findLastIndex(({ word }, index) => index < table && word === kind);
  const end = indexOf('returning', table, pieces.length);
  const where = indexOf('where', table, end);
  const select = `${text(0, verb)} SELECT`;
  if (isRead && (kind !== 'delete' || node.usingClause))
    throw new Uncountable(`it changes rows by what its own ${kind.toUpperCase()} returns`);

  if (kind === 'insert') {
    const listed = listedRows(node);
    if (listed) return `SELECT FROM pg_catalog.generate_series(1, ${listed.length})`;
    const [column] = bodiesOf('ResTarget', node.cols);
    const afterColumns = column ? indexAt(column.location) : table;
    const start = pieces.findIndex(
      ({ word, inner }, index) => index > afterColumns && (inner || queryWords.includes(word)),
    );
    const stop = node.onConflictClause ? indexAt(node.onConflictClause.location) : end;
    return `${select} FROM (${text(start, stop)}) AS source`;
  }

  if (bodyOf('CurrentOfExpr', node.whereClause)) throw unfamiliar();
  const [assignment] = bodiesOf('ResTarget', node.targetList);
  const set = assignment && indexAt(assignment.location) - 1;
  const others = indexOf(set === undefined ? 'using' : 'from', table, where);
  const target = set === undefined ? text(verb + 2, others) : text(verb + 1, set);
  const output = isRead ? text(end + 1, pieces.length) : '';
  // A row that several others join is still changed once.
  const condition = others < where ? `WHERE EXISTS (SELECT FROM ${text(others + 1, end)})` : text(where, end);
  return `${select} ${output} FROM ${target} ${condition}`;
}

const queryWords = ['select', 'values', 'table', 'with'];

const withoutPlaces = (tree: unknown) =>
  JSON.stringify(tree, (key, value: unknown) =>
    /location$|list_(start|end)$/.test(key) ? undefined : value,
  );

function isMadeOf(query: string, grounds: unknown[]): boolean {
  const statements = parseSql(query).map(({ tree }) => tree);
  if (statements.length !== 1 || changingIn(statements).length > 0) return false;
  const made = withoutPlaces(statements);
  return grounds.every((tree) => made.includes(withoutPlaces(tree)));
}
