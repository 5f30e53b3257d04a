import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ConfigError } from '@secondkey/config';
import { finishAll } from '../processes/run.ts';
import { type Report, type Supervisor, supervise } from '../processes/supervisor.ts';
import { install, isInstalled, missingTools } from './install.ts';
import { kafka } from './kafka.ts';
import { minio } from './minio.ts';
import { postgres } from './postgres.ts';

const native = Object.entries({ kafka, postgres, minio });

/** What this machine lacks to run the servers, a line each. */
export function missingPrerequisites(): string[] {
  return missingTools(
    native.flatMap(([, { runsOn, download }]) =>
      [runsOn ?? [], isInstalled(download) ? [] : download.tool].flat(),
    ),
  );
}

/** Starts servers under a supervisor, and returns the variables with which clients reach them. */
export async function superviseServers(
  supervisor: Supervisor,
  report: Report,
  signal: AbortSignal,
): Promise<Record<string, string>> {
  const missing = missingPrerequisites();
  if (missing.length > 0) throw new ConfigError(['Cannot run the servers.', ...missing].join('\n'));

  const prepared = await finishAll(
    native.map(async ([name, server]) => {
      const downloaded = await install(server.download, report, signal);
      const dir = join(supervisor.dir, name);
      await mkdir(dir, { recursive: true, mode: 0o700 });
      const { program, env } = await server.prepare(dir, downloaded, signal);
      return { program: { name, ...program }, env };
    }),
  );
  report(`Starting ${native.map(([name]) => name).join(', ')}`);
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
export async function startServers({ dir }: { dir: string }): Promise<Servers> {
  const supervisor = await supervise(dir, console.error);
  try {
    const env = await superviseServers(supervisor, console.error, new AbortController().signal);
    return { env, stop: () => supervisor.stop() };
  } catch (error) {
    await supervisor.stop();
    throw error;
  }
}
