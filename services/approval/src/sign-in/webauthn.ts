import { randomBytes } from 'node:crypto';
import {
  enrolmentChallenge,
  type JsonObject,
  type Passkey,
  type Principal,
  toTime,
} from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import {
  generateAuthenticationOptions,
  generateRegistrationOptions,
  type RegistrationResponseJSON,
  verifyRegistrationResponse,
} from '@simplewebauthn/server';
import { cose, decodeCredentialPublicKey } from '@simplewebauthn/server/helpers';

const { COSEALG, COSEKEYS } = cose;
const supportedAlgorithmIDs = [COSEALG.EdDSA, COSEALG.ES256, COSEALG.RS256];

const bytesOf = (text: string) => new Uint8Array(Buffer.from(text, 'base64url'));
const idsOf = ({ passkeys }: Principal) => passkeys.map(({ id }) => ({ id }));

export function creationOptions(deployment: string, origin: string, person: Principal) {
  return generateRegistrationOptions({
    rpName: 'Secondkey',
    rpID: new URL(origin).hostname,
    userName: person.id,
    // A device keeps one key for each user handle, so a handle used twice could replace a key that waits for an admin.
    userID: new Uint8Array(randomBytes(32)),
    challenge: bytesOf(enrolmentChallenge(deployment, person)),
    excludeCredentials: idsOf(person),
    authenticatorSelection: { residentKey: 'preferred', userVerification: 'required' },
    supportedAlgorithmIDs,
  });
}

export function requestOptions(origin: string, person: Principal, challenge: string) {
  if (person.passkeys.length === 0)
    throw new Problem(403, 'passkey_required', 'Add a passkey on your account page first.');
  return generateAuthenticationOptions({
    rpID: new URL(origin).hostname,
    challenge: bytesOf(challenge),
    allowCredentials: idsOf(person),
    userVerification: 'required',
  });
}

export async function readRegistration(
  deployment: string,
  origin: string,
  person: Principal,
  registration: JsonObject,
): Promise<Passkey> {
  try {
    const { registrationInfo } = await verifyRegistrationResponse({
      response: registration as unknown as RegistrationResponseJSON,
      expectedChallenge: enrolmentChallenge(deployment, person),
      expectedOrigin: origin,
      expectedRPID: new URL(origin).hostname,
      requireUserVerification: true,
      supportedAlgorithmIDs,
    });
    if (!registrationInfo) throw new Error('its attestation does not hold');
    const { id, publicKey } = registrationInfo.credential;
    return { id, publicKey: toJwk(publicKey), origin, addedAt: toTime(Date.now()) };
  } catch (error) {
    throw new Problem(403, 'passkey_invalid', `This passkey cannot be added: ${(error as Error).message}`);
  }
}

/** The log holds a JWK, which any auditor's tools can read. */
function toJwk(coseKey: Parameters<typeof decodeCredentialPublicKey>[0]): Record<string, string> {
  const key = decodeCredentialPublicKey(coseKey);
  const text = (bytes: Uint8Array | undefined) => Buffer.from(bytes ?? []).toString('base64url');
  if (cose.isCOSEPublicKeyEC2(key))
    return { kty: 'EC', crv: 'P-256', x: text(key.get(COSEKEYS.x)), y: text(key.get(COSEKEYS.y)) };
  if (cose.isCOSEPublicKeyOKP(key)) return { kty: 'OKP', crv: 'Ed25519', x: text(key.get(COSEKEYS.x)) };
  if (cose.isCOSEPublicKeyRSA(key))
    return { kty: 'RSA', n: text(key.get(COSEKEYS.n)), e: text(key.get(COSEKEYS.e)) };
  throw new Error('its key is of an unknown type');
}
