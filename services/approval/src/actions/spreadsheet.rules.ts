import { type Action, decisionOf, shorten, standingOf } from '@secondkey/protocol';

/** As in a report. */
const textLengthMax = 4000;
const text = (value: string | null | undefined) => (value ? shorten(value, textLengthMax) : null);
const people = (acts: { by: string }[]) => [...new Set(acts.map(({ by }) => by))].join(' ') || null;

/** The columns of a list as a spreadsheet. Those that a report has too have the same names. */
export const listColumns: Record<string, (action: Action) => string | null> = {
  action: ({ id }) => id,
  tenant: ({ tenant }) => tenant,
  proposedAt: ({ createdAt }) => createdAt,
  agent: ({ agent }) => agent,
  owner: ({ owner }) => owner ?? null,
  onBehalfOf: ({ context }) => text(context.onBehalfOf),
  runId: ({ context }) => text(context.runId),
  tool: ({ tool }) => tool,
  summary: ({ summary }) => text(summary),
  args: ({ args, erasedAt, withheld }) => (erasedAt || withheld ? null : text(JSON.stringify(args))),
  verdict: ({ verdict }) => verdict,
  reason: ({ reason }) => text(reason),
  status: ({ status }) => status,
  standing: (action) => standingOf(action).label,
  decision: (action) => decisionOf(action)?.text ?? null,
  decidedAt: (action) => decisionOf(action)?.at ?? null,
  comment: ({ closedBy, votes }) =>
    text(closedBy?.comment ?? votes.findLast(({ comment }) => comment)?.comment),
  spotCheck: ({ spotCheck }) => spotCheck?.status ?? null,
  emergencyBy: ({ votes }) => people(votes.filter(({ emergency }) => emergency)),
  emergencyFlaggedBy: ({ emergencyReviews = [] }) =>
    people(emergencyReviews.filter(({ flagged }) => flagged)),
  emergencyComments: ({ emergencyReviews = [] }) =>
    text(emergencyReviews.flatMap(({ by, comment }) => (comment ? `${by}: ${comment}` : [])).join(' | ')),
  erasedAt: ({ erasedAt }) => erasedAt,
  payloadHash: ({ payloadHash }) => payloadHash,
};
