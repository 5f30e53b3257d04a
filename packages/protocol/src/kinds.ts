import { z } from 'zod';
import { Action, ActionClaims } from './action.ts';
import { Emergency, EmergencyEvent } from './emergency.ts';
import { Enactment } from './enactment.ts';
import { Evaluation, EvaluationClaims, Observing } from './evaluation.ts';
import { Gap } from './gap.ts';
import { Halt } from './halt.ts';
import { RetiredKey, TrustedKeys } from './keys.ts';
import { ActionId, Hash, IdempotencyKey, Name, type ServiceName, Time } from './names.ts';
import { NoticeClaims, NoticeReport } from './notice.ts';
import { Assertion } from './passkey.ts';
import { Call } from './payload.ts';
import { Principal } from './principal.ts';
import { Receipt, ReceiptClaims } from './receipt.ts';
import { Revocation } from './remembered.ts';

export type Writer = ServiceName | 'agent';

/** One type of record: who may write it, what its body holds and what its statement vouches for. */
export interface Kind<Data = unknown, Claims = unknown> {
  type: string;
  writers: readonly Writer[];
  data: z.ZodType<Data>;
  claims: z.ZodType<Claims>;
}

function kind<Data, Claims>(
  name: string,
  writers: Writer[],
  data: z.ZodType<Data>,
  claims: z.ZodType<Claims>,
): Kind<Data, Claims> {
  return { type: `secondkey.${name}.v1`, writers, data, claims };
}

export const Refusal = z.object({
  principal: Name,
  attempted: z.enum(['proposal', 'vote']),
  code: z.string(),
  message: z.string(),
  count: z
    .int()
    .optional()
    .describe("How many of the principal's refused votes this stands for, if several. It is the last."),
});
export type Refusal = z.infer<typeof Refusal>;

export const SetAsideReason = z.enum([
  'unsigned',
  'malformed',
  'wrong_signer',
  'wrong_deployment',
  'body_changed',
  'too_many_refusals',
]);
export type SetAsideReason = z.infer<typeof SetAsideReason>;

/** A record's place in the approval service's one order of changes. */
const position = z.int();

export const kinds = {
  proposal: kind(
    'proposal',
    ['agent'],
    Call.extend({ idempotencyKey: IdempotencyKey }),
    z.strictObject({ agent: Name }),
  ),

  action: kind('action', ['approval'], Action, ActionClaims),
  /** A known principal's proposal or vote that was turned away. Its subject is the action's id. */
  refusal: kind('refusal', ['approval'], Refusal, Refusal.omit({ message: true })),
  /** `by` is null where the deployment's configuration or its identity provider made the change. */
  principal: kind(
    'principal',
    ['approval'],
    Principal,
    Principal.extend({
      by: Name.nullable(),
      endorsement: Assertion.optional(),
      approvedAs: ActionId.optional(),
      position: position.optional(),
    }),
  ),
  halt: kind(
    'halt',
    ['approval'],
    Halt.extend({ lifted: z.boolean() }),
    Halt.pick({ tool: true, agent: true, by: true }).extend({
      lifted: z.boolean(),
      position: position.optional(),
    }),
  ),
  /** Written when the approval service starts with another value than it had. */
  setting: kind('setting', ['approval'], z.object({}), z.object({ twoAdmins: z.boolean(), position })),
  /** Written each time that the policy service has another version than it had. */
  enactment: kind('enactment', ['approval'], z.object({}), Enactment),
  /** Its subject is the action's id. */
  emergency: kind(
    'emergency',
    ['approval'],
    z.object({ comment: z.string().nullable() }),
    Emergency.extend({ event: EmergencyEvent }),
  ),
  /** Its subject is the remembered approval's id. */
  revocation: kind('revocation', ['approval'], Revocation, Revocation),

  /** Its id is its action's, so that a verdict given again on redelivery is a repeat. */
  verdict: kind('verdict', ['policy'], Evaluation, EvaluationClaims),
  /** The answer to a claim's question. It is on no topic: the revision that acts on it holds its statement. */
  recheck: kind('recheck', ['policy'], Evaluation, EvaluationClaims),
  /**
   * Its id and subject are the version. `rememberable` has the hash of each rule with `remember`. Without `observing`,
   * all of it is enforced.
   */
  policy: kind(
    'policy',
    ['policy'],
    z.object({ text: z.string(), lock: z.string().nullish() }),
    z.object({ version: Hash, rememberable: z.array(Hash).optional(), observing: Observing.optional() }),
  ),

  receipt: kind('receipt', ['executor'], Receipt, ReceiptClaims),
  notice: kind('notice', ['notifier'], NoticeReport, NoticeClaims),

  /** Introduces service keys to the log, so that a verifier needs only the audit key. */
  keys: kind(
    'keys',
    ['audit'],
    z.object({}),
    z.object({
      keys: TrustedKeys,
      retired: z.array(RetiredKey.extend({ until: Time.optional() })).optional(),
    }),
  ),
  /** Written by the service that missed the records. */
  gap: kind('gap', ['approval', 'policy', 'executor', 'audit', 'notifier'], z.object({}), Gap),
  /** Records that were not believed: how many, and the first few by their SHA-256. */
  setAside: kind(
    'set-aside',
    ['audit', 'approval'],
    z.object({ samples: z.array(z.object({ topic: z.string(), reason: SetAsideReason, digest: Hash })) }),
    z.object({ count: z.int().positive() }),
  ),
};
