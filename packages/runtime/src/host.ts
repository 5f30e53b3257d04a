import '@secondkey/protocol/sodium';
import { setFlagsFromString } from 'node:v8';
import { ConfigError, type Env, readConfig } from '@secondkey/config';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { z } from 'zod';
import { inProcessBus } from './bus/in-process.ts';
import { kafkaBus } from './bus/kafka.ts';
import { createContext, type Shared } from './context.ts';
import type { Database } from './database/database.ts';
import { migrate } from './database/migrate.ts';
import { markingOutages } from './database/outages.ts';
import { createScrubber } from './database/scrubber.ts';
import { tidy } from './database/tidy.ts';
import { Problem } from './http/problem.ts';
import { createServer } from './http/server.ts';
import { Lifecycle } from './lifecycle.ts';
import { createLog, faultLogger } from './log.ts';
import { readOnScrape } from './readings.ts';
import { openWhenRecovered } from './restore/hold.ts';
import type { Service } from './service.ts';

const Config = z.object({
  SECONDKEY_HOST: z.string().default('127.0.0.1'),
  SECONDKEY_PORT: z.coerce.number().int().min(0).max(65_535).default(8700),
  SECONDKEY_LOG_LEVEL: z.enum(['silent', 'fatal', 'error', 'warn', 'info', 'debug', 'trace']).default('info'),
});

/** How long calls and requests in progress get to finish at shutdown. */
const stopGraceMs = 20_000;

const scrubbing = "remove erased content from the database's files";

interface HostOptions {
  services: readonly Service[];
  env: Env;
  /** Keeps the data in PGlite in this folder, in place of Postgres. */
  embeddedDir?: string;
}

export interface Host {
  url: string;
  stop(): Promise<void>;
}

/** Runs services in this process, and resolves once they are ready. This is where the three ways differ. */
export async function startHost({ services, env, embeddedDir }: HostOptions): Promise<Host> {
  // On a large machine V8 would let the heap grow to four times what is in use before collecting it.
  setFlagsFromString('--heap-growing-percent=200');
  const config = readConfig(Config, env);
  const log = createLog(config.SECONDKEY_LOG_LEVEL);
  const lifecycle = new Lifecycle();
  const metrics = new Registry();
  collectDefaultMetrics({ register: metrics, eventLoopMonitoringPrecision: 200 });

  const distributed = Boolean(env.SECONDKEY_KAFKA_BROKERS);
  const bus = distributed ? kafkaBus(env, log, lifecycle.closed) : inProcessBus();
  readOnScrape(metrics, {
    name: 'secondkey_consumer_lag_records',
    help: 'Records on Kafka that a service has not yet handled',
    labelNames: ['service', 'topic'],
    read: async () => (await bus.lag()).map(({ records, ...labels }) => ({ labels, value: records })),
  });
  readOnScrape(metrics, {
    name: 'secondkey_kafka_publishing_stuck',
    help: '1 while a topic refuses a record, or has long taken none',
    labelNames: ['topic'],
    read: () => bus.publishing().map(({ topic, stuck }) => ({ labels: { topic }, value: stuck ? 1 : 0 })),
  });
  const databases = new Set<Database>();
  let started = false;
  let scrubber: ReturnType<typeof createScrubber> | undefined;

  const clocks: Shared['clocks'] = new Map();
  const isReady = async () => {
    if (!started || lifecycle.stopping.aborted || !bus.isReceiving()) return false;
    const stuck = bus.publishing().flatMap(({ stuck }) => stuck ?? []);
    if (stuck.length > 0) throw new Problem(503, 'not_ready', stuck.join(' '), 1);
    // The executor can run nothing then. The approval service still takes proposals and votes.
    const [skew] = clocks.get('executor')?.disagreements ?? [];
    if (skew) throw new Problem(503, 'not_ready', skew, 1);
    const pings = await Promise.allSettled([...databases].map((db) => db.query('SELECT 1')));
    return pings.every(({ status }) => status === 'fulfilled');
  };
  const warnings = () => [...clocks.values()].flatMap(({ disagreements }) => disagreements);
  const http = createServer(log, metrics, isReady, warnings);

  lifecycle.onStop(() => bus.stopReceiving());
  lifecycle.onStop(async () => {
    // A connection that turns idle after the server has closed would be kept alive for another minute.
    const reaper = setInterval(() => http.server.closeIdleConnections(), 50).unref();
    await http.close();
    clearInterval(reaper);
  });
  let stopped: Promise<void> | undefined;
  const stop = () =>
    (stopped ??= (async () => {
      await lifecycle.stop(stopGraceMs);
      http.server.closeAllConnections();
      if (started) await scrubber?.finish().catch(faultLogger(log, `could not ${scrubbing}`));
      await Promise.allSettled([bus.close(), ...[...databases].map((db) => db.close())]);
    })());

  try {
    const embedded =
      embeddedDir && (await (await import('./database/embedded.ts')).openEmbedded(embeddedDir));
    if (embedded) {
      databases.add(embedded);
      scrubber = createScrubber(embedded, services, log);
      lifecycle.every(log, 'tidy the database', 1000, () => tidy(embedded));
      lifecycle.every(log, scrubbing, 1000, async () => scrubber?.tick(lifecycle.stopping));
    }
    const shared: Shared = {
      env,
      log,
      metrics,
      http,
      bus,
      lifecycle,
      distributed,
      answerers: new Map(),
      clocks,
    };

    const address = { host: config.SECONDKEY_HOST, port: config.SECONDKEY_PORT };
    const owned = new Map<Service, Database>();
    for (const service of services) {
      const { name, migrations } = service;
      if (!migrations) continue;
      if (embedded) await migrate(embedded, name, migrations);
      const db = embedded || (await openWhenRecovered({ name, migrations }, env, log, address));
      databases.add(db);
      owned.set(service, markingOutages(db));
    }
    for (const service of services) await service.start(createContext(service, shared, owned.get(service)));

    const url = await http.listen(address).catch((cause) => {
      if ((cause as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw cause;
      throw new ConfigError(
        `Port ${config.SECONDKEY_PORT} is in use. Stop what is on it, or choose another port.`,
      );
    });
    await Promise.all([bus.start(), lifecycle.start()]);
    started = true;
    log.info({ url, services: services.map(({ name }) => name) }, 'ready');
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
