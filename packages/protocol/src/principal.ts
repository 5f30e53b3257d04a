import { z } from 'zod';
import { PublicKey } from './keys.ts';
import { Name, Time } from './names.ts';
import { type Assertion, endorsementChallenge, isAsserted, Passkey } from './passkey.ts';

/** A person at an OpenID provider. */
export const Login = z.object({ issuer: z.string(), subject: z.string() });
export type Login = z.infer<typeof Login>;

export const Principal = z.object({
  id: Name,
  tenant: Name,
  kind: z.enum(['agent', 'person']),
  owner: Name.optional().describe('The person whose agent this is.'),
  roles: z.array(Name),
  cover: z.record(Name, Time).optional().describe('Those of the roles that end by themselves, and when.'),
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

export const ListedPrincipal = Principal.extend({
  lastCallAt: Time.optional().describe('When an agent last proposed a call, if it ever has.'),
  stopped: z
    .string()
    .optional()
    .describe('Why an agent that is not disabled cannot call, and what mends that.'),
});
export type ListedPrincipal = z.infer<typeof ListedPrincipal>;

/** Whether the person's next passkey must be vouched for by one that they have. */
export function needsEndorsement(person: Principal, at: number): boolean {
  return person.hasEnrolled && !hasPermit(person, at);
}

export function hasPermit({ passkeyPermit }: Principal, at: number): boolean {
  return passkeyPermit !== null && at < Date.parse(passkeyPermit.until);
}

/** A principal's roles, less any cover that has ended by then. */
export function rolesAt({ roles, cover = {} }: Principal, at: number): string[] {
  const ended = Object.entries(cover).flatMap(([role, until]) => (Date.parse(until) <= at ? role : []));
  return roles.filter((role) => !ended.includes(role));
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
