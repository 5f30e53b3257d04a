// Imported for its effect: libsodium signs and verifies about twice as fast as Node does.
import { createRequire } from 'node:module';
import { ed25519 } from './ed25519.ts';

const sodium: {
  crypto_sign_detached(signature: Uint8Array, message: Uint8Array, secretKey: Uint8Array): void;
  crypto_sign_verify_detached(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean;
} = createRequire(import.meta.url)('sodium-native');

const signatureBytes = 64;
const bytesOf = (text = '') => Buffer.from(text, 'base64url');

ed25519.signer = (key) => {
  const { d: seed, x: publicKey } = key.export({ format: 'jwk' });
  const secretKey = Buffer.concat([bytesOf(seed), bytesOf(publicKey)]);
  return (message) => {
    const signature = Buffer.allocUnsafe(signatureBytes);
    sodium.crypto_sign_detached(signature, message, secretKey);
    return signature;
  };
};

// The binding would read the first 64 bytes of a longer signature.
ed25519.verify = (publicKey, message, signature) =>
  signature.length === signatureBytes &&
  sodium.crypto_sign_verify_detached(signature, message, bytesOf(publicKey));
