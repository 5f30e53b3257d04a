import { existsSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { z } from 'zod';
import { kept, newSecret, Port } from '../processes/kept.ts';
import { freePort, loopback } from '../processes/ports.ts';
import { type Command, run } from '../processes/run.ts';
import { condaPackage } from './install.ts';
import { type NativeServer, serverEnv } from './server.ts';

const Settings = z.object({ port: Port, password: z.string() });

// PostgreSQL refuses to run as root. In a user namespace it has another id and can still read root's files.
const isRoot = process.getuid?.() === 0;
const asNobody = ['unshare', '--user', '--map-user=65534', '--map-group=65534'] as const;

export const postgres: NativeServer = {
  download: condaPackage('postgresql', '18'),

  async prepare(dir, downloaded, signal) {
    const { port, password } = await kept(join(dir, 'settings.json'), Settings, async () => ({
      port: await freePort(),
      password: newSecret(),
    }));
    const command = (name: string, ...args: string[]): Command => {
      const argv = [join(downloaded, 'env', 'bin', name), ...args] as const;
      return { argv: isRoot ? [...asNobody, ...argv] : argv, env: serverEnv(), cwd: dir };
    };

    if (!existsSync(join(dir, 'data'))) {
      await rm(join(dir, 'data.new'), { recursive: true, force: true });
      await writeFile(join(dir, 'password'), password, { mode: 0o600 });
      const options = ['--username=postgres', '--pwfile=password', '--auth=scram-sha-256', '--encoding=UTF8'];
      await run(
        `create PostgreSQL's files${isRoot ? ' (root needs user namespaces for this; an ordinary user does not)' : ''}`,
        command('initdb', '--pgdata=data.new', '--no-locale', ...options),
        signal,
      ).finally(() => rm(join(dir, 'password')));
      await rename(join(dir, 'data.new'), join(dir, 'data'));
    }

    const url = `postgres://postgres:${password}@${loopback}:${port}/postgres`;
    const settings = [
      `--listen_addresses=${loopback}`,
      '--unix_socket_directories=',
      '--max_connections=300',
    ];
    return {
      env: { SECONDKEY_DATABASE_URL: url },
      program: {
        ...command('postgres', '-D', 'data', `--port=${port}`, ...settings),
        ports: [port],
        // On SIGTERM it would wait for every client to leave.
        stopWith: 'SIGINT',
        async isReady() {
          const client = new pg.Client({ connectionString: url, ssl: false, connectionTimeoutMillis: 2000 });
          await client.connect();
          await client.end();
          return true;
        },
      },
    };
  },
};
