import type { Command } from 'commander';
import { loadServices } from '../services.ts';

export function register(program: Command): void {
  program
    .command('setup')
    .description('make the schemas, roles, topics and bucket that are missing; safe to repeat')
    .action(setup);
}

async function setup(): Promise<void> {
  const { env } = process;
  const { setupDatabase, setupTopics } = await import('@secondkey/runtime');
  const { setupBucket } = await import('@secondkey/audit');

  await setupDatabase(env, await loadServices());
  console.log('Database: ready.');

  if (env.SECONDKEY_KAFKA_BROKERS) await setupTopics(env);
  console.log(
    `Topics:   ${env.SECONDKEY_KAFKA_BROKERS ? 'ready' : 'none, as SECONDKEY_KAFKA_BROKERS is not set'}.`,
  );

  await setupBucket(env);
  const isBucket = env.SECONDKEY_ANCHORS?.startsWith('s3://');
  console.log(`Anchors:  ${isBucket ? 'ready, under object lock' : 'in a folder, which is not write-once'}.`);
}
