import { createHash } from 'node:crypto';
import type { Receipt } from '@secondkey/hosts';
import type { JsonObject } from '@secondkey/protocol';

/** Small texts by name, which outlive the hook that wrote them. */
export interface TextStore {
  read(name: string): string | undefined;
  /** Keeps the text that is already there, if there is one. */
  add(name: string, text: string): void;
  /** Of several callers at once, only one gets true. */
  remove(name: string): boolean;
  names(): string[];
}

export const memoryStore = (texts = new Map<string, string>()): TextStore => ({
  read: (name) => texts.get(name),
  add: (name, text) => void texts.set(name, texts.get(name) ?? text),
  remove: (name) => texts.delete(name),
  names: () => [...texts.keys()],
});

/** A call that has been put to a person. */
export interface Request {
  id: string;
  /** Its `fingerprint`. */
  call: string;
}

export interface Claim {
  id: string;
  nonce: string;
  use: string;
  /** The `fingerprint` of its tool and of the arguments that were approved. */
  call: string;
  /** Its command was given the guard. */
  guarded?: true;
  /** What the host said of it, if the gate could not be told. It has no result. */
  outcome?: Receipt['outcome'];
}

interface Kinds {
  workspace: string;
  /** By path: the digest of what the run last wrote there whole. */
  wrote: string;
  /** Once a guard has stopped a command, been lost, or had to be left out. */
  unconfined: true;
  /** By what the model has been told of the sandbox. */
  told: true;
  /** By use: the idempotency key. */
  key: string;
  /** By fingerprint: the key of the action that the same call left open. */
  open: string;
  /** By fingerprint, until the request has been answered. */
  asked: Request;
  /** By the fingerprint of an approved edit, until the model has made that call: its action's id. */
  edited: string;
  /** By use, while a hook waits. */
  awaited: Request;
  /** By use. */
  claimed: Claim;
  /** By use, until the gate has been told what came of it. */
  running: Claim;
}

export const digest = (text: string) => createHash('sha256').update(text).digest('hex');

/** The same for the same call, whatever the order of its keys. */
export const fingerprint = (...parts: unknown[]) => digest(JSON.stringify(parts, sortKeys));

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value as JsonObject).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

/** What one hook of a session leaves for a later one, which may be in another process. */
export class Notes {
  readonly #store: TextStore;

  constructor(store: TextStore) {
    this.#store = store;
  }

  read<Kind extends keyof Kinds>(kind: Kind, about = ''): Kinds[Kind] | undefined {
    return this.#parsed(nameOf(kind, about));
  }

  /** The first writer wins, and every writer gets the winner's value. */
  add<Kind extends keyof Kinds>(kind: Kind, about: string, value: Kinds[Kind]): Kinds[Kind] {
    this.#store.add(nameOf(kind, about), JSON.stringify(value));
    return this.read(kind, about) ?? value;
  }

  remove(kind: keyof Kinds, about: string): boolean {
    return this.#store.remove(nameOf(kind, about));
  }

  all<Kind extends keyof Kinds>(kind: Kind): Kinds[Kind][] {
    const names = this.#store.names().filter((name) => name.startsWith(`${kind}-`));
    return names.flatMap((name) => this.#parsed<Kinds[Kind]>(name) ?? []);
  }

  #parsed<Value>(name: string): Value | undefined {
    const text = this.#store.read(name);
    return text === undefined ? undefined : (JSON.parse(text) as Value);
  }
}

const nameOf = (kind: string, about: string) => `${kind}-${digest(about)}`;
