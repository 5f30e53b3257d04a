import type { Checkpoint } from '../checkpoint.ts';

/** Far above a note with a full set of cosignatures. A larger object is no anchor, and is not read. */
export const noteBytesMax = 64 * 1024;

export interface StoredAnchor {
  name: string;
  /** The text that was first written under this name. Empty if there is none. */
  note: string;
  /** Whether a later version or a delete marker lies on top of it. */
  hidden: boolean;
  /** Null for an object that has no lock, and for a file. */
  lock: { mode: string; until: string } | null;
  /** When the bucket says that it was written, which its signer cannot backdate. */
  storedAt?: string;
}

export const isLocked = ({ lock }: StoredAnchor, at: number) =>
  lock?.mode === 'COMPLIANCE' && Date.parse(lock.until) > at;

export interface AnchorStore {
  /** False for a folder. */
  writeOnce: boolean;
  /** Makes the bucket or folder if it is missing. */
  create(): Promise<unknown>;
  /** Throws unless anchors can be locked here, or this is a folder. */
  check(): Promise<unknown>;
  /** The anchors whose names sort after `after`, in that order, each with the way to read it. */
  list(after?: string): Promise<{ name: string; read(): Promise<StoredAnchor> }[]>;
  /** Gives the anchor as it was stored. */
  put(checkpoint: Checkpoint, note: string, lockUntil: Date): Promise<StoredAnchor>;
}

/** Names sort as their anchors do. */
export function anchorName({ size, time }: Checkpoint): string {
  return `${String(size).padStart(15, '0')}-${time.replace(/[-:.]/g, '')}.checkpoint`;
}

export const isAnchorName = (name: string) => /^\d{15}-\w+\.checkpoint$/.test(name);
