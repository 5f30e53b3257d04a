import { createPublicKey, type KeyObject, sign, verify } from 'node:crypto';

// Importing a key costs more than using it. Only keys that are already trusted get this far.
const imported = new Map<string, KeyObject>();

/** Node's own, which the SDK keeps. The services and the verifier import `sodium.ts`, which replaces both. */
export const ed25519 = {
  signer:
    (key: KeyObject) =>
    (message: Uint8Array): Buffer =>
      sign(null, message, key),

  verify: (publicKey: string, message: Uint8Array, signature: Uint8Array): boolean => {
    let key = imported.get(publicKey);
    if (!key) {
      key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: publicKey }, format: 'jwk' });
      imported.set(publicKey, key);
    }
    return verify(null, message, key, signature);
  },
};
