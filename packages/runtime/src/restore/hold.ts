import { setTimeout } from 'node:timers/promises';
import type { Env } from '@secondkey/config';
import type { Logger } from 'pino';
import { Gauge, Registry } from 'prom-client';
import type { Database, Queryable } from '../database/database.ts';
import { migrate, type Migration } from '../database/migrate.ts';
import { databaseUrl, openPostgres } from '../database/postgres.ts';
import { Problem } from '../http/problem.ts';
import { createServer } from '../http/server.ts';
import { isRestored, isTimelineHidden, settle } from './home.ts';

const lookEveryMs = 500;
const advice = 'The database was restored, so everything is halted until `secondkey recover` has run.';
const hiddenTimeline =
  'Postgres hides its timeline, so a restore may go unnoticed. After one, run `secondkey recover --force` before any service starts.';

/**
 * Opens a service's Postgres, and resolves once it is safe to use. A restored service could sign a second
 * version of a step that it has forgotten, so until it has caught up it does nothing but say so.
 */
export async function openWhenRecovered(
  { name, migrations }: { name: string; migrations: readonly Migration[] },
  env: Env,
  log: Logger,
  address: { host: string; port: number },
): Promise<Database> {
  let inUse = false;
  // A failover or a restore under a running service breaks its connections, and the new ones come here.
  const admit = async (connection: Queryable) => {
    if (inUse && (await isRestored(connection, name, env)))
      throw new Error(`${advice} Stop every service first.`);
  };
  const db = await openPostgres(databaseUrl(env, name), log, admit);
  try {
    await migrate(db, name, migrations);
    await settle(db, name);
    if (await isTimelineHidden(db, env)) log.warn({ service: name }, hiddenTimeline);
    if (await isRestored(db, name, env)) {
      log.error({ service: name }, advice);
      await refuseWhile(() => isRestored(db, name, env), log, address);
    }
  } catch (error) {
    await db.close();
    throw error;
  }
  inUse = true;
  return db;
}

async function refuseWhile(
  isHeld: () => Promise<boolean>,
  log: Logger,
  address: { host: string; port: number },
): Promise<void> {
  const metrics = new Registry();
  const help = 'Set while the process waits for secondkey recover';
  new Gauge({ name: 'secondkey_restored', help, registers: [metrics] }).set(1);
  const http = createServer(log, metrics, async () => false);
  http.addHook('onRequest', async ({ url }) => {
    if (url !== '/healthz' && url !== '/metrics') throw new Problem(503, 'restored', advice, 30);
  });
  await http.listen(address);
  try {
    while (await isHeld()) await setTimeout(lookEveryMs);
  } finally {
    const closed = http.close();
    http.server.closeAllConnections();
    await closed;
  }
}
