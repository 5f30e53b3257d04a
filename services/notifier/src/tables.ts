import { outboxTable } from '@secondkey/runtime';

// A delivery's `doc` holds its notice, and goes when it ends. The ids stay, so that a repeat is known.
export const migrations = [
  `CREATE TABLE notifier.actions (id text PRIMARY KEY, revision int NOT NULL);
  CREATE TABLE notifier.used (digest text PRIMARY KEY, keep_until timestamptz NOT NULL);
  CREATE INDEX ON notifier.used (keep_until);
  CREATE TABLE notifier.routes (
    id text PRIMARY KEY,
    holder text,
    free_at timestamptz NOT NULL DEFAULT now(),
    failures int NOT NULL DEFAULT 0
  );
  CREATE TABLE notifier.deliveries (
    id text PRIMARY KEY,
    route text NOT NULL,
    channel text NOT NULL,
    tenant text NOT NULL,
    subject text NOT NULL,
    event text NOT NULL,
    while_status text,
    due timestamptz NOT NULL,
    give_up_at timestamptz NOT NULL,
    doc text,
    collapsed int NOT NULL DEFAULT 0,
    rewrites text,
    attempts int NOT NULL DEFAULT 0,
    fault text,
    message text
  );
  CREATE INDEX ON notifier.deliveries (subject);
  CREATE INDEX ON notifier.deliveries (route, due) WHERE doc IS NOT NULL;
  CREATE INDEX ON notifier.deliveries (give_up_at) WHERE doc IS NOT NULL;
  ${outboxTable('notifier')}`,
];
