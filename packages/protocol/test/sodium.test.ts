import { createPrivateKey } from 'node:crypto';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ed25519 } from '../src/ed25519.ts';
import { generateKey, kinds, signingKey, signRecord, verifyStatement } from '../src/index.ts';

const node = { ...ed25519 };
await import('../src/sodium.ts');

it('signs as Node does, and refuses what Node refuses', () => {
  expect(ed25519.verify).not.toBe(node.verify);
  const pem = generateKey();
  const key = signingKey(pem);
  fc.assert(
    fc.property(fc.uint8Array(), fc.nat(63), fc.nat(7), (message, place, bit) => {
      const signature = key.sign(message);
      expect(signature).toEqual(node.signer(createPrivateKey(pem))(message));
      const flipped = signature.with(place, signature[place] ^ (1 << bit));
      const tried = [signature, flipped, signature.subarray(1), Buffer.concat([signature, Buffer.of(0)])];
      expect(tried.map((each) => ed25519.verify(key.publicKey, message, each))).toEqual([
        true,
        false,
        false,
        false,
      ]);
    }),
    { seed: 1, numRuns: 50 },
  );
});

it('a statement that has been checked once vouches for no other text, and for no key that has lost trust', () => {
  const author = { deployment: 'test', writer: 'audit', key: signingKey(generateKey()) };
  const trust = { deployment: 'test', keys: { audit: [author.key.publicKey] } };
  const [honest, other] = [1, 2].map(
    (count) =>
      signRecord(author, kinds.setAside, { subject: 's', tenant: null, at: 0, data: {}, claims: { count } })
        .statement,
  );
  expect(verifyStatement(honest, trust).ok).toBe(true);
  expect(verifyStatement(other.slice(0, -86) + honest.slice(-86), trust).reason).toBe('wrong_signer');
  expect(verifyStatement(honest, { ...trust, keys: {} }).reason).toBe('wrong_signer');
});
