// C2SP signed-note and tlog-checkpoint v1.0.0, with Ed25519. An anchor has two extension lines.
import { Name, type SigningKey, sha256, Time, verifySignature } from '@secondkey/protocol';

const originPrefix = 'secondkey/';
export const keyTypes = { log: 1, witness: 4 };

export interface Tree {
  origin: string;
  size: number;
  root: string;
}

export interface Checkpoint extends Tree {
  /** The hash of the last entry. */
  head: string;
  time: string;
}

/** A log's name, and its key's. It can hold no `+`, which a deployment's name can. */
export function logOrigin(deployment: string): string {
  return originPrefix + encodeURIComponent(deployment);
}

const typedKey = (publicKey: string, type = keyTypes.log) =>
  Buffer.concat([Buffer.of(type), Buffer.from(publicKey, 'base64url')]);

export function keyId(name: string, publicKey: string, type = keyTypes.log): string {
  return sha256(Buffer.concat([Buffer.from(`${name}\n`), typedKey(publicKey, type)])).slice(0, 8);
}

/** The public half of an audit key, as signed-note writes it. */
export function verifierKey(origin: string, publicKey: string): string {
  return `${origin}+${keyId(origin, publicKey)}+${typedKey(publicKey).toString('base64')}`;
}

/** What a verifier is given to trust. */
export interface AuditKey {
  deployment: string;
  publicKey: string;
}

export function parseVerifierKey(text: string): AuditKey | undefined {
  const [, name, key] = /^secondkey\/((?:[\w.-]|%[2-7][\dA-F])+)\+[\da-f]{8}\+(\S{44})$/.exec(text) ?? [];
  const deployment = name && Name.safeParse(decodeURIComponent(name)).data;
  if (!deployment || !key) return undefined;
  const publicKey = Buffer.from(key, 'base64').subarray(1).toString('base64url');
  return verifierKey(logOrigin(deployment), publicKey) === text ? { deployment, publicKey } : undefined;
}

export function formatTree({ origin, size, root }: Tree): string {
  return `${origin}\n${size}\n${Buffer.from(root, 'hex').toString('base64')}\n`;
}

function formatCheckpoint(checkpoint: Checkpoint): string {
  return `${formatTree(checkpoint)}head ${checkpoint.head}\ntime ${checkpoint.time}\n`;
}

export function signNote(text: string, origin: string, key: SigningKey): string {
  const id = Buffer.from(keyId(origin, key.publicKey), 'hex');
  return `${text}\n— ${origin} ${Buffer.concat([id, key.sign(Buffer.from(text))]).toString('base64')}\n`;
}

export function signCheckpoint(checkpoint: Checkpoint, key: SigningKey): string {
  return signNote(formatCheckpoint(checkpoint), checkpoint.origin, key);
}

export interface Note extends Checkpoint {
  /** Until this holds, the other fields are only what the note says of itself. */
  isSignedByOneOf(publicKeys: readonly string[]): boolean;
}

const notePattern = /^((\S+)\n(\d{1,15})\n(\S{44})\nhead ([\da-f]{64})\ntime (\S+)\n)\n((?:— \S+ \S+\n)+)$/;

export function parseNote(note: string): Note | undefined {
  const [, text = '', origin = '', size, root = '', head = '', time = '', lines = ''] =
    notePattern.exec(note) ?? [];
  const checkpoint = {
    origin,
    size: Number(size),
    root: Buffer.from(root, 'base64').toString('hex'),
    head,
    time,
  };
  if (formatCheckpoint(checkpoint) !== text || !Time.safeParse(time).success) return undefined;

  return {
    ...checkpoint,
    isSignedByOneOf: (keys) => keys.some((key) => isSignedBy(key, origin, text, lines)),
  };
}

/** Those of a note's signature lines that name this key, as bytes that start with its id. */
export function signaturesOf(lines: string, keyName: string, id: string): Buffer[] {
  return lines.split('\n').flatMap((line) => {
    const [dash, name, encoded = ''] = line.split(' ');
    if (dash !== '—' || name !== keyName) return [];
    const bytes = Buffer.from(encoded, 'base64');
    return bytes.toString('base64') === encoded && bytes.toString('hex', 0, 4) === id ? [bytes] : [];
  });
}

export function isSignedBy(publicKey: string, origin: string, text: string, lines: string): boolean {
  return signaturesOf(lines, origin, keyId(origin, publicKey)).some((bytes) =>
    verifySignature(publicKey, Buffer.from(text), bytes.subarray(4)),
  );
}
