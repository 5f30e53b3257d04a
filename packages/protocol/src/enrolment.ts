import { z } from 'zod';
import { ActionId, Name, Time } from './names.ts';

/** What a machine says of itself when it asks for an agent. Nothing vouches for it. */
export const Machine = z.strictObject({ host: Name, user: Name });
export type Machine = z.infer<typeof Machine>;

export const EnrolmentStarted = z.object({
  /** The agent's token, which works once the code has been confirmed. Until then it only asks how things stand. */
  token: z.string(),
  code: z.string(),
  link: z.url(),
  expiresAt: Time,
});

export const EnrolmentState = z.discriminatedUnion('status', [
  z.object({ status: z.enum(['pending', 'denied', 'expired']) }),
  /** With two admins: the action waits for one, or has ended without making the agent. */
  z.object({ status: z.enum(['held', 'refused']), action: ActionId }),
  z.object({ status: z.literal('enrolled'), agent: Name, owner: Name }),
]);
export type EnrolmentState = z.infer<typeof EnrolmentState>;

/** What a person is shown for a code. */
export type Enrolment = EnrolmentState & { code: string; machine: Machine; address: string };
