import { groupCommit } from '@secondkey/async';
import { randomHex, type SignedRecord } from '@secondkey/protocol';
import { columns, outboxInsert, outboxTable, type ServiceContext } from '@secondkey/runtime';
import { claimsTable, createClaimsAhead } from './claims-ahead.ts';
import { createHomes, foreignKeysSql, homesTable } from './mcp/homes.ts';
import type { Run } from './rules.ts';
import { lanesOf } from './workload.ts';

/** How long a dead copy's runs wait for another. */
export const leaseMs = 4000;

// A row stays for ever, as the proof that its id has been seen. All else in it goes when the run or its action ends.
export const migrations = [
  `CREATE TABLE executor.runs (id text PRIMARY KEY, lanes text NOT NULL, holder text, due timestamptz, doc text);
  CREATE INDEX ON executor.runs (due) WHERE due IS NOT NULL;
  ${outboxTable('executor')}`,
  homesTable,
  claimsTable,
];

const after = (ms: string) => `now() + ${ms} * interval '1 millisecond'`;

// Of two new rows with one id, the first is stored, as its caller is the one who is told so.
const writeSql = `
  WITH change AS (
    SELECT * FROM unnest($2::text[], $3::text[], $4::text[], $5::int[], $6::bool[], $7::bool[])
      WITH ORDINALITY AS change (id, lanes, doc, due_ms, held, is_new, place)
  ), added AS (
    INSERT INTO executor.runs (id, lanes, holder, due, doc)
    SELECT id, lanes, CASE WHEN held THEN $1 END, ${after('due_ms')}, doc FROM change WHERE is_new ORDER BY id, place
    ON CONFLICT DO NOTHING RETURNING id
  ), spent AS (
    DELETE FROM executor.claims WHERE id = ANY(ARRAY(TABLE added))
  ), changed AS (
    UPDATE executor.runs SET holder = CASE WHEN held THEN $1 END,
      due = CASE WHEN runs.doc IS NOT NULL THEN ${after('due_ms')} END,
      doc = CASE WHEN runs.doc IS NOT NULL THEN change.doc END,
      lanes = CASE WHEN change.doc IS NULL THEN '' ELSE runs.lanes END
    FROM change WHERE runs.id = change.id AND runs.id = ANY($2) AND NOT is_new AND holder = $1
      AND (runs.doc IS NOT NULL OR NOT held) RETURNING runs.id
  ), receipts AS (
    ${outboxInsert('executor', 8)} AS receipt (id, key) WHERE key IN (TABLE changed)
  )
  SELECT id, true AS "isNew" FROM added UNION ALL SELECT id, false FROM changed`;

interface Change {
  id: string;
  /** With line feeds between. */
  lanes: string;
  doc: string | null;
  dueMs: number | null;
  held: boolean;
  isNew: boolean;
  receipt?: SignedRecord;
}

export type Store = ReturnType<typeof createStore>;

/** Only the copy that holds a run can change it. Each write says whether this copy still did. */
export function createStore({ db, outbox }: ServiceContext) {
  const copy = randomHex();

  const write = groupCommit<Change, boolean>(
    async (changes) => {
      const staged = outbox.stage(changes.flatMap(({ receipt }) => receipt ?? []));
      const written = await db.query<{ id: string; isNew: boolean }>(writeSql, [
        copy,
        ...columns(changes, 'id', 'lanes', 'doc', 'dueMs', 'held', 'isNew'),
        ...staged.params,
      ]);
      const done = new Set(written.map(({ id, isNew }) => `${id} ${isNew}`));
      const results = changes.map(({ id, isNew }) => done.delete(`${id} ${isNew}`));
      // A receipt that was not stored must not go out. The others then wait for the outbox's recovery.
      if (changes.every(({ receipt }, index) => !receipt || results[index])) staged.send();
      return results;
    },
    { bytesOf: ({ doc, receipt }) => (doc ?? receipt?.body ?? '').length },
  );

  function change(run: Run, changes: Partial<Change>): Promise<boolean> {
    const { id } = run.payload;
    const lanes = lanesOf(run.payload).join('\n');
    const doc = changes.doc === null ? null : JSON.stringify(run);
    return write({ id, lanes, doc, dueMs: leaseMs, held: true, isNew: false, ...changes });
  }

  return {
    claims: createClaimsAhead(db),
    homes: createHomes(db, copy, leaseMs),
    /** Lets go of a run as it is stored, for the copy that has this session or, if that dies, for any. */
    async handOver({ payload }: Run, sessionKey: string): Promise<void> {
      await db.query(
        'UPDATE executor.runs SET holder = $3, due = now() WHERE id = $2 AND holder = $1 AND doc IS NOT NULL',
        [copy, payload.id, sessionKey],
      );
    },

    /** False for an id that has been seen before. */
    add: (run: Run, held: boolean) => change(run, { isNew: true, held, dueMs: held ? leaseMs : 0 }),
    save: (run: Run) => change(run, {}),
    /** Lets go of a run, for any copy to take up after `dueMs`. */
    async release(run: Run, dueMs: number, receipt?: SignedRecord): Promise<void> {
      await change(run, { held: false, dueMs: Math.ceil(dueMs), receipt });
    },
    finish: (run: Run, receipt?: SignedRecord) =>
      change(run, { held: false, dueMs: null, doc: null, receipt }),

    /**
     * Empties the run of an action that has ended. A copy that is working on it stays its holder, and so can hand in
     * the receipt of a call that is under way, but can neither store the run again nor begin an attempt.
     */
    drop: groupCommit<string>(async (ids) => {
      await db.query(
        `UPDATE executor.runs SET due = NULL, doc = NULL, lanes = '' WHERE id = ANY($1::text[]) AND lanes <> ''`,
        [ids],
      );
    }),

    /** For a run that this copy has lost since it made the call. */
    async addLateReceipt(receipt: SignedRecord): Promise<void> {
      (await outbox.add(db, [receipt])).send();
    },

    async renew(ids: string[]): Promise<void> {
      await db.query(
        `UPDATE executor.runs SET due = ${after('$3::int')} WHERE id IN (
           SELECT id FROM executor.runs WHERE id = ANY($1::text[]) AND holder = $2 AND doc IS NOT NULL FOR UPDATE SKIP LOCKED
         )`,
        [ids, copy, leaseMs],
      );
    },

    /** Takes the runs that are longest overdue, other than these ids and those in these lanes. */
    async take(countMax: number, bytesMax: number, ids: string[], lanes: string[]): Promise<Run[]> {
      const rows = await db.query<{ doc: string }>(
        `WITH overdue AS (
           SELECT id, due, octet_length(doc) AS bytes FROM executor.runs
           WHERE due <= now() AND id <> ALL($2::text[]) AND NOT string_to_array(lanes, chr(10)) && $3::text[]
             AND (holder IS NULL OR holder <> ALL(${foreignKeysSql}))
           ORDER BY due LIMIT $4::int FOR UPDATE SKIP LOCKED
         ), fitting AS (SELECT id, sum(bytes) OVER (ORDER BY due, id) - bytes AS before FROM overdue)
         UPDATE executor.runs SET holder = $1, due = ${after('$6::int')}
         WHERE id = ANY(ARRAY(SELECT id FROM fitting WHERE before < $5::int)) RETURNING doc`,
        [copy, ids, lanes, countMax, bytesMax, leaseMs],
      );
      return rows.map(({ doc }) => JSON.parse(doc) as Run);
    },
  };
}
