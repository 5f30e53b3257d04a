import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ConfigError } from '@secondkey/config';
import {
  answersOk,
  freePort,
  loopback,
  notifierSettings,
  type Program,
  requireFree,
  roleUrls,
  run,
  type Settings,
  type StackService,
  type Supervisor,
  serviceEnv,
  stackEnv,
  stackSettings,
  supervise,
  superviseServers,
  urlOf,
  type Variables,
} from '@secondkey/stack';
import examplePolicy from '../../../examples/refunds.yaml';
import { type Shop, startShop } from '../../../examples/shop/index.ts';
import { ensureDeployment } from './deployment.ts';
import { writeEnvFile } from './env-file.ts';

export interface StackOptions {
  dir: string;
  port: number;
  policy?: string;
}

interface Plan {
  /** The CLI's entry point. */
  cli: string;
  port: number;
  settings: Settings;
  /** The policy file, and the variables that the stack supplies for it. */
  policyEnv: Variables;
}

const report = console.error;

/** Runs the servers and the services until a signal comes. */
export async function runStack({ dir, port, policy }: StackOptions, cli: string): Promise<void> {
  if (policy !== undefined && !existsSync(policy))
    throw new ConfigError(`There is no policy file ${policy}.`);

  const stopping = new AbortController();
  const stopped = once(stopping.signal, 'abort');
  // SIGHUP too: a closed terminal does not reach the processes, which have their own groups.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort());

  const supervisor = await supervise(dir, report);
  let shop: Shop | undefined;
  try {
    await requireFree(port, 'the API (see --port)');
    const settings = await stackSettings(supervisor.dir);
    const policyFile = resolve(policy ?? join(dir, 'example-policy.yaml'));
    if (policy === undefined) await writeFile(policyFile, examplePolicy);
    const policyEnv: Variables = { SECONDKEY_POLICY: policyFile };

    // A caller that has loaded this stack's env file names our shop, not one of its own.
    const shopUrl = urlOf(settings.ports.shop);
    if (policy === undefined && (process.env.SHOP_URL || shopUrl) === shopUrl) {
      const { ports, shopToken } = settings;
      await requireFree(ports.shop, 'the example shop');
      shop = await startShop({ port: ports.shop, token: shopToken, stateFile: join(dir, 'shop.json') });
      Object.assign(policyEnv, { SHOP_URL: shopUrl, SHOP_TOKEN: shopToken });
    }

    const plan = { cli, port: port || (await freePort()), settings, policyEnv };
    await start(supervisor, plan, stopping.signal);
    console.log(
      [
        `Secondkey is ready at ${urlOf(plan.port)}`,
        `  Policy    ${policyFile}`,
        `  Settings  ${join(dir, 'env')} (give it to other commands with --dotenv)`,
        `  Logs      ${join(dir, 'logs')}`,
        ...(shop ? [`  Shop      ${shop.url}/ledger`] : []),
        '',
        'Ctrl-C stops it. The data is kept.',
      ].join('\n'),
    );
    await stopped;
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
  } finally {
    await supervisor.stop();
    await shop?.stop();
  }
}

async function start(supervisor: Supervisor, plan: Plan, signal: AbortSignal): Promise<void> {
  const { cli, settings, policyEnv } = plan;
  const notifierFile = process.env.SECONDKEY_NOTIFIER;
  const notifier = notifierFile ? await notifierSettings(supervisor.dir) : undefined;
  const ports = { ...settings.ports, approval: plan.port, notifier: notifier?.port ?? 0 };
  const servers = await superviseServers(supervisor, report, signal);
  const variables: Variables = {
    SECONDKEY_URL: urlOf(ports.approval),
    ...(await ensureDeployment(supervisor.dir)),
    SECONDKEY_ANCHORS: 's3://secondkey-anchors',
    SECONDKEY_TOPIC_PREFIX: 'secondkey',
    SECONDKEY_APPROVAL_URL: urlOf(ports.approval),
    SECONDKEY_POLICY_URL: urlOf(ports.policy),
    SECONDKEY_EXECUTOR_URL: urlOf(ports.executor),
    SECONDKEY_AUDIT_URL: urlOf(ports.audit),
    ...servers,
    ...roleUrls(settings, servers),
    ...policyEnv,
  };
  if (notifierFile && notifier) {
    Object.assign(variables, roleUrls({ passwords: { notifier: notifier.password } }, servers), {
      SECONDKEY_NOTIFIER: resolve(notifierFile),
      SECONDKEY_NOTIFIER_URL: urlOf(notifier.port),
    });
  }
  writeEnvFile(join(supervisor.dir, 'env'), variables);

  report('Setting up the database, topics and bucket');
  const env = stackEnv(process.env, variables);
  await run('set up the servers', { argv: [process.execPath, cli, 'setup'], env }, signal);

  const service = (name: StackService): Program => ({
    name,
    argv: [process.execPath, cli, 'serve', name],
    env: {
      ...serviceEnv(name, process.env, variables),
      SECONDKEY_HOST: loopback,
      SECONDKEY_PORT: `${ports[name]}`,
    },
    ports: [ports[name]],
    isReady: () => answersOk(ports[name], '/readyz'),
  });
  report('Starting the services');
  await supervisor.start([service('policy'), service('executor'), service('audit')], signal);
  if (notifier) await supervisor.start([service('notifier')], signal);
  // Last, so that the API's /readyz speaks for the whole stack.
  await supervisor.start([service('approval')], signal);
}
