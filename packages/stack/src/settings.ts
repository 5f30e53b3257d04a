import { join } from 'node:path';
import { z } from 'zod';
import { kept, newSecret, Port } from './processes/kept.ts';
import { freePort, loopback } from './processes/ports.ts';
import type { Variables } from './environments.ts';

const Settings = z.object({
  ports: z.object({ policy: Port, executor: Port, audit: Port, shop: Port }),
  passwords: z.object({ approval: z.string(), executor: z.string(), audit: z.string() }),
  shopToken: z.string(),
});
export type Settings = z.infer<typeof Settings>;

export const urlOf = (port: number): string => `http://${loopback}:${port}`;

export function stackSettings(dir: string): Promise<Settings> {
  return kept(join(dir, 'settings.json'), Settings, async () => ({
    ports: {
      policy: await freePort(),
      executor: await freePort(),
      audit: await freePort(),
      shop: await freePort(),
    },
    passwords: { approval: newSecret(), executor: newSecret(), audit: newSecret() },
    shopToken: newSecret(),
  }));
}

/** Apart from the rest, so that a stack can be given a notifier later. */
export function notifierSettings(dir: string): Promise<{ port: number; password: string }> {
  return kept(join(dir, 'notifier.json'), z.object({ port: Port, password: z.string() }), async () => ({
    port: await freePort(),
    password: newSecret(),
  }));
}

/** Each service's own role, in the database that the administrator's URL names. */
export function roleUrls({ passwords }: { passwords: Variables }, servers: Variables): Variables {
  return Object.fromEntries(
    Object.entries(passwords).map(([service, password]) => {
      const url = new URL(z.string().parse(servers.SECONDKEY_DATABASE_URL));
      url.username = `secondkey_${service}`;
      url.password = password;
      return [`SECONDKEY_${service.toUpperCase()}_DATABASE_URL`, url.href];
    }),
  );
}
