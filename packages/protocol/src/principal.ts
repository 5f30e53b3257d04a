import { z } from 'zod';
import { PublicKey } from './keys.ts';
import { Name, Time, ToolName } from './names.ts';
import { type Assertion, endorsementChallenge, isAsserted, Passkey } from './passkey.ts';

/** A person at an OpenID provider. */
export const Login = z.object({ issuer: z.string(), subject: z.string() });
export type Login = z.infer<typeof Login>;

export const Principal = z.object({
  id: Name,
  tenant: Name,
  kind: z.enum(['agent', 'person']),
  roles: z.array(Name),
  keys: z.array(PublicKey).describe('The keys with which an agent signs proposals for Kafka.'),
  login: Login.nullable(),
  passkeys: z.array(Passkey),
  hasEnrolled: z.boolean().describe('Whether the person has ever had a passkey.'),
  passkeyPermit: z
    .object({ by: Name, until: Time })
    .nullable()
    .describe("Another admin's leave to add one passkey."),
  disabled: z.boolean(),
  revision: z.int().positive(),
});
export type Principal = z.infer<typeof Principal>;

/** Whether the person's next passkey must be vouched for by one that they have. */
export function needsEndorsement({ hasEnrolled, passkeyPermit }: Principal, at: number): boolean {
  return hasEnrolled && !(passkeyPermit && at < Date.parse(passkeyPermit.until));
}

/** May this person add this passkey? Enrolment and the verifier both ask here. */
export function mayEnrol(
  person: Principal,
  added: Passkey,
  endorsement: Assertion | undefined,
  at: number,
): boolean {
  if (!needsEndorsement(person, at)) return true;
  return (
    endorsement !== undefined && isAsserted(endorsement, person.passkeys, endorsementChallenge(person, added))
  );
}

/** Stops execution in a tenant, or only that of one tool or agent, until it is lifted. */
export const Halt = z.object({
  id: z.string(),
  tenant: Name,
  reason: z.string(),
  tool: ToolName.nullable(),
  agent: Name.nullable(),
  by: Name,
  at: Time,
});
export type Halt = z.infer<typeof Halt>;
