import { generateKeyPairSync, hash, randomBytes, sign } from 'node:crypto';

const origin = 'https://gate.example.com';

const makers = {
  'P-256': () => generateKeyPairSync('ec', { namedCurve: 'P-256' }),
  Ed25519: () => generateKeyPairSync('ed25519'),
  RSA: () => generateKeyPairSync('rsa', { modulusLength: 2048 }),
};

/** An authenticator that signs whatever it is told to, so that each part of an assertion can be spoilt. */
export function authenticator(type = 'P-256') {
  const { publicKey, privateKey } = makers[type]();
  const id = randomBytes(16).toString('base64url');
  return {
    passkey: {
      id,
      publicKey: publicKey.export({ format: 'jwk' }),
      origin,
      addedAt: '2030-01-01T00:00:00.000Z',
    },
    assert: (challenge, { flags = 0b101, host = new URL(origin).hostname, ...changes } = {}) => {
      const client = Buffer.from(JSON.stringify({ type: 'webauthn.get', challenge, origin, ...changes }));
      const data = Buffer.concat([hash('sha256', host, 'buffer'), Buffer.of(flags, 0, 0, 0, 0)]);
      const signed = Buffer.concat([data, hash('sha256', client, 'buffer')]);
      return {
        passkey: id,
        authenticatorData: data.toString('base64url'),
        clientDataJSON: client.toString('base64url'),
        signature: sign(type === 'Ed25519' ? null : 'sha256', signed, privateKey).toString('base64url'),
      };
    },
  };
}
