import { z } from 'zod';
import { ActionId, Hash, Name, Time } from './names.ts';

/** On what terms an `ask` rule lets one approval stand for later calls. The policy service signs them. */
export const RememberTerms = z.object({
  /** Of the tenant, the agent, the rule and its `by`. */
  key: Hash,
  /** Of that key and each string of the rule's `each`. These are then remembered in its place. */
  each: z.array(Hash).min(1).optional(),
  ruleHash: Hash,
  forMs: z.int().positive(),
  max: z.int().positive().nullable(),
});
export type RememberTerms = z.infer<typeof RememberTerms>;

/** Nobody is asked about a call if an approval is remembered under every one of these. */
export const keysOf = (terms: RememberTerms | undefined): string[] =>
  terms ? (terms.each ?? [terms.key]) : [];

/** The terms for one of those keys, for a person to read. */
export const Offer = RememberTerms.pick({ key: true, forMs: true, max: true }).extend({
  rule: z.string(),
  reason: z.string(),
  by: z.string().nullable().describe("The rule's expression, such as `context.runId`."),
  value: z.string().nullable().describe('What later calls must have for it. Null once the action is erased.'),
  each: z
    .string()
    .nullable()
    .optional()
    .describe("One string of the rule's `each`, such as `npm run test`. Null once the action is erased."),
});
export type Offer = z.infer<typeof Offer>;

export const RememberedId = z.string().regex(/^rem_[0-9a-f]{32}$/, 'expected rem_ and 32 hex digits');

/** What a vote has been remembered as. */
export const Remembrance = RememberTerms.pick({ key: true, max: true }).extend({
  id: RememberedId,
  expiresAt: Time,
});
export type Remembrance = z.infer<typeof Remembrance>;

/** Its use by a later call. Uses are numbered from 1. */
export const Use = Remembrance.extend({ action: ActionId, use: z.int().positive() });
export type Use = z.infer<typeof Use>;

export const RememberedUse = Use.omit({ key: true }).extend({
  rule: z.string(),
  voter: Name,
  each: Offer.shape.each,
});
export type RememberedUse = z.infer<typeof RememberedUse>;

/** A remembered approval that is in force. */
export const Remembered = Offer.pick({
  rule: true,
  reason: true,
  by: true,
  value: true,
  each: true,
  max: true,
}).extend({
  id: RememberedId,
  tenant: Name,
  agent: Name,
  action: ActionId.describe('The action that was voted on.'),
  voter: Name,
  at: Time,
  expiresAt: Time,
  used: z.int().nonnegative(),
  summary: z.string().optional().describe('Of the call that was voted on. Only a person is told.'),
  runId: z.string().optional().describe('Of that call too.'),
  mayRevoke: z.boolean().optional().describe('Whether the caller may revoke it.'),
});
export type Remembered = z.infer<typeof Remembered>;

/** Ends a remembered approval before its time. `by` is null if its rule has changed. */
export const Revocation = z.object({ by: Name.nullable(), position: z.int() });
export type Revocation = z.infer<typeof Revocation>;
