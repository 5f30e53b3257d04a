import { z } from 'zod';
import { Hash, Time } from './names.ts';

export const Outcome = z.enum(['executed', 'failed', 'unknown']);
export type Outcome = z.infer<typeof Outcome>;

/** The `error` of an attempt that the executor would not make, as it could not check the approvals for itself. */
export const unproven = 'unproven';

export const Attempt = z.object({
  at: Time,
  /** Null when no answer came. */
  httpStatus: z.int().nullable(),
  /** What went wrong on the way, such as `timeout`. Never a URL or a secret. */
  error: z.string().nullable(),
});
export type Attempt = z.infer<typeof Attempt>;

export const ReceiptClaims = z.object({
  payloadHash: Hash,
  outcome: Outcome,
  /** SHA-256 of the nonce that holds the claim. */
  claim: Hash,
});

/** What came of a call, from whoever made it. */
export const Receipt = ReceiptClaims.extend({
  /** Why the outcome is not `executed`. */
  code: z.enum(['tool_refused', 'not_sent', 'outcome_unclear']).nullable(),
  /** What the tool answered: JSON if it parses unchanged, else text. */
  result: z.unknown(),
  /** Whether the answer was cut at the size limit. */
  truncated: z.boolean(),
  attempts: z.array(Attempt),
  source: z
    .enum(['job', 'check'])
    .optional()
    .describe("Where the result is from, if not from the call's own answer."),
});
export type Receipt = z.infer<typeof Receipt>;
