import { z } from 'zod';
import { Ask, Evaluation, MatchedRule, RunTerms, Verdict } from './evaluation.ts';
import { MarkedBy, MarkHash } from './marks.ts';
import { ActionId, Hash, JsonObjectSchema, Name, Time } from './names.ts';
import { Assertion } from './passkey.ts';
import { Payload } from './payload.ts';
import { Seat, Voter } from './quorum.ts';
import { Outcome, Receipt } from './receipt.ts';
import { RememberedId, RememberedUse, Remembrance } from './remembered.ts';
import { Trace } from './trace.ts';

const openStatuses = ['proposed', 'pending', 'approved', 'executing', 'unknown'] as const;
const finalStatuses = [
  'executed',
  'failed',
  'blocked',
  'rejected',
  'expired',
  'superseded',
  'cancelled',
] as const;

export const Status = z.enum([...openStatuses, ...finalStatuses]);
export type Status = z.infer<typeof Status>;

export function isFinal(status: Status): boolean {
  return (finalStatuses as readonly Status[]).includes(status);
}

export const Decision = z.enum(['approve', 'reject', 'edit']);
export type Decision = z.infer<typeof Decision>;

export const Vote = z.object({
  by: Name,
  decision: Decision,
  roles: z.array(Name),
  payloadHash: Hash,
  comment: z.string().nullable(),
  at: Time,
  passkey: Voter.shape.passkey,
  via: Voter.shape.via,
  rememberedAs: z.array(RememberedId).optional(),
  emergency: Voter.shape.emergency,
  assertion: Assertion.optional().describe('What the passkey signed, for the executor to check.'),
});
export type Vote = z.infer<typeof Vote>;

/** How an action came to differ from what its agent proposed. */
export const Edit = z.object({
  /** The agent's own arguments. */
  original: JsonObjectSchema,
  /** Everyone who edited them, the latest last. */
  editors: z.array(Name).min(1),
  comment: z.string().nullable(),
});
export type Edit = z.infer<typeof Edit>;

export const SpotCheck = z.object({
  status: z.enum(['open', 'acknowledged', 'flagged']),
  by: Name.nullable(),
  comment: z.string().nullable(),
});

/** What one person made of an action's emergency approval. */
export const EmergencyReview = z.object({
  by: Name,
  at: Time,
  flagged: z.boolean(),
  comment: z.string().nullable(),
});
export type EmergencyReview = z.infer<typeof EmergencyReview>;

/** A full snapshot: the answer of the HTTP API and the data of a record on `decisions`. */
export const Action = Payload.extend({
  revision: z.int().positive(),
  status: Status,
  final: z.boolean(),
  code: z.string().nullable().describe('Why the action ended, or why it is unknown.'),
  message: z.string().describe('What happened, as a sentence for the model.'),
  payloadHash: Hash,
  summary: z.string().nullable(),
  verdict: Verdict.nullable().describe('The first verdict, which stands.'),
  reason: z.string().nullable(),
  rules: z.array(MatchedRule),
  facts: JsonObjectSchema.describe('The first reading, which reviewers see. `recheck` has the second.'),
  moved: Evaluation.shape.moved.describe(
    'The facts that moved after a review: on the action that did not run, and on the one in its place.',
  ),
  seen: JsonObjectSchema.optional().describe(
    'Until its verdict: the facts that were shown with the action that this one replaces.',
  ),
  policyVersion: Hash.nullable(),
  toolHash: Hash.nullable(),
  runBy: RunTerms.shape.by.nullable(),
  asks: z.array(Ask),
  seats: z.array(Seat),
  escalatedTo: z.array(Name).describe('Roles that can now fill any seat of a rule that escalates to them.'),
  votes: z.array(Vote),
  marks: z.array(Name).optional().describe('The marks that it has left on its run, from its grant on.'),
  markHashes: z.array(MarkHash).optional().describe('What those give `without`, once it has executed.'),
  markedBy: z.array(MarkedBy).optional().describe('The earlier calls whose marks tripped an `after`.'),
  ...Evaluation.pick({ evaluatedAt: true, isRead: true, analysis: true, rememberable: true, withheld: true })
    .shape,
  ...Evaluation.pick({ observed: true, mode: true }).shape,
  coveredBy: z
    .array(RememberedUse)
    .optional()
    .describe('The remembered approvals by which nobody was asked.'),
  recheck: Evaluation.pick({
    verdict: true,
    reason: true,
    rules: true,
    facts: true,
    policyVersion: true,
    evaluatedAt: true,
  })
    .nullable()
    .describe('What policy said just before the call.'),
  result: z.unknown().describe('What the tool answered.'),
  receipt: Receipt.pick({ outcome: true, truncated: true, attempts: true, source: true }).nullable(),
  closedBy: z
    .object({ id: Name, comment: z.string().nullable() })
    .nullable()
    .describe('Who cancelled the action or resolved its unknown outcome.'),
  irreversible: z.string().nullable().describe("The policy's warning, for a call that cannot be undone."),
  spotCheck: SpotCheck.nullable().describe('Set once a warned, sampled or covered call has run.'),
  emergencyReviews: z
    .array(EmergencyReview)
    .optional()
    .describe('Only when a person reads or lists actions. A review has its own record, and is no revision.'),
  edit: Edit.nullable(),
  supersedes: ActionId.nullable(),
  supersededBy: ActionId.nullable(),
  undoable: z.boolean().describe('Whether policy has a way to roll the call back.'),
  undoes: ActionId.nullable().describe('Set on a rollback, whose `agent` is the person who asked for it.'),
  undoneBy: ActionId.nullable().describe('The latest rollback that was asked for, whatever came of it.'),
  trace: Trace.nullable().describe("The proposal's W3C trace context. It is no part of the payload."),
  createdAt: Time,
  updatedAt: Time,
  erasedAt: Time.nullable().describe(
    'Once this is set, the content is gone and no longer matches `payloadHash`.',
  ),
  expiresAt: Time.nullable().describe("The current status's deadline."),
  timeline: z.array(z.object({ status: Status, at: Time })),
});
export type Action = z.infer<typeof Action>;

