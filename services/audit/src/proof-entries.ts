import {
  type ActionClaims,
  editId,
  EvaluationClaims,
  isKind,
  type Kind,
  kinds,
  peekStatement,
  type questions,
  type Statement,
  stepsOf,
} from '@secondkey/protocol';
import type { Queryable } from '@secondkey/runtime';
import { parseEntry } from '@secondkey/verifier';
import type { z } from 'zod';

/** An action and its edits. */
export const actionsMax = 100;

const aboutSql =
  "SELECT seq, entry FROM audit.entries WHERE subject = ANY($1::text[]) AND split_part(record, ' ', 2)";
const ofKindSql = `${aboutSql} = $2`;
/** The kind is spelled out, so that every plan can use the index on principals. */
const ofTenantSql = `${aboutSql} = '${kinds.principal.type}' AND audit.tenant_of(entry) = $2`;

interface Found<Claims = unknown> {
  seq: number;
  entry: string;
  statement: Statement<Claims>;
}

export interface Selection {
  /** In the log's order. */
  entries: Found[];
  /** The entries whose bodies the proof shows. */
  shown: number[];
}

const stepsIn = (revisions: Found<ActionClaims>[]) =>
  revisions.flatMap(({ statement }) => stepsOf(statement.claims));

export type Wanted = z.infer<typeof questions.prove.query>;

/** The entries that an action's authority rests on. Each is found through an index. */
export async function selectEntries(
  db: Queryable,
  { id, tenant, revision, withPolicy }: Wanted,
): Promise<Selection | 'behind' | 'too_long'> {
  // Subjects are not unique among kinds or tenants: anyone can name a principal `keys`.
  async function find<Claims>(kind: Kind<unknown, Claims>, subjects: string[], of: string | null = tenant) {
    const [sql, narrowed] = kind.type === kinds.principal.type ? [ofTenantSql, of] : [ofKindSql, kind.type];
    const rows = await db.query<{ seq: number; entry: string }>(sql, [subjects, narrowed]);
    return rows.flatMap((row): Found<Claims>[] => {
      const statement = peekStatement(parseEntry(row.entry)?.statement ?? '');
      return statement?.tenant === of && isKind(statement, kind) ? [{ ...row, statement }] : [];
    });
  }

  const revisions: Found<ActionClaims>[] = [];
  const latest: Found[] = [];
  const ids = new Set([id]);
  for (const each of ids) {
    const own = await find(kinds.action, [each]);
    const last = own.sort((a, b) => a.statement.claims.revision - b.statement.claims.revision).at(-1);
    if (!last || (each === id && last.statement.claims.revision < revision)) return 'behind';
    revisions.push(...own);
    latest.push(last);
    const { supersedes, status } = last.statement.claims;
    if (supersedes) ids.add(supersedes);
    if (status === 'superseded') ids.add(editId(each));
    if (ids.size > actionsMax) return 'too_long';
  }

  const uses = stepsIn(revisions).flatMap(
    ({ seal }) => seal?.voters.flatMap(({ remembered }) => remembered ?? []) ?? [],
  );
  for (const action of new Set(uses.map((use) => use.action))) {
    const earlier = await find(kinds.action, [action]);
    const votes = stepsIn(earlier).flatMap((step) => (step.remembers ? step.revision : []));
    revisions.push(...earlier.filter(({ statement }) => statement.claims.revision <= Math.max(...votes)));
  }

  const claims = stepsIn(revisions);
  const voters = claims.flatMap(({ vote, grant }) => [...(vote ? [vote] : []), ...(grant?.voters ?? [])]);
  const versions = claims.flatMap(
    ({ evaluation = '' }) =>
      EvaluationClaims.safeParse(peekStatement(evaluation)?.claims).data?.policyVersion ?? [],
  );
  const [keys, people, policies, verdicts, receipts, emergencies, revocations] = await Promise.all([
    find(kinds.keys, ['keys'], null),
    find(
      kinds.principal,
      voters.map((voter) => voter.id),
    ),
    find(kinds.policy, versions, null),
    find(kinds.verdict, [...ids]),
    find(kinds.receipt, [...ids]),
    find(kinds.emergency, [...ids, ...uses.map((use) => use.action)]),
    find(
      kinds.revocation,
      uses.map((use) => use.id),
    ),
  ]);
  // The revisions before a voter's show how each passkey was enrolled, and the one after when it ended.
  const standings = people.filter(({ statement: { claims: person } }) =>
    voters.some((voter) => voter.id === person.id && person.revision <= voter.standing + 1),
  );
  return {
    entries: [
      ...keys,
      ...standings,
      ...policies,
      ...verdicts,
      ...revisions,
      ...receipts,
      ...emergencies.filter(({ statement }) => statement.claims.event === 'declared'),
      ...revocations,
    ].sort((a, b) => a.seq - b.seq),
    shown: [...latest, ...verdicts, ...receipts, ...(withPolicy ? policies : [])].map(({ seq }) => seq),
  };
}
