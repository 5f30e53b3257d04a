import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ConfigError } from '@secondkey/config';
import { finishAll } from '../processes/run.ts';
import { type Report, type Supervisor, supervise } from '../processes/supervisor.ts';
import { install, isInstalled, missingTools } from './install.ts';
import { kafka } from './kafka.ts';
import { minio } from './minio.ts';
import { postgres } from './postgres.ts';

const native = { kafka, postgres, minio };
type ServerName = keyof typeof native;
const allServers: readonly ServerName[] = ['kafka', 'postgres', 'minio'];

/** What this machine lacks to run the servers, a line each. */
export function missingPrerequisites(names = allServers): string[] {
  return missingTools(
    names.flatMap((name) => {
      const { runsOn, download } = native[name];
      return [...(runsOn ? [runsOn] : []), ...(isInstalled(download) ? [] : [download.tool])];
    }),
  );
}

/** Starts servers under a supervisor, and returns the variables with which clients reach them. */
export async function superviseServers(
  supervisor: Supervisor,
  report: Report,
  signal: AbortSignal,
  names = allServers,
): Promise<Record<string, string>> {
  const missing = missingPrerequisites(names);
  if (missing.length > 0) throw new ConfigError(['Cannot run the servers.', ...missing].join('\n'));

  const prepared = await finishAll(
    names.map(async (name) => {
      const downloaded = await install(native[name].download, report, signal);
      const dir = join(supervisor.dir, name);
      await mkdir(dir, { recursive: true, mode: 0o700 });
      const { program, env } = await native[name].prepare(dir, downloaded, signal);
      return { program: { name, ...program }, env };
    }),
  );
  report(`Starting ${names.join(', ')}`);
  await supervisor.start(
    prepared.map(({ program }) => program),
    signal,
  );
  return Object.fromEntries(prepared.flatMap(({ env }) => Object.entries(env)));
}

export interface Servers {
  env: Record<string, string>;
  stop(): Promise<void>;
}

/** Runs Kafka, PostgreSQL and MinIO on loopback. Their data, ports and credentials stay in `dir`. */
export async function startServers(options: {
  dir: string;
  servers?: readonly ServerName[];
}): Promise<Servers> {
  const supervisor = await supervise(options.dir, console.error);
  try {
    const env = await superviseServers(
      supervisor,
      console.error,
      new AbortController().signal,
      options.servers,
    );
    return { env, stop: () => supervisor.stop() };
  } catch (error) {
    await supervisor.stop();
    throw error;
  }
}
