// What a preview asks of a database's catalogue. Every role may read it, and none of these plans or runs a statement.
import type { Session } from '@secondkey/outbound/postgres';
import type { Change, Table } from '@secondkey/sql';

/** Objects below this id are the server's own. */
const firstUserOid = 16384;

async function list<Row>(session: Session, sql: string, values: unknown[] = []): Promise<Row[]> {
  const { rows } = await session.query<{ list: string | null }>(
    `SELECT pg_catalog.json_agg(found) AS list FROM (${sql}) found`,
    values,
  );
  return JSON.parse(rows[0]?.list ?? '[]') as Row[];
}

/** A table's name, with its schema unless that is `public`. */
const label = (oid: string) => `(
  SELECT CASE WHEN ln.nspname = 'public' THEN '' ELSE ln.nspname || '.' END || lc.relname
  FROM pg_class lc JOIN pg_namespace ln ON ln.oid = lc.relnamespace WHERE lc.oid = ${oid}
)`;

export interface Kin {
  id: string;
  name: string;
  label: string;
  /** Otherwise it is a parent, at any remove. */
  isChild: boolean;
  isPartition: boolean;
  isForeign: boolean;
}

export interface Relation {
  /** As it was asked for. */
  named: Table;
  id: string;
  name: string;
  label: string;
  kind: 'r' | 'p' | 'v' | 'm' | 'f' | 'S';
  isSystem: boolean;
  hasRowSecurity: boolean;
  /** Whether another role may find another table by this name. */
  hasNamesake: boolean;
  /** The query of a view that is not the server's own. */
  definition: string | null;
  columns: string[];
  kin: Kin[];
}

/** A schema that some roles search and others do not. */
const isPersonal = (schema: string) => `(${schema}.nspname <> 'public' AND (
  EXISTS (SELECT FROM pg_roles WHERE rolname = ${schema}.nspname AND rolcanlogin)
  OR EXISTS (
    SELECT FROM pg_db_role_setting, unnest(setconfig) setting
    WHERE setrole <> 0 AND setting LIKE 'search_path=%' AND strpos(setting, ${schema}.nspname) > 0
  )
  OR NOT has_schema_privilege(${schema}.oid, 'USAGE') AND strpos(current_setting('search_path'), ${schema}.nspname) > 0
))`;

// Not by `to_regclass`, which fails for a schema that only a view's owner may use.
const relationsSql = `
  SELECT named, c.oid AS id, c.relname AS name, ${label('c.oid')} AS label, c.relkind AS kind, c.oid < ${firstUserOid} AS "isSystem",
    c.relrowsecurity AS "hasRowSecurity",
    named->>'schema' IS NULL AND EXISTS (
      SELECT FROM pg_class twin JOIN pg_namespace other ON other.oid = twin.relnamespace
      WHERE twin.relname = c.relname AND twin.oid <> c.oid AND (${isPersonal('other')} OR ${isPersonal('n')})
    ) AS "hasNamesake",
    CASE WHEN c.relkind IN ('v', 'm') AND c.oid >= ${firstUserOid} THEN pg_get_viewdef(c.oid) END AS definition,
    ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS columns,
    ARRAY(
      WITH RECURSIVE
        parents(id) AS (SELECT c.oid UNION SELECT inhparent FROM pg_inherits JOIN parents ON inhrelid = id),
        children(id) AS (SELECT c.oid UNION SELECT inhrelid FROM pg_inherits JOIN children ON inhparent = id)
      SELECT json_build_object(
        'id', id, 'name', k.relname, 'label', ${label('id')},
        'isChild', is_child, 'isPartition', k.relispartition, 'isForeign', k.relkind = 'f'
      )
      FROM (SELECT id, false FROM parents UNION ALL SELECT id, true FROM children) kin(id, is_child)
      JOIN pg_class k ON k.oid = id WHERE id <> c.oid
    ) AS kin
  FROM json_array_elements($1) named
  JOIN pg_class c ON c.relname = (named->>'name')::name
  JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE coalesce(n.nspname = (named->>'schema')::name, pg_table_is_visible(c.oid))`;

export const relationsNamed = (session: Session, tables: Table[]) =>
  list<Relation>(session, relationsSql, [JSON.stringify(tables)]);

/** A cast to an enum calls no function, and the text of a view is full of them. */
export async function enumNames(session: Session): Promise<string[]> {
  const sql = `SELECT array_to_string(parse_ident(oid::regtype::text), '.') AS name FROM pg_type WHERE typtype = 'e'`;
  return (await list<{ name: string }>(session, sql)).map(({ name }) => name);
}

