import { ConfigError, type Env } from '@secondkey/config';
import { jsonOrUndefined, type Proof } from '@secondkey/protocol';
import {
  anchorName,
  type Checkpoint,
  checkProof,
  isLocked,
  type ProofReport,
  type WitnessPolicy,
} from '../index.ts';
import { firstLine } from './export-file.ts';
import { auditKeys, readAnchors, unlessWitnessed } from './trust.ts';

const proofBytesMax = 256 * 2 ** 20;

/** Where the proof's anchor was found. `locked` is under COMPLIANCE retention that has not run out. */
export type AnchorCheck = 'not_checked' | 'folder' | 'weak_lock' | 'locked';
export type CheckedProof = ProofReport & { anchorCheck: AnchorCheck; anchorsUnread?: string };

/** Whether a file that starts like this is a proof, on one line or on many. */
export function startsProof(chunk: Buffer): boolean {
  const first = firstLine(chunk);
  const value = Object(jsonOrUndefined(first)) as object;
  return first === '{' || (!('entry' in value) && ('format' in value || 'entries' in value));
}

export async function readProof(path: string, chunks: AsyncIterable<Buffer>): Promise<unknown> {
  const held: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > proofBytesMax) throw new ConfigError(`Cannot read ${path}: a proof is at most 256 MiB.`);
    held.push(chunk);
  }
  const proof = jsonOrUndefined(Buffer.concat(held).toString().trim());
  if (proof !== undefined) return proof;
  throw new ConfigError(`Cannot read ${path}: it is neither one JSON proof nor JSON Lines.`);
}

/** Needs only SECONDKEY_AUDIT_KEY. With SECONDKEY_ANCHORS, the proof's anchor must be there too. */
export async function verifyProof(
  input: unknown,
  env: Env,
  witnesses?: WitnessPolicy,
): Promise<CheckedProof> {
  const report = checkProof(input, auditKeys(env), witnesses);
  if (!report.valid || !env.SECONDKEY_ANCHORS) return { ...report, anchorCheck: 'not_checked' };
  const found = await lookUp(report.checkpoint, (input as Proof).anchor, env).catch(
    unlessWitnessed(witnesses),
  );
  if (typeof found === 'string') return { ...report, anchorCheck: found };
  if ('unread' in found) return { ...report, anchorCheck: 'not_checked', anchorsUnread: found.unread };
  const fault = { anchor: anchorName(report.checkpoint), ...found };
  return { valid: false, faults: [fault], anchorCheck: 'not_checked' };
}

async function lookUp(
  checkpoint: Checkpoint,
  note: string,
  env: Env,
): Promise<AnchorCheck | { cause: string }> {
  const { anchors, writeOnce } = await readAnchors(env, (name) => name.endsWith(anchorName(checkpoint)));
  const [stored] = anchors;
  if (stored?.note !== note) return { cause: `it is not in ${env.SECONDKEY_ANCHORS}` };
  if (stored.hidden) return { cause: 'a newer version or a delete marker hides it' };
  if (!writeOnce) return 'folder';
  return isLocked(stored, Date.now()) ? 'locked' : 'weak_lock';
}
