import { persist } from '@secondkey/async';
import { ConfigError, type Env, readConfig } from '@secondkey/config';
import { topicWriters } from '@secondkey/protocol';
import kafkajs, { type Admin } from 'kafkajs';
import { z } from 'zod';
import { type AclPlan, aclsFor } from './acls.ts';
import { kafkaClient } from './client.ts';
import { describeFaults, faultsIn } from './topic-settings.ts';

const Config = z.object({ SECONDKEY_TOPIC_PARTITIONS: z.coerce.number().int().min(1).max(1024).default(3) });
const leaderWaitMs = 30_000;

const failWith = (what: string) => (cause: Error) =>
  Promise.reject(new ConfigError(`${what}: ${cause.message}`, { cause }));

/**
 * Creates the topics and any ACLs that are missing, and waits until every partition has a leader. Throws if a
 * topic's settings cannot work, and gives warnings of those that are risky.
 */
export async function setupTopics(env: Env, plan?: AclPlan): Promise<string[]> {
  const { kafka, prefixed, recordBytesMax } = kafkaClient(env);
  const numPartitions = readConfig(Config, env).SECONDKEY_TOPIC_PARTITIONS;
  const topics = Object.keys(topicWriters).map(prefixed);
  const acl = plan && aclsFor(plan, prefixed);
  const admin = kafka.admin();
  try {
    await admin.connect().catch(failWith(`Cannot reach Kafka at ${env.SECONDKEY_KAFKA_BROKERS}`));
    const replicationFactor = Math.min((await admin.describeCluster()).brokers.length, 3);
    // A hosted Kafka lets its users set few others.
    const configEntries = Object.entries({
      'max.message.bytes': String(recordBytesMax),
      'cleanup.policy': 'delete',
      'min.insync.replicas': String(Math.min(replicationFactor, 2)),
    }).map(([name, value]) => ({ name, value }));

    const existing = await admin.listTopics();
    const missing = topics.filter((topic) => !existing.includes(topic));
    if (missing.length > 0) {
      await admin
        .createTopics({
          // kafkajs's own wait fails now and then on a topic that the broker has only just heard of.
          waitForLeaders: false,
          topics: missing.map((topic) => ({ topic, numPartitions, replicationFactor, configEntries })),
        })
        .catch((cause: Error & { errors?: Error[] }) => {
          const why = (cause.errors?.[0] ?? cause).message;
          const advice = `If it allows less than ${recordBytesMax} bytes a record, set SECONDKEY_KAFKA_RECORD_BYTES_MAX.`;
          throw new ConfigError(`Kafka did not create the topics: ${why}. ${advice}`, { cause });
        });
    }
    if (acl) await admin.createAcls({ acl }).catch(failWith('Kafka did not take the ACLs'));
    await persist(
      () => requireLeaders(admin, topics),
      AbortSignal.timeout(leaderWaitMs),
      () => {},
    );
    return await checkTopics(admin, topics, recordBytesMax);
  } finally {
    await admin.disconnect();
  }
}

async function checkTopics(admin: Admin, topics: string[], recordBytesMax: number): Promise<string[]> {
  const resources = topics.map((name) => ({ type: kafkajs.ConfigResourceTypes.TOPIC, name }));
  const described = await admin
    .describeConfigs({ resources, includeSynonyms: false })
    .catch((error: Error) => error);
  if (described instanceof Error) {
    return [`The topics' settings were not checked, which needs DescribeConfigs: ${described.message}`];
  }
  const metadata = await admin.fetchTopicMetadata({ topics });
  const checked = metadata.topics.map(({ name, partitions }) => {
    const entries =
      described.resources.find(({ resourceName }) => resourceName === name)?.configEntries ?? [];
    const settings = Object.fromEntries(
      entries.map(({ configName, configValue }) => [configName, configValue ?? undefined]),
    );
    const faults = faultsIn(settings, partitions[0]?.replicas.length ?? 1, recordBytesMax);
    return { isFatal: faults.some(({ isFatal }) => isFatal), lines: describeFaults(name, settings, faults) };
  });
  const lines = checked.flatMap(({ lines }) => lines);
  if (!checked.some(({ isFatal }) => isFatal)) return lines;
  throw new ConfigError(['The topics are not ready. Mend them, and run setup again.', ...lines].join('\n'));
}

async function requireLeaders(admin: Admin, topics: string[]): Promise<void> {
  const metadata = await admin.fetchTopicMetadata({ topics });
  const leaderless = metadata.topics.find(({ partitions }) => partitions.some(({ leader }) => leader < 0));
  if (leaderless) throw new Error(`${leaderless.name} has a partition without a leader`);
}