const isInReach = (type: string) => `(${type} < ${firstUserOid} OR ${type} IN (SELECT id FROM types))`;
const isOnPath = (schema: string) =>
  `${schema} IN (SELECT oid FROM pg_namespace WHERE nspname = ANY (current_schemas(false)))`;

const unseenSql = `
  WITH own AS (
    SELECT atttypid AS id FROM pg_attribute WHERE attrelid = ANY ($1::oid[])
    UNION SELECT reltype FROM pg_class WHERE oid = ANY ($1::oid[])
  ), types AS (
    SELECT unnest(ARRAY[t.oid, typelem, typarray, typbasetype]) AS id FROM pg_type t JOIN own ON own.id = t.oid
  ), called AS (
    SELECT oid FROM pg_proc WHERE proname = ANY ($2::name[]) AND pg_function_is_visible(oid)
    UNION SELECT p.oid FROM pg_proc p JOIN pg_type t ON t.oid = p.proargtypes[0]
      WHERE proname = ANY ($3::name[]) AND typtype IN ('c', 'p') AND ${isOnPath('pronamespace')}
    UNION SELECT oprcode::oid FROM pg_operator
      WHERE oprname = ANY ($4::name[]) AND ${isOnPath('oprnamespace')} AND ${isInReach('oprleft')} AND ${isInReach('oprright')}
    UNION SELECT castfunc FROM pg_cast WHERE ${isInReach('castsource')} AND ${isInReach('casttarget')}
  )
  SELECT nspname AS schema, proname AS name
  FROM called JOIN pg_proc p USING (oid) JOIN pg_namespace n ON n.oid = pronamespace
  WHERE p.oid >= ${firstUserOid} AND (provolatile = 'v' OR NOT EXISTS (
    SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e'
  ))
  ORDER BY 1, 2`;

/**
 * The database's own functions that a text can call without showing it: by overloading a built-in name, as `row.f`,
 * or behind an operator or a cast. Those of an extension are left out unless they are volatile.
 */
export const unseenFunctions = (
  session: Session,
  uses: { relations: string[]; functions: string[]; fields: string[]; operators: string[] },
) => list<Required<Table>>(session, unseenSql, [uses.relations, uses.functions, uses.fields, uses.operators]);

export const returningSets = (session: Session, names: string[]) =>
  list<{ name: string }>(
    session,
    'SELECT proname AS name FROM pg_proc WHERE proretset AND proname = ANY ($1::name[]) ORDER BY 1',
    [names],
  );

export interface Consequence {
  what: 'trigger' | 'rule' | 'instead' | 'key';
  name: string;
  table: string;
  /** What a foreign key does to the rows that refer to a changed one. */
  event: Change['kind'];
}

// A partition has copies of its parent's triggers and keys, so each is told under the name of the root.
const consequencesSql = `
  WITH RECURSIVE changed(id, event, columns, key) AS (
    SELECT id, $2::text, ARRAY(SELECT attnum FROM pg_attribute WHERE attrelid = id AND attname = ANY ($3::name[])), 0::oid
    FROM unnest($1::oid[]) id
    UNION
    SELECT conrelid, CASE WHEN event = 'delete' AND confdeltype = 'c' THEN 'delete' ELSE 'update' END, conkey, k.oid
    FROM changed JOIN pg_constraint k ON confrelid = id
    WHERE event = 'delete' AND confdeltype IN ('c', 'n', 'd')
      OR event = 'update' AND confupdtype IN ('c', 'n', 'd') AND confkey && columns
  ), effects(what, name, id, event) AS (
    SELECT 'key', ''::name, id, event FROM changed WHERE key <> 0
    UNION SELECT 'trigger', tgname, id, '' FROM changed JOIN pg_trigger ON tgrelid = id
      WHERE NOT tgisinternal AND tgenabled <> 'D'
      AND tgtype & CASE event WHEN 'insert' THEN 4 WHEN 'delete' THEN 8 ELSE 16 END <> 0
    UNION SELECT CASE WHEN is_instead THEN 'instead' ELSE 'rule' END, rulename, id, '' FROM changed JOIN pg_rewrite ON ev_class = id
      WHERE ev_enabled <> 'D' AND ev_type::text = CASE event WHEN 'update' THEN '2' WHEN 'insert' THEN '3' ELSE '4' END
  )
  SELECT DISTINCT what, name, ${label('coalesce(pg_partition_root(id)::oid, id)')} AS table, event FROM effects ORDER BY 1, 3, 2, 4`;

/** What else happens when rows of these relations change, through any chain of foreign keys. */
export const consequencesOf = (session: Session, ids: string[], event: Change['kind'], sets: string[]) =>
  list<Consequence>(session, consequencesSql, [ids, event, sets]);
