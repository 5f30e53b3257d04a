// C2SP tlog-cosignature v1, with Ed25519. A witness vouches for a tree alone, so its checkpoint has no extension lines.
import { verifySignature } from '@secondkey/protocol';
import { formatTree, isSignedBy, keyId, keyTypes, signaturesOf, type Tree } from '../checkpoint.ts';
import type { Witness } from './policy.ts';

/** How far a witness's clock may be from ours. */
export const witnessSkewMsMax = 300_000;

export interface Cosignature {
  witness: Witness;
  /** When this tree was the largest that the witness had seen, by its own clock. */
  at: number;
  line: string;
}

/** The witness's valid cosignature of this tree, if it is among the lines of a note or an answer. */
export function findCosignature(witness: Witness, tree: Tree, lines: string): Cosignature | undefined {
  const { keyName, publicKey } = witness;
  // A key signs a note once, so a flood of lines costs one check.
  const [signed] = signaturesOf(lines, keyName, keyId(keyName, publicKey, keyTypes.witness));
  if (signed?.length !== 76) return undefined;
  const seconds = signed.readBigUInt64BE(4);
  const message = Buffer.from(`cosignature/v1\ntime ${seconds}\n${formatTree(tree)}`);
  if (!verifySignature(publicKey, message, signed.subarray(12))) return undefined;
  return { witness, at: Number(seconds) * 1000, line: `— ${keyName} ${signed.toString('base64')}\n` };
}

export function parseCosigned(note: string) {
  const [, text, origin = '', size, root = '', lines = ''] =
    /^((\S+)\n(\d{1,15})\n(\S{44})\n)\n(.*)$/s.exec(note) ?? [];
  const tree = { origin, size: Number(size), root: Buffer.from(root, 'base64').toString('hex') };
  if (formatTree(tree) !== text) return undefined;
  const isSignedByOneOf = (keys: readonly string[]) =>
    keys.some((key) => isSignedBy(key, origin, text, lines));
  return { tree, lines, isSignedByOneOf };
}
