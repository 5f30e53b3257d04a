import { Action, kinds, peekKind, Time } from '@secondkey/protocol';
import { z } from 'zod';

export const Claimed = Action.extend({
  grant: z.object({
    statement: z.string(),
    expiresAt: Time.describe('Start the call before this, or not at all.'),
  }),
});

/** A grant as its claimant is told of it. */
export function grantIn(statement: string): z.infer<typeof Claimed>['grant'] {
  const expiresAt = peekKind(statement, kinds.action)?.claims.grant?.expiresAt;
  if (!expiresAt) throw new Error('a stored grant cannot be read');
  return { statement, expiresAt };
}
