import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { z } from 'zod';
import { ed25519 } from './ed25519.ts';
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
  return { publicKey: publicKeyOf(createPublicKey(key)), sign: ed25519.signer(key) };
}

export function publicKeyOf(key: KeyObject): string {
  if (key.asymmetricKeyType !== 'ed25519') throw new TypeError('expected an Ed25519 key');
  return PublicKey.parse(key.export({ format: 'jwk' }).x);
}

export function verifySignature(publicKey: string, message: Uint8Array, signature: Uint8Array): boolean {
  return ed25519.verify(publicKey, message, signature);
}
