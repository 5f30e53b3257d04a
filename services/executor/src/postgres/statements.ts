import { analyseSql, InvalidSql, type Statement as Analysed } from '@secondkey/sql';
import { Refusal } from './faults.ts';

export interface Statement {
  text: string;
  /** Whether the command's tag tells all the rows that the statement itself changes. */
  isPlain: boolean;
  /** Whether it is understood, and only selects. */
  isQuery: boolean;
}

const tagged = ['select', 'insert', 'update', 'delete', 'merge'];

/** An upsert and a MERGE have several parts, all of which their tags count. */
function isPlain({ tree, parts }: Analysed): boolean {
  const mayChangeInCte = parts.length > 1 && JSON.stringify(tree).includes('"CommonTableExpr":');
  return !mayChangeInCte && parts.every(({ name, doubt }) => !doubt && tagged.includes(name));
}

const isQuery = ({ parts }: Analysed) =>
  parts.every(({ name, doubt }) => !doubt && (name === 'select' || name === 'explain'));

/**
 * The statements of a text, to be sent one by one. The server takes no more than one at a time, and lets no function or
 * DO block end a transaction, so only those that are refused here could.
 */
export function statementsOf(sql: string, trusted: ReadonlySet<string>): Statement[] | Refusal {
  try {
    const statements = analyseSql(sql, trusted);
    if (statements.some(({ tree }) => 'TransactionStmt' in tree))
      return new Refusal(
        'sql_error',
        'A call is one transaction already. Leave out BEGIN, COMMIT and the like.',
      );
    if (statements.some(({ tree }) => 'CopyStmt' in tree))
      return new Refusal('sql_error', 'COPY is not supported. Use SELECT or INSERT.');
    return statements.map((each) => ({ text: each.text, isPlain: isPlain(each), isQuery: isQuery(each) }));
  } catch (error) {
    if (error instanceof InvalidSql) return new Refusal('sql_error', error.message);
    throw error;
  }
}
