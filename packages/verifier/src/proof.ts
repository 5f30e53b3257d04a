import {
  canonicalJson,
  decodeJws,
  explainIssues,
  Proof,
  type SigningKey,
  sha256,
  signJws,
} from '@secondkey/protocol';
import { type AuditKey, type Checkpoint, logOrigin, parseNote } from './checkpoint.ts';
import { Histories } from './histories.ts';
import { inspectLine } from './inspect.ts';
import { Keyring } from './keyring.ts';
import { isIncluded } from './merkle.ts';
import { type Proven, type Story, storyOf } from './story.ts';
import type { Fault } from './verify.ts';
import type { WitnessPolicy } from './witnesses/policy.ts';
import { checkVouching, type Witnessed } from './witnesses/vouching.ts';

type Unsigned = Omit<Proof, 'signature'>;

export type ProofFault = Fault | { cause: string };

export type ProofReport =
  | {
      valid: true;
      action: string;
      entries: number;
      checkpoint: Checkpoint;
      story: Story;
      witnessed?: Witnessed | null;
    }
  | { valid: false; faults: [ProofFault] };

const digestOf = (proof: Unsigned) => sha256(canonicalJson(proof));
const invalid = (fault: ProofFault): ProofReport => ({ valid: false, faults: [fault] });

export function signProof(proof: Unsigned, key: SigningKey): Proof {
  return { ...proof, signature: signJws(key, 'secondkey-proof', digestOf(proof)) };
}

/** Checks a proof with nothing but the audit keys, and any witnesses' keys. The authority checks are those of a whole log. */
export function checkProof(
  input: unknown,
  trusted: readonly [AuditKey, ...AuditKey[]],
  witnesses?: WitnessPolicy,
): ProofReport {
  const parsed = Proof.safeParse(input);
  if (!parsed.success) return invalid({ cause: `it is not well-formed (${explainIssues(parsed.error)})` });
  const { signature, ...proof } = parsed.data;
  const [{ deployment }] = trusted;
  const note = proof.anchor.isWellFormed() ? parseNote(proof.anchor) : undefined;
  if (!note) return invalid({ cause: 'its anchor is not a checkpoint' });

  const keyring = new Keyring(trusted);
  const proven: Proven[] = [];
  for (const [index, { inclusion, ...line }] of proof.entries.entries()) {
    const entry = inspectLine(line, deployment);
    if (typeof entry === 'string') return invalid({ cause: `in entries[${index}], ${entry}` });
    const { seq, hash } = entry;
    if (seq <= (proven.at(-1)?.seq ?? -1)) return invalid({ entry: seq, cause: 'it is out of order' });
    if (!isIncluded(hash, seq, inclusion, note))
      return invalid({ entry: seq, cause: 'the anchor does not cover it' });
    const distrust = keyring.admit(entry);
    if (distrust) return invalid({ entry: seq, cause: distrust });
    proven.push({ ...entry, body: line.body });
  }

  if (note.origin !== logOrigin(deployment) || !note.isSignedByOneOf(keyring.auditKeys))
    return invalid({ cause: 'its anchor is not signed by the audit key' });
  const signed = decodeJws(signature, 'secondkey-proof');
  if (signed?.payload !== digestOf(proof) || !signed.isSignedByOneOf(keyring.auditKeys))
    return invalid({ cause: 'it is not as the audit service signed it' });

  const objection = objectionIn(proven);
  if (objection) return invalid({ entry: objection.seq, cause: objection.cause });
  const story = storyOf(proof.action, proven);
  if (typeof story === 'string') return invalid({ cause: story });
  const { origin, size, root, head, time } = note;
  const checkpoint = { origin, size, root, head, time };
  const report = { valid: true, action: proof.action, entries: proven.length, checkpoint, story } as const;
  if (!witnesses) return report;
  const needed = (proven.at(-1)?.seq ?? 0) + 1;
  const evidence = { tree: checkpoint, needed, auditKeys: keyring.auditKeys, cosigned: proof.cosigned };
  const { witnessed, fault } = checkVouching(witnesses, { kind: 'proof', ...evidence }, Date.now());
  return fault ? invalid(fault) : { ...report, witnessed };
}

function objectionIn(entries: readonly Proven[]) {
  const histories = new Histories({ isWhole: false });
  for (const entry of entries) {
    const objection = histories.add(entry);
    if (objection) return objection;
  }
  return histories.objections()[0];
}
