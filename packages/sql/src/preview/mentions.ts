// What a tree mentions, wherever in it. A preview asks the database's catalogue about these.
import type { Node } from 'libpg-query';
import { namesOf } from '../tree.ts';

type Branch = Record<string, unknown>;

export interface Mentions {
  /** Those without a schema, which may be CTEs. */
  bareTables: Set<string>;
  /** Without their schemas. */
  functions: Set<string>;
  operators: Set<string>;
  /** What may give another answer to another role, or on another try. */
  unsteady: Set<string>;
}

/** Each object in a tree, with the key that it is under. */
export function branchesOf(tree: unknown, leftOut?: string): [string, Branch][] {
  const found: [string, Branch][] = [];
  const rest: [string, unknown][] = [['', tree]];
  for (let next = rest.pop(); next; next = rest.pop()) {
    const [key, value] = next;
    if (typeof value !== 'object' || value === null || key === leftOut) continue;
    if (!Array.isArray(value)) found.push([key, value as Branch]);
    for (const [inner, each] of Object.entries(value)) rest.push([Array.isArray(value) ? key : inner, each]);
  }
  return found;
}

/** Those behind IN, BETWEEN, CASE, USING and the like. */
const impliedOperators = ['=', '<>', '<', '<=', '>', '>='];
const unsteadyFunctions =
  /^(random|gen_random_|uuid_generate_|uuidv\d|current_(schema|setting|user)|session_user|to_reg|pg_has_role|has_\w+_privilege|pg_\w+_is_visible)/;

const lastName = (nodes: unknown) => namesOf(nodes as Node[]).at(-1) ?? '';

export function mentionsIn(tree: unknown, leftOut?: string): Mentions {
  const found: Mentions = {
    bareTables: new Set(),
    functions: new Set(),
    operators: new Set(impliedOperators),
    unsteady: new Set(),
  };
  for (const [key, branch] of branchesOf(tree, leftOut)) {
    if (key === 'RangeVar' && !branch.schemaname) found.bareTables.add(String(branch.relname));
    if (key === 'FuncCall') found.functions.add(lastName(branch.funcname));
    for (const operator of [key === 'A_Expr' && branch.name, branch.operName, branch.useOp])
      if (operator) found.operators.add(lastName(operator));
    if (key === 'RangeTableSample') found.unsteady.add('TABLESAMPLE');
    if (key === 'SQLValueFunction' && /USER|ROLE|SCHEMA/.test(String(branch.op)))
      found.unsteady.add(String(branch.op).replace('SVFOP_', ''));
  }
  for (const name of found.functions) if (unsteadyFunctions.test(name)) found.unsteady.add(`${name}()`);
  return found;
}
