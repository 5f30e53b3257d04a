// The gate of one developer, in their home folder.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { makeFolder } from '@secondkey/config/text-files';
import type { ClientEnv } from '../dev/embedded-gate.ts';
import { readEnvFile, writeEnvFile } from '../env-file.ts';

export const ownFile = (...names: string[]) => join(homedir(), '.secondkey', ...names);

export const ownFiles = {
  policy: () => ownFile('policy.yaml'),
  /** The hash of the shipped policy that `install` last wrote. */
  policyHash: () => ownFile('policy.sha256'),
  shippedPolicy: () => ownFile('policy.shipped.yaml'),
  gate: () => ownFile('gate', 'env'),
  /** The agent that `login` got, and a login that is under way. */
  agent: () => ownFile('agent.env'),
  login: () => ownFile('login.env'),
  reviewer: () => ownFile('reviewer.env'),
};

export const savedIn = (file: string) => (existsSync(file) ? readEnvFile(file) : {});

export interface OwnGate {
  url: string;
  adminToken: string;
  /** Set if this process runs it. */
  stop?: () => Promise<void>;
}

/** Starts it in this process, unless another has. It keeps the port that it first had. */
export async function openOwnGate(firstPort = 8710): Promise<OwnGate> {
  const { SECONDKEY_URL: url, SECONDKEY_TOKEN: adminToken } = savedIn(ownFiles.gate());
  if (url && adminToken && (await answers(url))) return { url, adminToken };

  const { lockFolder } = await import('@secondkey/runtime');
  const { startEmbeddedGate } = await import('../dev/embedded-gate.ts');
  const dir = ownFile('gate');
  makeFolder(dir, 0o700);
  const unlock = await lockFolder(dir);
  if (!url) console.error('Creating the database. Later starts are quicker.');
  const { prepared, ...host } = await startEmbeddedGate({
    dir,
    port: url ? Number(new URL(url).port) : firstPort,
    policyFile: ownFiles.policy(),
    variables: {},
    async prepare(client: ClientEnv) {
      writeEnvFile(ownFiles.gate(), client);
      return client;
    },
  });
  return {
    url: prepared.SECONDKEY_URL,
    adminToken: prepared.SECONDKEY_TOKEN,
    stop: () => host.stop().finally(unlock),
  };
}

const answers = (url: string) =>
  fetch(`${url}/readyz`, { signal: AbortSignal.timeout(5000) }).then(
    ({ ok }) => ok,
    () => false,
  );
