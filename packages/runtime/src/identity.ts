import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groupCommit } from '@secondkey/async';
import { ConfigError, type Env, readConfig } from '@secondkey/config';
import {
  type Author,
  explainIssues,
  evaluationOf,
  keyNamedBy,
  kinds,
  Name,
  peekKind,
  RetiredKey,
  type ServiceName,
  type SignedRecord,
  type SigningKey,
  signingKey,
  Time,
  type Trust,
  TrustedKeys,
} from '@secondkey/protocol';
import { z } from 'zod';

export const keysReloadMs = 1000;

const Config = z.object({ SECONDKEY_DEPLOYMENT: Name, SECONDKEY_KEYS: z.string() });

/** What a retired key signed before `at` is believed until `until`. */
const Retired = z.array(RetiredKey.extend({ until: Time })).default([]);
const TrustedFile = z.looseObject({ retired: Retired });

/** What `trusted.json` holds. */
export interface KeySet {
  keys: TrustedKeys;
  retired: z.infer<typeof Retired>;
}

export interface Keys {
  readonly current: KeySet;
  /** The service neither believes nor uses a new key until `prepare` resolves. `author` has the key so far. */
  beforeChange(prepare: (next: KeySet, author: Author) => Promise<void>): void;
}

export function readKeySet(folder: string): KeySet {
  return read(join(folder, 'trusted.json'), (text) => {
    const { retired, ...keys } = TrustedFile.parse(JSON.parse(text));
    return { keys: TrustedKeys.parse(keys), retired };
  });
}

export const readKey = (path: string): SigningKey => read(path, signingKey);

/** A service's own key, and the keys that it believes. They follow the files, so read their fields at each use. */
export function loadIdentity(env: Env, service: ServiceName) {
  const { SECONDKEY_DEPLOYMENT: deployment, SECONDKEY_KEYS: folder } = readConfig(Config, env);
  const keyFile = join(folder, `${service}.key`);
  const isIn = ({ keys }: KeySet, { publicKey }: SigningKey) => keys[service]?.includes(publicKey);
  const untrusted = () =>
    new ConfigError(`${service}.key is not in trusted.json, so nobody would believe this service.`);

  let key = readKey(keyFile);
  let current = readKeySet(folder);
  if (!isIn(current, key)) throw untrusted();
  const trust: Trust = { deployment, ...believed(current) };
  let prepare: Parameters<Keys['beforeChange']>[0] | undefined;

  const reload = groupCommit<void>(async () => {
    const next = readKeySet(folder);
    if (!isDeepStrictEqual(next, current)) await prepare?.(next, { deployment, writer: service, key });
    current = next;
    Object.assign(trust, believed(next));
    // The key file may arrive before the list that holds it.
    const offered = readKey(keyFile);
    if (isIn(next, offered)) key = offered;
  });

  const isKnown = (id: string) => Object.values(current.keys).some((keys) => keys.includes(id));

  return {
    author: {
      readsOwn: true,
      deployment,
      writer: service,
      // Work that fails here is tried again or refused. A record that nobody believes would be lost.
      get key() {
        if (!isIn(current, key)) throw untrusted();
        return key;
      },
    } satisfies Author,
    trust,
    keys: {
      get current() {
        return current;
      },
      beforeChange: (task) => void (prepare = task),
    } satisfies Keys,
    /** Rejects if a file cannot be used. The last good keys then stay in force. */
    reload,
    /** Reloads if the record names a key that is not known yet, so that it is not disbelieved for that. */
    async catchUpWith({ statement }: SignedRecord): Promise<void> {
      const claims = peekKind(statement, kinds.action)?.claims;
      const named = [statement, (claims && evaluationOf(claims)) ?? ''].map(keyNamedBy);
      if (named.some((id) => id && !isKnown(id))) await reload();
    },
  };
}

function believed({ keys, retired }: KeySet): KeySet {
  return { keys, retired: retired.filter(({ until }) => Date.now() < Date.parse(until)) };
}

function read<T>(path: string, parse: (text: string) => T): T {
  try {
    return parse(new TextDecoder().decode(readFileSync(path)));
  } catch (cause) {
    const why = cause instanceof z.ZodError ? explainIssues(cause) : (cause as Error).message;
    throw new ConfigError(`Cannot use ${path}: ${why}`, { cause });
  }
}
