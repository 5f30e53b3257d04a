import { createPublicKey, hash, verify } from 'node:crypto';
import { z } from 'zod';
import { canonicalJson } from './json.ts';
import { Time } from './names.ts';

const Base64url = z.base64url().max(4096);

export const Passkey = z.object({
  id: Base64url,
  publicKey: z.record(z.string(), z.string()).describe('A JWK: P-256, Ed25519 or RSA.'),
  /** The console's origin, whose host is the relying party's id. */
  origin: z.url(),
  addedAt: Time,
  name: z.string().trim().min(1).max(64).optional().describe("Its owner's name for it."),
});
export type Passkey = z.infer<typeof Passkey>;

/** What an authenticator signed, as it signed it, so that anyone can check it again. */
export const Assertion = z.object({
  passkey: Base64url,
  authenticatorData: Base64url,
  clientDataJSON: Base64url,
  signature: Base64url,
});
export type Assertion = z.infer<typeof Assertion>;

const challenge = (...parts: (string | number)[]) => hash('sha256', parts.join('\n'), 'base64url');

/** An action takes each person's decision once, so an assertion over this can count once. */
export function voteChallenge(
  action: { id: string; payloadHash: string },
  decision: string,
  isEmergency = false,
): string {
  return challenge('secondkey.vote.v1', action.id, action.payloadHash, isEmergency ? 'emergency' : decision);
}

type Holder = { tenant: string; id: string; revision: number };

/** For creating a passkey. Enrolling it moves the revision on, which uses the challenge up. */
export function enrolmentChallenge(deployment: string, { tenant, id, revision }: Holder): string {
  return challenge('secondkey.enrolment.v1', deployment, tenant, id, revision);
}

/** For one of a person's passkeys to vouch for their next. */
export function endorsementChallenge(
  { tenant, id, revision }: Holder,
  added: Pick<Passkey, 'id' | 'publicKey'>,
): string {
  return challenge(
    'secondkey.endorsement.v1',
    tenant,
    id,
    revision,
    added.id,
    canonicalJson(added.publicKey),
  );
}

const ClientData = z.object({
  type: z.literal('webauthn.get'),
  challenge: z.string(),
  origin: z.string(),
  crossOrigin: z.literal(false).optional(),
});
const userPresentAndVerified = 0b101;

/**
 * WebAuthn Level 2, section 7.2, as a pure function that the rules and the verifier share. It keeps no
 * signature counter: synced passkeys have none, and no challenge comes twice.
 */
export function isAsserted(assertion: Assertion, passkeys: readonly Passkey[], expected: string): boolean {
  const passkey = passkeys.find(({ id }) => id === assertion.passkey);
  if (!passkey) return false;
  const bytes = (part: keyof Assertion) => Buffer.from(assertion[part], 'base64url');
  const [authenticator, client] = [bytes('authenticatorData'), bytes('clientDataJSON')];
  try {
    const { challenge: signed, origin } = ClientData.parse(JSON.parse(client.toString()));
    const key = createPublicKey({ key: passkey.publicKey, format: 'jwk' });
    const message = Buffer.concat([authenticator, hash('sha256', client, 'buffer')]);
    return (
      signed === expected &&
      origin === passkey.origin &&
      authenticator.toString('hex', 0, 32) === hash('sha256', new URL(origin).hostname) &&
      (authenticator.readUInt8(32) & userPresentAndVerified) === userPresentAndVerified &&
      verify(key.asymmetricKeyType === 'ed25519' ? null : 'sha256', message, key, bytes('signature'))
    );
  } catch {
    return false;
  }
}
