import { join } from 'node:path';
import { z } from 'zod';
import { kept, newSecret, Port } from '../processes/kept.ts';
import { answersOk, freePort, loopback } from '../processes/ports.ts';
import { condaPackage } from './install.ts';
import { type NativeServer, serverEnv } from './server.ts';

const Settings = z.object({ port: Port, user: z.string(), password: z.string() });

export const minio: NativeServer = {
  download: condaPackage('minio-server', '2025'),

  async prepare(dir, downloaded) {
    const { port, user, password } = await kept(join(dir, 'settings.json'), Settings, async () => ({
      port: await freePort(),
      user: newSecret().slice(0, 20),
      password: newSecret(),
    }));
    const options = ['--quiet', '--certs-dir', 'certs', '--address', `${loopback}:${port}`];
    return {
      env: {
        SECONDKEY_S3_ENDPOINT: `http://${loopback}:${port}`,
        AWS_ACCESS_KEY_ID: user,
        AWS_SECRET_ACCESS_KEY: password,
        AWS_REGION: 'us-east-1',
      },
      program: {
        argv: [join(downloaded, 'env', 'bin', 'minio'), 'server', ...options, 'data'],
        env: {
          ...serverEnv(),
          MINIO_ROOT_USER: user,
          MINIO_ROOT_PASSWORD: password,
          MINIO_BROWSER: 'off',
          MINIO_UPDATE: 'off',
        },
        cwd: dir,
        ports: [port],
        isReady: () => answersOk(port, '/minio/health/cluster'),
      },
    };
  },
};
