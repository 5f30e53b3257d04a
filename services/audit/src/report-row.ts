import { demandOf, observedVerdict } from '@secondkey/authority';
import {
  Action,
  type ActionClaims,
  dataOf,
  kinds,
  peekKind,
  type ReportRow,
  type Statement,
  shorten,
  stepsOf,
} from '@secondkey/protocol';
import { type LoggedEmergency, reviewIn } from './report-emergencies.ts';

/** Far below the 32,767 characters of a spreadsheet's cell, even once its hidden ones are spelled out. */
const textLengthMax = 4000;

// A snapshot from another release may have other fields.
const Content = Action.pick({
  owner: true,
  tool: true,
  args: true,
  context: true,
  summary: true,
  reason: true,
  votes: true,
  closedBy: true,
  withheld: true,
});

export interface Logged {
  seq: number;
  statement: Statement<ActionClaims>;
}

const text = (value: string | null | undefined) => (value ? shorten(value, textLengthMax) : null);
const people = (ids: (string | undefined | false)[]) => [...new Set(ids.filter(Boolean))].join(' ') || null;

/**
 * `revisions` are in order and end with `last`, whose body this is. Who decided and when is read from their statements,
 * which outlast an erasure. Pure.
 */
export function rowOf(
  revisions: readonly Logged[],
  last: Logged,
  body: string | null,
  emergencies: readonly LoggedEmergency[],
): ReportRow {
  const review = reviewIn(emergencies);
  const { subject, tenant, time, claims } = last.statement;
  const steps = revisions.flatMap(({ statement }) =>
    stepsOf(statement.claims).map((step) => ({ ...step, time: statement.time })),
  );
  const content = body === null ? undefined : Content.safeParse(dataOf(body)).data;
  const [, judged] = steps;
  const verdict = peekKind(judged?.evaluation ?? '', kinds.verdict)?.claims;
  const voters = (decision: string) =>
    people(steps.map(({ vote }) => vote?.decision === decision && vote.id));
  return {
    action: subject,
    tenant: tenant ?? '',
    proposedAt: steps[0]?.time ?? time,
    agent: claims.agent,
    onBehalfOf: text(content?.context.onBehalfOf),
    runId: text(content?.context.runId),
    tool: text(content?.tool),
    summary: text(content?.summary),
    args: content?.withheld ? null : text(content && JSON.stringify(content.args)),
    verdict:
      judged?.status === 'blocked' ? 'block' : verdict ? demandOf(verdict, judged?.tripped).verdict : null,
    reason: text(content?.reason),
    approvedBy: voters('approve'),
    emergencyBy: people(steps.map(({ vote }) => vote?.emergency && vote.id)),
    coveredBy: people(
      steps.flatMap(({ seal }) => seal?.voters.map(({ id, remembered }) => remembered && id) ?? []),
    ),
    rejectedBy: voters('reject'),
    editedBy: voters('edit'),
    closedBy: people(steps.map(({ closedBy }) => closedBy)),
    decidedAt: steps.findLast(({ vote, closedBy }) => vote ?? closedBy)?.time ?? null,
    comment: text(content?.closedBy?.comment ?? content?.votes.findLast(({ comment }) => comment)?.comment),
    status: claims.status,
    code: claims.code,
    spotCheck: steps.findLast(({ spotCheck }) => spotCheck)?.spotCheck?.status ?? null,
    supersedes: claims.supersedes ?? null,
    updatedAt: time,
    erasedAt: steps.find(({ erased }) => erased && !erased.withheld)?.time ?? null,
    policyVersion: verdict?.policyVersion ?? null,
    payloadHash: claims.payloadHash,
    revision: claims.revision,
    entry: last.seq,
    observed: (verdict && judged?.status !== 'blocked' && observedVerdict(verdict, judged?.tripped)) || null,
    owner: verdict?.owner ?? content?.owner ?? null,
    receipt:
      ['executed', 'failed', 'unknown'].find((outcome) =>
        steps.some(({ receipt }) => receipt?.outcome === outcome),
      ) ?? null,
    emergencyReview: review.status,
    emergencyFlaggedBy: people(review.flaggers),
    emergencyComments: text(
      review.comments
        .map((each) => shorten(each, Math.floor(textLengthMax / review.comments.length) - 3))
        .join(' | '),
    ),
  };
}
