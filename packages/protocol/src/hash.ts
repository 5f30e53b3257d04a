import { hash, randomUUID } from 'node:crypto';

/** SHA-256 in lowercase hex. Text is hashed as UTF-8. */
export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data, 'hex');
}

/** 122 random bits as 32 hex digits, for salts, nonces and ids. */
export function randomHex(): string {
  return randomUUID().replaceAll('-', '');
}
