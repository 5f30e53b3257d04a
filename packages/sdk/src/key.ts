import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** An idempotency key for any text, such as a run's id and a tool call's. Other parts give another key. */
export function callKey(...parts: string[]): string {
  if (parts.length === 0 || parts.some((part) => typeof part !== 'string')) {
    throw new TypeError('callKey takes one or more strings.');
  }
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(parts))));
}
