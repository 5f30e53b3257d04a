import { z } from 'zod';
import { Action, Edit } from './action.ts';
import { Cosigned, Forks } from './cosigned.ts';
import { PolicyHistory, PolicyHistoryQuery } from './enactment.ts';
import { Observing, ToolInfo } from './evaluation.ts';
import { limits } from './limits.ts';
import { Look } from './look.ts';
import { Mark } from './marks.ts';
import { ActionId, Hash, JsonObjectSchema, Name, type ServiceName, Time } from './names.ts';
import { Call, Payload } from './payload.ts';
import { Proof } from './proof.ts';
import { ReportPage, ReportQuery } from './report.ts';
import { Trace } from './trace.ts';

/** Something one service asks another directly, because a stale answer would be wrong. */
export interface Question<Query = unknown, Answer = unknown> {
  name: string;
  from: ServiceName;
  to: ServiceName;
  query: z.ZodType<Query>;
  answer: z.ZodType<Answer>;
  /** How far a request's time may be from the answering service's clock, if not a minute. */
  skewMsMax?: number;
  /** It only saves time, so a service that has no address for the other does without it. */
  optional?: boolean;
}

function question<Query, Answer>(definition: Question<Query, Answer>): Question<Query, Answer> {
  return definition;
}

export const Claim = z.object({
  id: ActionId,
  /** Stored by the claimant before it asks. The first nonce to be granted holds the action for good. */
  nonce: z.string().min(16).max(128),
  /** A repeat of the granted round gets the same grant. A higher round is checked afresh. */
  round: z.int().positive(),
  /** Whether an attempt may have reached the tool. If so, the facts are not read again. */
  called: z.boolean(),
  /** Set by an executor that has found the tool's server offering another definition than the pinned one. */
  toolChanged: z.boolean().optional(),
  /** Set by an executor whose own policy file does not have the sealed tool. It could not use a grant. */
  policyDiffers: z.boolean().optional(),
});
export type Claim = z.infer<typeof Claim>;

export const ClaimAnswer = z.discriminatedUnion('outcome', [
  /** `grant` is the statement of the `executing` revision, which holds the recheck's statement. */
  z.object({ outcome: z.literal('granted'), grant: z.string() }),
  z.object({
    outcome: z.literal('wait'),
    code: z.enum(['halted', 'resource_busy', 'limit_full', 'recheck_unavailable', 'policy_differs']),
    /** With `limit_full`, the id of the `over` rule. */
    limit: z.string().optional(),
  }),
  /** `held` says that this nonce holds the claim, so that its receipt is still wanted. */
  z.object({ outcome: z.literal('refused'), code: z.string(), held: z.boolean() }),
]);
export type ClaimAnswer = z.infer<typeof ClaimAnswer>;

export const EvaluationQuery = z.object({
  payload: Payload,
  edit: Edit.nullable(),
  /** Facts to judge by, in place of fresh ones. */
  facts: JsonObjectSchema.nullable(),
  /** With `facts`, an earlier moment to judge at. The answer is dated then, so it gives no fresh authority. */
  asOf: z.iso.datetime().optional(),
  /** The facts that reviewers were shown, to be compared with those. */
  seen: JsonObjectSchema.nullish(),
  trace: Trace.nullish(),
});
export type EvaluationQuery = z.infer<typeof EvaluationQuery>;

const RecordText = z.object({ key: z.string(), body: z.string(), statement: z.string() });

/** One line of `audit export`: an entry and its body, each as the text that was hashed. */
export const LogLine = z.strictObject({ entry: z.string(), body: z.string().nullable() });
export type LogLine = z.infer<typeof LogLine>;

export const LogPage = z.object({ lines: z.array(LogLine), size: z.int().nonnegative() });
export type LogPage = z.infer<typeof LogPage>;

export const AnchorInfo = z.object({
  /** The object's key in the bucket, or the file's name in the folder. */
  name: z.string(),
  size: z.int().nonnegative(),
  head: z.string(),
  time: Time,
  /** Null for a folder, which is not write-once. */
  lockedUntil: Time.nullable(),
});
export type AnchorInfo = z.infer<typeof AnchorInfo>;

export const LastAnchor = z.object({ anchor: AnchorInfo.nullable(), size: LogPage.shape.size });

export const ProofAnswer = z.union([
  z.object({ proof: Proof }),
  z.object({ code: z.enum(['not_proven', 'unprovable']), message: z.string() }),
]);
export type ProofAnswer = z.infer<typeof ProofAnswer>;

