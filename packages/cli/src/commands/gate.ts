import { fileURLToPath } from 'node:url';
import { Argument, type Command } from 'commander';
import type { DevOptions } from '../dev/run.ts';
import { devDir } from '../env-file.ts';
import { CliError } from '../errors.ts';
import access from '../kafka-acls.json';
import { reporting, wholeNumber } from '../options.ts';
import { loadServices, type Runnable, serviceNames } from '../services.ts';
import type { StackOptions } from '../stack.ts';

interface SetupOptions {
  acls?: boolean;
  platform?: string[];
  frontend?: string[];
}

export function register(program: Command): void {
  program
    .command('init')
    .description('write a starter policy, keys and an env file; never overwrites')
    .argument('[dir]', 'the project folder', '.')
    .action(async (dir: string) => (await import('../init/run.ts')).runInit(dir));

  program
    .command('dev')
    .description('run the whole gate in one process on an embedded database, on loopback')
    .option('--dir <dir>', 'where the data, keys and env file are kept', devDir)
    .option('--port <port>', 'the port to listen on; 0 picks a free one', wholeNumber(0, 65_535), 8700)
    .option('--policy <file>', 'the policy (default: ./secondkey.yaml, else the example)')
    .option('--example', 'start the example shop and, without --policy, leave a refund waiting')
    .action(async (options: DevOptions) => (await import('../dev/run.ts')).runDev(options));

  program
    .command('demo')
    .description('play a support agent and its reviewer on a throw-away gate, and print what happened')
    .action(async () => (await import('../demo/run.ts')).runDemo());

  program
    .command('setup')
    .description('make the schemas, roles, topics and bucket that are missing; safe to repeat')
    .option('--acls', "give each service's Kafka user, PREFIX.SERVICE, its topics and its group")
    .option('--platform <user...>', 'the same, and let these Kafka users propose and read decisions')
    .option('--frontend <user...>', 'the same, and let these Kafka users read decisions')
    .action(setup);

  program
    .command('serve')
    .description('run every service in one process on Postgres, or one service over Kafka')
    .addArgument(new Argument('[service]', 'run only this one').choices(serviceNames))
    .option('--allow-folder-anchors', 'accept a folder as SECONDKEY_ANCHORS, though it is not write-once')
    .action(serve);

  reporting(
    program,
    'recover [export]',
    'bring a restored database up to date from an audit export and Kafka, and halt every tenant',
  )
    .option('--accept-loss', 'go on although nothing shows what happened after the backup')
    .option('--force', 'recover a database that does not look restored, such as a disk snapshot')
    .action(async (file, options) => (await import('../recover.ts')).recover(file, options));

  program
    .command('stack')
    .description(
      'run Kafka, Postgres, MinIO and each service as its own process, on loopback, without Docker',
    )
    .option('--dir <dir>', 'where the data, keys, logs and env file are kept', '.secondkey/stack')
    .option('--port <port>', 'the port to listen on; 0 picks a free one', wholeNumber(0, 65_535), 8700)
    .option('--policy <file>', 'the policy (default: the example, with its shop)')
    .action(async (options: StackOptions) => {
      const { runStack } = await import('../stack.ts');
      // This file is bundled into the CLI's entry point, which the stack runs again for each service.
      await runStack(options, fileURLToPath(import.meta.url));
    });
}

async function setup({ acls, platform, frontend }: SetupOptions): Promise<void> {
  const { env } = process;
  const plan =
    (acls ?? platform ?? frontend)
      ? { access, platforms: platform ?? [], frontends: frontend ?? [] }
      : undefined;
  if (plan && !env.SECONDKEY_KAFKA_BROKERS) throw new CliError('ACLs need SECONDKEY_KAFKA_BROKERS.');
  const { setupDatabase } = await import('@secondkey/runtime');
  const { setupTopics } = await import('@secondkey/kafka');
  const { setupBucket } = await import('@secondkey/audit');

  await setupDatabase(env, await loadServices());
  console.log('Database: ready.');

  const warnings = env.SECONDKEY_KAFKA_BROKERS ? await setupTopics(env, plan) : [];
  console.log(
    `Topics:   ${env.SECONDKEY_KAFKA_BROKERS ? 'ready' : 'none, as SECONDKEY_KAFKA_BROKERS is not set'}.`,
  );
  for (const warning of warnings) console.warn(warning);
  if (plan) console.log('ACLs:     ready.');

  await setupBucket(env);
  const isBucket = env.SECONDKEY_ANCHORS?.startsWith('s3://');
  console.log(`Anchors:  ${isBucket ? 'ready, under object lock' : 'in a folder, which is not write-once'}.`);
}

async function serve(name: Runnable | undefined, { allowFolderAnchors = false }): Promise<void> {
  if (name && !process.env.SECONDKEY_KAFKA_BROKERS) {
    throw new CliError(
      'A service on its own needs Kafka. Set SECONDKEY_KAFKA_BROKERS, or leave out the name to run them all.',
    );
  }
  const { objectionsTo } = await import('../serve/objections.ts');
  const objections = objectionsTo(process.env, name ? [name] : serviceNames, allowFolderAnchors);
  if (objections.length > 0)
    throw new CliError(['These settings are for development only.', ...objections].join('\n'));

  const { startHost, stopSignal } = await import('@secondkey/runtime');
  const host = await startHost({
    services: await loadServices(name && [name]),
    env: name ? process.env : { ...process.env, SECONDKEY_KAFKA_BROKERS: undefined },
  });
  // Until now a signal simply ends the process, so a start that waits for a server can be interrupted.
  await stopSignal();
  await host.stop();
}
