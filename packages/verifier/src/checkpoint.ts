// C2SP signed-note and tlog-checkpoint v1.0.0, with Ed25519 and two extension lines.
import { Name, type SigningKey, sha256, Time, verifySignature } from '@secondkey/protocol';

const originPrefix = 'secondkey/';
const ed25519 = Buffer.of(1);

export interface Checkpoint {
  origin: string;
  size: number;
  root: string;
  /** The hash of the last entry. */
  head: string;
  time: string;
}

/** A log's name, and its key's. It can hold no `+`, which a deployment's name can. */
export function logOrigin(deployment: string): string {
  return originPrefix + encodeURIComponent(deployment);
}

const typedKey = (publicKey: string) => Buffer.concat([ed25519, Buffer.from(publicKey, 'base64url')]);

function keyId(origin: string, publicKey: string): string {
  return sha256(Buffer.concat([Buffer.from(`${origin}\n`), typedKey(publicKey)])).slice(0, 8);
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

function formatCheckpoint({ origin, size, root, head, time }: Checkpoint): string {
  return `${origin}\n${size}\n${Buffer.from(root, 'hex').toString('base64')}\nhead ${head}\ntime ${time}\n`;
}

export function signCheckpoint(checkpoint: Checkpoint, key: SigningKey): string {
  const text = formatCheckpoint(checkpoint);
  const id = Buffer.from(keyId(checkpoint.origin, key.publicKey), 'hex');
  return `${text}\n— ${checkpoint.origin} ${Buffer.concat([id, key.sign(Buffer.from(text))]).toString('base64')}\n`;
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

  const signatures = lines.split('\n').flatMap((line) => {
    const [, name, encoded = ''] = line.split(' ');
    const bytes = Buffer.from(encoded, 'base64');
    return name === origin && bytes.toString('base64') === encoded ? [bytes] : [];
  });
  const isBy = (key: string) =>
    signatures.some(
      (bytes) =>
        bytes.toString('hex', 0, 4) === keyId(origin, key) &&
        verifySignature(key, Buffer.from(text), bytes.subarray(4)),
    );
  return { ...checkpoint, isSignedByOneOf: (keys) => keys.some(isBy) };
}
