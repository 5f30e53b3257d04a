import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Action, Payload } from '@secondkey/protocol';
import canonicalize from 'canonicalize';

interface CheckedPayload {
  /** Parsed from the text that was hashed, so that what is shown is what is voted on. */
  payload: Payload;
  text: string;
  isIntact: boolean;
}

export function checkPayload(action: Action): CheckedPayload {
  const { id, salt, tenant, agent, owner, tool, args, context, payloadHash } = action;
  const text = canonicalize({ version: 1, id, salt, tenant, agent, owner, tool, args, context }) ?? '';
  // Not WebCrypto, which a page served over plain HTTP does not have.
  const isIntact = bytesToHex(sha256(utf8ToBytes(text))) === payloadHash;
  return { payload: JSON.parse(text) as Payload, text, isIntact };
}
