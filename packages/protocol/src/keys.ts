import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  sign,
  verify,
} from 'node:crypto';
import { z } from 'zod';
import { ServiceName, Time } from './names.ts';

/** An Ed25519 public key: its 32 bytes in base64url, as in a JWK's `x`. It is also the key's id. */
export const PublicKey = z.string().regex(/^[\w-]{42}[AEIMQUYcgkosw048]$/, 'expected 32 bytes in base64url');

/** The keys accepted for each service. There are several while one is being rotated. */
export const TrustedKeys = z.partialRecord(ServiceName, z.array(PublicKey));
export type TrustedKeys = z.infer<typeof TrustedKeys>;

/** A key that may sign nothing dated after `at`. */
export const RetiredKey = z.object({ service: ServiceName, key: PublicKey, at: Time });
export type RetiredKey = z.infer<typeof RetiredKey>;

export interface SigningKey {
  readonly publicKey: string;
  sign(message: Uint8Array): Buffer;
}

/** A new private key as PKCS #8 PEM. */
export function generateKey(): string {
  return generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
}

export function signingKey(pem: string): SigningKey {
  const key = createPrivateKey(pem);
  return { publicKey: publicKeyOf(createPublicKey(key)), sign: (message) => sign(null, message, key) };
}

export function publicKeyOf(key: KeyObject): string {
  if (key.asymmetricKeyType !== 'ed25519') throw new TypeError('expected an Ed25519 key');
  return PublicKey.parse(key.export({ format: 'jwk' }).x);
}

// Importing a key costs more than using it. Only keys that are already trusted get this far.
const imported = new Map<string, KeyObject>();

export function verifySignature(publicKey: string, message: Uint8Array, signature: Uint8Array): boolean {
  let key = imported.get(publicKey);
  if (!key) {
    key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: publicKey }, format: 'jwk' });
    imported.set(publicKey, key);
  }
  return verify(null, message, key, signature);
}
