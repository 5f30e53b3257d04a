import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isAsserted, voteChallenge } from '../src/index.ts';
import { authenticator } from './authenticator.ts';

const action = { id: 'act_1', payloadHash: 'hash' };
const challenge = voteChallenge(action, 'approve');
const { passkey, assert } = authenticator();

it.each(['P-256', 'Ed25519', 'RSA'])('takes an assertion by a key of type %s', (type) => {
  const own = authenticator(type);
  expect(isAsserted(own.assert(challenge), [passkey, own.passkey], challenge)).toBe(true);
});

it.each([
  ['another action', assert(voteChallenge({ ...action, id: 'act_2' }, 'approve'))],
  ['another payload', assert(voteChallenge({ ...action, payloadHash: 'other' }, 'approve'))],
  ['another decision', assert(voteChallenge(action, 'reject'))],
  ['a user who was not verified', assert(challenge, { flags: 0b001 })],
  ['a user who was not present', assert(challenge, { flags: 0b100 })],
  ['another site', assert(challenge, { origin: 'https://evil.example', host: 'evil.example' })],
  ['another relying party', assert(challenge, { host: 'example.com' })],
  ['a frame', assert(challenge, { crossOrigin: true })],
  ['a registration', assert(challenge, { type: 'webauthn.create' })],
  ['another key', { ...authenticator().assert(challenge), passkey: passkey.id }],
])('refuses an assertion of %s', (_what, assertion) => {
  expect(isAsserted(assertion, [passkey], challenge)).toBe(false);
});

it('refuses an assertion with any one byte changed', () => {
  const honest = assert(challenge);
  const parts = fc.constantFrom('authenticatorData', 'clientDataJSON', 'signature');
  fc.assert(
    fc.property(parts, fc.nat(), fc.integer({ min: 1, max: 255 }), (part, place, mask) => {
      const bytes = Buffer.from(honest[part], 'base64url');
      bytes[place % bytes.length] ^= mask;
      expect(isAsserted({ ...honest, [part]: bytes.toString('base64url') }, [passkey], challenge)).toBe(
        false,
      );
    }),
    { seed: 1, numRuns: 200 },
  );
});
