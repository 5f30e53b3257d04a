import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { readConfig } from '@secondkey/config';
import type { ProvidedContext } from 'vitest';
import type { TestProject } from 'vitest/node';
import { z } from 'zod';
import { type Servers, startServers } from '../../packages/stack/src/native/servers.ts';
import { dockerAnswers } from './available.ts';

const Addresses = z.object({
  SECONDKEY_DATABASE_URL: z.string(),
  SECONDKEY_KAFKA_BROKERS: z.string(),
  SECONDKEY_S3_ENDPOINT: z.string(),
  AWS_ACCESS_KEY_ID: z.string(),
  AWS_SECRET_ACCESS_KEY: z.string(),
  AWS_REGION: z.string(),
});

declare module 'vitest' {
  interface ProvidedContext {
    servers: z.infer<typeof Addresses>;
  }
}

/** vitest loads this file afresh for each project, so what they share is kept globally. */
const runs: WeakMap<object, Servers> = Reflect.get(globalThis, 'secondkeyTestServers') ?? new WeakMap();
Reflect.set(globalThis, 'secondkeyTestServers', runs);

/** One Kafka, PostgreSQL and MinIO for the whole run, which tests find with `inject('servers')`. */
export async function setup(project: TestProject): Promise<() => Promise<void>> {
  // The optimising compiler would cost a test run more than it gives back.
  process.env.JAVA_TOOL_OPTIONS ??= '-XX:TieredStopAtLevel=1';
  const shared = runs.get(project.vitest);
  const servers = shared ?? (await obtainServers());
  runs.set(project.vitest, servers);
  project.provide('servers', readConfig<ProvidedContext['servers']>(Addresses, servers.env));
  return async () => (shared ? undefined : servers.stop());
}

export async function obtainServers(): Promise<Servers> {
  const file = process.env.SECONDKEY_TEST_SERVERS;
  if (file) {
    const env = parseEnv(new TextDecoder().decode(await readFile(file))) as Servers['env'];
    return { env, stop: async () => {} };
  }
  if (await dockerAnswers()) {
    try {
      return await (await import('./containers.ts')).startContainers();
    } catch (error) {
      console.error(`The containers did not start, so native servers are used: ${(error as Error).message}`);
    }
  }

  const dir = await mkdtemp(join(tmpdir(), 'secondkey-servers-'));
  const servers = await startServers({ dir });
  return { env: servers.env, stop: () => servers.stop().then(() => rm(dir, { recursive: true })) };
}