export const questions = {
  claim: question({
    name: 'claim',
    from: 'executor',
    to: 'approval',
    query: Claim,
    answer: ClaimAnswer,
    skewMsMax: limits.clockSkewMsMax,
  }),

  /**
   * The executor's claim on a call that is not stored yet, so that its first commit can hold the grant. The answer has
   * the hash of the tool as the executor knows it. It is null unless the executor could start such a call at once.
   */
  claimAhead: question({
    name: 'claim-ahead',
    from: 'approval',
    to: 'executor',
    query: Payload.pick({ id: true, tenant: true, agent: true, tool: true }),
    answer: z.object({ nonce: Claim.shape.nonce, toolHash: Hash }).nullable(),
    skewMsMax: limits.clockSkewMsMax,
    optional: true,
  }),

  /** Asked before each read of a job or a check, as the record of an action's end may still be on its way. */
  hasEnded: question({
    name: 'has-ended',
    from: 'executor',
    to: 'approval',
    query: Claim.pick({ id: true }),
    answer: z.boolean(),
  }),

  /** Tells why an action is not being claimed. Any clock will do, since it only words the action's expiry. */
  reportSkew: question({
    name: 'report-skew',
    from: 'executor',
    to: 'approval',
    query: Claim.pick({ id: true }),
    answer: z.null(),
    skewMsMax: Infinity,
  }),

  /** Answered with a `recheck` record. Unreachable facts give a block with the code `facts_unavailable`. */
  evaluate: question({
    name: 'evaluate',
    from: 'approval',
    to: 'policy',
    query: EvaluationQuery,
    answer: RecordText,
    skewMsMax: limits.clockSkewMsMax,
  }),

  /**
   * The verdict on a call that is not stored yet, or null if its facts are not to be had at once. Earlier releases ask
   * under another name, as they would not store its tests, so between releases every verdict comes by the topic.
   */
  judge: question({
    name: 'verdict',
    from: 'approval',
    to: 'policy',
    query: EvaluationQuery.pick({ payload: true, trace: true }),
    answer: RecordText.nullable(),
    skewMsMax: limits.clockSkewMsMax,
  }),

  /** What becomes of the marks with these names, which awaited this result. */
  marks: question({
    name: 'marks',
    from: 'approval',
    to: 'policy',
    query: z.object({ payload: Payload, names: z.array(Name), result: z.unknown() }),
    answer: z.array(Mark),
  }),

  /** The call that rolls back one that ran. */
  undo: question({
    name: 'undo',
    from: 'approval',
    to: 'policy',
    query: z.object({ payload: Payload, result: z.unknown() }),
    answer: z.union([Call.omit({ context: true }), z.object({ refused: z.string() })]),
  }),
  /** The notifier vouches for who pressed the button. The rest is checked as for any vote. */
  chatVote: question({
    name: 'chat-vote',
    from: 'notifier',
    to: 'approval',
    query: z.object({
      tenant: Name,
      person: Name,
      id: ActionId,
      payloadHash: Hash,
      decision: z.enum(['approve', 'reject']),
      via: Name,
    }),
    answer: z.union([z.object({ action: Action }), z.object({ code: z.string(), message: z.string() })]),
  }),
  /** What an agent is to look at on its disk before it proposes this call. */
  look: question({
    name: 'look',
    from: 'approval',
    to: 'policy',
    query: Call.extend({ agent: Name, owner: Payload.shape.owner }),
    answer: Look,
  }),
  /** Null if all of the policy in force is enforced. */
  observing: question({
    name: 'observing',
    from: 'approval',
    to: 'policy',
    query: z.object({}),
    answer: Observing.nullable(),
  }),
  tools: question({
    name: 'tools',
    from: 'approval',
    to: 'policy',
    query: z.object({ name: z.string().optional() }),
    answer: z.array(ToolInfo),
  }),

  /** Entries from the zero-based sequence number `from`. A page ends early once it is large. */
  readLog: question({
    name: 'read-log',
    from: 'approval',
    to: 'audit',
    query: z.object({ from: z.int().nonnegative(), limit: z.int().min(0).max(1000) }),
    answer: LogPage,
  }),

  report: question({ name: 'report', from: 'approval', to: 'audit', query: ReportQuery, answer: ReportPage }),

  policyHistory: question({
    name: 'policy-history',
    from: 'approval',
    to: 'audit',
    query: PolicyHistoryQuery,
    answer: PolicyHistory,
  }),

  lastAnchor: question({
    name: 'last-anchor',
    from: 'approval',
    to: 'audit',
    query: z.object({}),
    answer: LastAnchor,
  }),

  /** Evidence for an action, from at least this revision. It may anchor the log first. */
  prove: question({
    name: 'prove',
    from: 'approval',
    to: 'audit',
    query: z.object({ id: ActionId, tenant: Name, revision: z.int().positive(), withPolicy: z.boolean() }),
    answer: ProofAnswer,
  }),

  /** Asks the witnesses now, and ties their checkpoint to the log of this size. Null if there are none. */
  cosign: question({
    name: 'cosign',
    from: 'approval',
    to: 'audit',
    query: z.object({ size: z.int().positive() }),
    answer: Cosigned.nullable(),
  }),

  forks: question({ name: 'forks', from: 'approval', to: 'audit', query: z.object({}), answer: Forks }),
  /** Passed on to the audit service, which writes to no topic and which only the approval service can reach. */
  relayForks: question({
    name: 'relay-forks',
    from: 'notifier',
    to: 'approval',
    query: z.object({}),
    answer: Forks,
  }),

  /** Anchors the log now. */
  anchor: question({
    name: 'anchor',
    from: 'approval',
    to: 'audit',
    query: z.object({}),
    answer: z.union([z.object({ anchor: AnchorInfo }), z.object({ refused: z.string() })]),
  }),
};
