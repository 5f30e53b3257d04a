import { join, resolve } from 'node:path';
import type { Env } from '@secondkey/config';
import { type Host, type Service, startHost } from '@secondkey/runtime';
import { ensureDeployment } from '../deployment.ts';
import { loadServices } from '../services.ts';

/** What a client of the gate needs. */
export type ClientEnv = Record<`SECONDKEY_${'URL' | 'TOKEN' | 'ANCHORS' | 'AUDIT_KEY'}`, string>;

interface EmbeddedOptions<Prepared> {
  dir: string;
  port: number;
  policyFile: string;
  /** Variables for the policy's `${NAME}`s, on top of the process's own. */
  variables: Env;
  /** Runs once the API answers, and holds /readyz back until it is done. */
  prepare: (client: ClientEnv) => Promise<Prepared>;
}

/** All the services on PGlite in `dir`, on loopback, whatever servers the caller's environment names. */
export async function startEmbeddedGate<Prepared>({
  dir,
  port,
  policyFile,
  variables,
  prepare,
}: EmbeddedOptions<Prepared>): Promise<Host & { prepared: Prepared }> {
  const { SECONDKEY_TOKEN, SECONDKEY_AUDIT_KEY, ...identity } = await ensureDeployment(dir, {
    development: true,
  });
  const SECONDKEY_ANCHORS = resolve(dir, 'anchors-not-write-once');
  const env = {
    ...process.env,
    ...variables,
    ...identity,
    SECONDKEY_ANCHORS,
    SECONDKEY_POLICY: resolve(policyFile),
    SECONDKEY_HOST: '127.0.0.1',
    SECONDKEY_PORT: String(port),
    SECONDKEY_KAFKA_BROKERS: undefined,
    SECONDKEY_LOG_LEVEL: process.env.SECONDKEY_LOG_LEVEL || 'warn',
  };

  let preparing: Promise<Prepared> | undefined;
  const withPreparation = (service: Service): Service => ({
    ...service,
    async start(context) {
      await service.start(context);
      context.warmUp('prepare the gate', async () => {
        const SECONDKEY_URL = context.http.listeningOrigin;
        preparing = prepare({ SECONDKEY_URL, SECONDKEY_TOKEN, SECONDKEY_ANCHORS, SECONDKEY_AUDIT_KEY });
        // A warm-up that throws is tried again for ever. This one's failure ends the start, below.
        await Promise.allSettled([preparing]);
      });
    },
  });

  const services = (await loadServices()).map((service) =>
    service.name === 'approval' ? withPreparation(service) : service,
  );
  const host = await startHost({ services, env, embeddedDir: join(dir, 'database') });
  try {
    if (!preparing) throw new Error('the host became ready without its warm-ups');
    return { ...host, prepared: await preparing };
  } catch (error) {
    await host.stop();
    throw error;
  }
}
