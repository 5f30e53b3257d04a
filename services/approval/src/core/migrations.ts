import { columns, outboxTable, type Queryable, setAsideTable, uncompressed } from '@secondkey/runtime';
import { columnsOf } from '../actions/columns.sql.ts';
import { indexEmergencies } from '../emergencies/emergencies.sql.ts';
import { actionPage } from './reads.sql.ts';

// Each `doc` is the row's whole value as JSON text. The other columns are derived from it, for lookups.
export const migrations = [
  `CREATE TABLE approval.head (position bigint NOT NULL);
   INSERT INTO approval.head VALUES (0);

   CREATE TABLE approval.actions (
     id text PRIMARY KEY,
     tenant text NOT NULL,
     agent text NOT NULL,
     tool text NOT NULL,
     status text NOT NULL,
     created bigint NOT NULL,
     changed bigint NOT NULL,
     deadline bigint,
     due bigint,
     person text,
     needs text,
     open_roles jsonb NOT NULL,
     recused jsonb NOT NULL,
     spot_check text,
     review text,
     reviewed_at bigint,
     review_ms bigint,
     search text NOT NULL,
     doc text NOT NULL
   ) ${uncompressed};
   CREATE INDEX ON approval.actions (changed);
   CREATE INDEX ON approval.actions (tenant, person) WHERE person IS NOT NULL;
   CREATE INDEX ON approval.actions (tenant, created);
   CREATE INDEX ON approval.actions (tenant, status, created);
   CREATE INDEX ON approval.actions (due) WHERE due IS NOT NULL;
   CREATE INDEX ON approval.actions (tenant, deadline, created) WHERE status = 'pending';
   CREATE INDEX ON approval.actions (created) WHERE status = 'unknown';
   CREATE INDEX ON approval.actions (tenant, spot_check, created) WHERE spot_check IS NOT NULL;
   CREATE INDEX ON approval.actions (tenant, reviewed_at) WHERE reviewed_at IS NOT NULL;

   CREATE TABLE approval.accounts (key text COLLATE "C" PRIMARY KEY, token_hash text NOT NULL UNIQUE, doc text NOT NULL);
   CREATE TABLE approval.sessions (
     hash text PRIMARY KEY, kind text NOT NULL, account text COLLATE "C" NOT NULL, epoch int NOT NULL, expires bigint NOT NULL
   );
   CREATE TABLE approval.keyed (key text COLLATE "C" PRIMARY KEY, doc text NOT NULL);
   CREATE TABLE approval.halts (key text PRIMARY KEY, doc text NOT NULL);
   ${outboxTable('approval')}
   ${setAsideTable('approval')}`,

  `CREATE TABLE approval.deferred (
     position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     tenant text NOT NULL,
     agent text NOT NULL,
     bytes int NOT NULL,
     due timestamptz NOT NULL DEFAULT now(),
     doc text NOT NULL
   ) ${uncompressed};
   CREATE INDEX ON approval.deferred (tenant, agent, position);`,

  'ALTER TABLE approval.actions ADD COLUMN asked_by jsonb',

  // An action passes through three statuses in a moment, and those revisions are spared the costly index.
  `ALTER TABLE approval.actions ADD COLUMN proposed_at bigint, ADD COLUMN terms text;
   CREATE INDEX ON approval.actions (tenant, proposed_at);
   CREATE INDEX ON approval.actions (created) WHERE terms IS NULL;
   CREATE INDEX ON approval.actions USING gin ((terms::tsvector)) WITH (gin_pending_list_limit = 512)
     WHERE status NOT IN ('proposed', 'approved', 'executing')`,

  `CREATE INDEX ON approval.accounts (key) WHERE strpos(doc, '"cover":{') > 0;
   CREATE INDEX ON approval.actions (created) WHERE status = 'approved' AND tool = 'secondkey.change_principal'`,

  // Making `search` anew empties it without a scan. It stays, unread, so that replicas which write it can be replaced one by one.
  `ALTER TABLE approval.actions DROP COLUMN search;
   ALTER TABLE approval.actions ADD COLUMN search text, ADD CHECK (terms IS NOT NULL) NOT VALID`,

  deriveColumns,

  `ALTER TABLE approval.actions ADD COLUMN audience jsonb;
   CREATE TABLE approval.last_calls (key text COLLATE "C" PRIMARY KEY, at bigint NOT NULL);
   INSERT INTO approval.last_calls
     SELECT tenant || '/' || lower(agent), max(proposed_at) FROM approval.actions WHERE proposed_at IS NOT NULL GROUP BY 1`,

  `CREATE TABLE approval.enrolments (
     code text PRIMARY KEY,
     token_hash text NOT NULL UNIQUE,
     host text NOT NULL,
     username text NOT NULL,
     address text NOT NULL,
     expires bigint NOT NULL,
     action text NOT NULL,
     decider text,
     confirmed boolean
   );
   CREATE TABLE approval.attempts (key text PRIMARY KEY, made int NOT NULL, expires bigint NOT NULL)`,

  `ALTER TABLE approval.actions ADD COLUMN observed jsonb;
   CREATE INDEX ON approval.actions (tenant, proposed_at) WHERE observed IS NOT NULL`,

  `CREATE TABLE approval.fates (
     account text COLLATE "C" NOT NULL, id text NOT NULL, at bigint NOT NULL, doc text NOT NULL, PRIMARY KEY (account, id)
   )`,

  // Every pending action then counts as outdated, so it is judged again, which fills both.
  `ALTER TABLE approval.actions ADD COLUMN judged_under text NOT NULL DEFAULT '', ADD COLUMN pinless_roles jsonb;
   CREATE INDEX ON approval.actions (judged_under, deadline, id) WHERE status = 'pending';
   CREATE TABLE approval.turns (task text PRIMARY KEY, holder text NOT NULL, until timestamptz NOT NULL)`,

  `CREATE INDEX ON approval.actions (created)
     WHERE status IN ('proposed', 'pending', 'approved') AND tool = 'secondkey.change_principal'`,

  indexEmergencies,
];

/** Fills the columns that were added after the first release, in pages of at most 500 actions and about 8 MiB. */
async function deriveColumns(db: Queryable): Promise<void> {
  for (let upTo = Number.MAX_SAFE_INTEGER; ; ) {
    const source = 'approval.actions WHERE terms IS NULL AND created <= $1';
    const { items, more } = await actionPage(db, source, 'created DESC', [upTo], 500);
    await db.query(
      `UPDATE approval.actions SET (proposed_at, terms, asked_by) = (derived.at, derived.terms, derived.asked_by)
       FROM unnest($1::text[], $2::text[]::bigint[], $3::text[], $4::text[]::jsonb[]) derived (id, at, terms, asked_by)
       WHERE actions.id = derived.id AND actions.id = ANY($1::text[])`,
      columns(items.map(columnsOf), 'id', 'proposed_at', 'terms', 'asked_by'),
    );
    if (!more) return;
    upTo = items.at(-1)?.created ?? upTo;
  }
}