/** Whether it still holds the payload that was hashed. Only an action that cannot run is ever without. */
export const hasContent = ({ erasedAt, withheld }: Pick<Action, 'erasedAt' | 'withheld'>) =>
  !erasedAt && !withheld;

/** Whether there is nothing more for the agent to wait for. */
export function isSettled({ final, status, runBy }: Pick<Action, 'final' | 'status' | 'runBy'>): boolean {
  return final || status === 'unknown' || (status === 'approved' && runBy === 'agent');
}

export const Seal = z.object({
  toolHash: Hash,
  policyVersion: Hash,
  /** Of the verdict's facts, which its voters saw. Earlier releases left it out. */
  factsHash: Hash.optional(),
  voters: z.array(Voter),
  expiresAt: Time,
});
export type Seal = z.infer<typeof Seal>;

export const Grant = z.object({
  /** SHA-256 of the claimant's nonce. */
  claim: Hash,
  round: z.int().positive(),
  /** The sealed voters who are still in good standing, with the roles that they still hold. */
  voters: z.array(Voter),
  expiresAt: Time,
});
export type Grant = z.infer<typeof Grant>;

/** One step in an action's life. The optional parts are there on the step that acts on them. */
export const StepClaims = z.object({
  revision: z.int().positive(),
  status: Status,
  code: z.string().nullable(),
  agent: Name,
  payloadHash: Hash,
  /** The revision's place in the approval service's one order of changes. */
  position: z.int().optional(),
  /** On an earlier release's first revision that was committed with its verdict, so that policy need not judge it. */
  direct: z.literal(true).optional(),
  supersedes: ActionId.optional(),
  undoes: ActionId.optional(),
  undoneBy: ActionId.optional(),
  /** The policy service's own statement of the verdict or recheck, whole. See `evaluationOf`. */
  evaluation: z.string().optional(),
  /** Beside it, the history rules that have tripped. */
  tripped: z.array(z.string()).optional(),
  /** On the action that an edit made, the edit appears as its editor's `approve` if it counts as one. */
  vote: Voter.extend({ decision: Decision }).optional(),
  /** Beside a vote that later calls may use. */
  remembers: z.array(Remembrance).optional(),
  /** Beside a vote that names a passkey. */
  assertion: Assertion.optional(),
  /** On the one `approved` step. */
  seal: Seal.optional(),
  /** On each `executing` step. */
  grant: Grant.optional(),
  /** From a grant on, the marks that the call has left. */
  marks: z.array(Name).optional(),
  /** `id` is the executor's record, or null for an agent's own report. */
  receipt: z.object({ id: z.string().nullable(), outcome: Outcome }).optional(),
  /** Beside the receipt of the built-in tool: the revision of a principal that it made. */
  changed: z.object({ tenant: Name, id: Name, revision: z.int().positive() }).optional(),
  closedBy: Name.optional(),
  /**
   * Makes this the entry that erases every body about the action. `by` is null where policy asked for that. With
   * `withheld`, this revision blocks the call, and its own body stays, as that has none of the call's content.
   */
  erased: z.object({ by: Name.nullable(), withheld: z.literal(true).optional() }).optional(),
  spotCheck: SpotCheck.omit({ comment: true }).optional(),
});
export type StepClaims = z.infer<typeof StepClaims>;

const EarlierStep = StepClaims.omit({
  revision: true,
  agent: true,
  payloadHash: true,
  position: true,
  supersedes: true,
  undoes: true,
}).extend({ code: z.string().optional() });

/** The statement of one revision: its last step, and in `steps` any that came before that one, oldest first. */
export const ActionClaims = StepClaims.extend({ steps: z.array(EarlierStep).optional() });
export type ActionClaims = z.infer<typeof ActionClaims>;
