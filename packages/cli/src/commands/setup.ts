import type { Command } from 'commander';
import access from '../kafka-acls.json';
import { CliError } from '../errors.ts';
import { loadServices } from '../services.ts';

interface SetupOptions {
  acls?: boolean;
  platform?: string[];
  frontend?: string[];
}

export function register(program: Command): void {
  program
    .command('setup')
    .description('make the schemas, roles, topics and bucket that are missing; safe to repeat')
    .option('--acls', "give each service's Kafka user, PREFIX.SERVICE, its topics and its group")
    .option('--platform <user...>', 'the same, and let these Kafka users propose and read decisions')
    .option('--frontend <user...>', 'the same, and let these Kafka users read decisions')
    .action(setup);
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
