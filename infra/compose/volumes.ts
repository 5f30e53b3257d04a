import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureDeployment, keep } from '../../packages/cli/src/deployment.ts';
import { writeEnvFile } from '../../packages/cli/src/env-file.ts';
import { newSecret } from '../../packages/stack/src/processes/kept.ts';
import { serviceEnv, type Variables } from '../../packages/stack/src/environments.ts';

/** Where each container sees its own volume. */
const mount = '/run/secondkey';

/** Gives each container a folder under `root` with its own key and credentials, and nobody else's. */
export async function fillVolumes(root: string, policyFile: string): Promise<void> {
  const folder = async (name: string) => {
    await mkdir(join(root, name), { recursive: true });
    return join(root, name);
  };
  const home = await folder('deployment');
  const deployment = await ensureDeployment(home);
  const secret = (name: string) => keep(join(home, `${name}-secret`), newSecret);
  const database = (role: string) => `postgres://${role}:${secret(role)}@postgres:5432/postgres`;

  const bucket = {
    SECONDKEY_ANCHORS: 's3://secondkey-anchors',
    AWS_ACCESS_KEY_ID: 'secondkey',
    AWS_SECRET_ACCESS_KEY: secret('minio'),
    AWS_REGION: 'us-east-1',
  };
  const variables: Variables = {
    ...deployment,
    ...bucket,
    SECONDKEY_KEYS: mount,
    SECONDKEY_POLICY: policyFile,
    SECONDKEY_KAFKA_BROKERS: 'kafka:9092',
    SECONDKEY_S3_ENDPOINT: 'http://minio:9000',
    SECONDKEY_DATABASE_URL: database('postgres'),
    SECONDKEY_APPROVAL_DATABASE_URL: database('secondkey_approval'),
    SECONDKEY_EXECUTOR_DATABASE_URL: database('secondkey_executor'),
    SECONDKEY_AUDIT_DATABASE_URL: database('secondkey_audit'),
    SECONDKEY_NOTIFIER_DATABASE_URL: database('secondkey_notifier'),
    SECONDKEY_APPROVAL_URL: 'http://approval:8700',
    SECONDKEY_POLICY_URL: 'http://policy:8700',
    SECONDKEY_EXECUTOR_URL: 'http://executor:8700',
    SECONDKEY_AUDIT_URL: 'http://audit:8700',
    SHOP_URL: 'http://shop:8700',
    SHOP_TOKEN: secret('shop'),
  };

  for (const service of ['approval', 'policy', 'executor', 'audit', 'notifier'] as const) {
    const own = await folder(service);
    for (const file of [`${service}.key`, 'trusted.json']) {
      await copyFile(join(deployment.SECONDKEY_KEYS, file), join(own, file));
    }
    writeEnvFile(join(own, 'env'), serviceEnv(service, {}, variables));
  }
  for (const server of ['postgres', 'minio', 'shop']) {
    await writeFile(join(await folder(server), 'secret'), secret(server), { mode: 0o600 });
  }
  writeEnvFile(join(await folder('setup'), 'env'), variables);
  writeEnvFile(join(home, 'env'), {
    SECONDKEY_URL: 'http://127.0.0.1:8700',
    SECONDKEY_TOKEN: deployment.SECONDKEY_TOKEN,
    SECONDKEY_AUDIT_KEY: deployment.SECONDKEY_AUDIT_KEY,
    SECONDKEY_DEPLOYMENT: deployment.SECONDKEY_DEPLOYMENT,
    SECONDKEY_S3_ENDPOINT: 'http://127.0.0.1:8701',
    ...bucket,
  });
}
