import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Author,
  explainIssues,
  Name,
  type ServiceName,
  signingKey,
  type Trust,
  TrustedKeys,
} from '@secondkey/protocol';
import { z } from 'zod';
import { ConfigError, type Env, readConfig } from './config.ts';

const Config = z.object({ SECONDKEY_DEPLOYMENT: Name, SECONDKEY_KEYS: z.string() });

/** A service's own key, and the keys that it believes. */
export function loadIdentity(env: Env, service: ServiceName): { author: Author; trust: Trust } {
  const { SECONDKEY_DEPLOYMENT: deployment, SECONDKEY_KEYS: folder } = readConfig(Config, env);
  const key = read(join(folder, `${service}.key`), signingKey);
  const keys = read(join(folder, 'trusted.json'), (text) => TrustedKeys.parse(JSON.parse(text)));
  if (!keys[service]?.includes(key.publicKey)) {
    throw new ConfigError(`${service}.key is not in trusted.json, so nobody would believe this service.`);
  }
  return { author: { deployment, writer: service, key }, trust: { deployment, keys } };
}

function read<T>(path: string, parse: (text: string) => T): T {
  try {
    return parse(new TextDecoder().decode(readFileSync(path)));
  } catch (cause) {
    const why = cause instanceof z.ZodError ? explainIssues(cause) : (cause as Error).message;
    throw new ConfigError(`Cannot use ${path}: ${why}`, { cause });
  }
}
