import { persist } from '@secondkey/async';
import { ConfigError, type Env, readConfig } from '@secondkey/config';
import { limits, topicWriters } from '@secondkey/protocol';
import type { Admin } from 'kafkajs';
import { z } from 'zod';
import { type AclPlan, aclsFor } from './acls.ts';
import { kafkaClient } from './client.ts';

const Config = z.object({ SECONDKEY_TOPIC_PARTITIONS: z.coerce.number().int().min(1).max(1024).default(3) });
const leaderWaitMs = 30_000;

/** Creates the topics and any ACLs that are missing, and waits until every partition has a leader. */
export async function setupTopics(env: Env, plan?: AclPlan): Promise<void> {
  const { kafka, prefixed } = kafkaClient(env);
  const numPartitions = readConfig(Config, env).SECONDKEY_TOPIC_PARTITIONS;
  const topics = Object.keys(topicWriters).map(prefixed);
  const acl = plan && aclsFor(plan, prefixed);
  const admin = kafka.admin();
  try {
    await admin.connect().catch((cause: Error) => {
      throw new ConfigError(`Cannot reach Kafka at ${env.SECONDKEY_KAFKA_BROKERS}: ${cause.message}`, {
        cause,
      });
    });
    const replicationFactor = Math.min((await admin.describeCluster()).brokers.length, 3);
    const configEntries = Object.entries({
      'max.message.bytes': String(limits.recordBytesMax),
      'min.insync.replicas': String(Math.min(replicationFactor, 2)),
      // The broker then unpacks whatever a publisher used. Snappy, LZ4 or ZSTD would stop kafkajs for good.
      'compression.type': 'uncompressed',
    }).map(([name, value]) => ({ name, value }));

    const existing = await admin.listTopics();
    const missing = topics.filter((topic) => !existing.includes(topic));
    if (missing.length > 0) {
      await admin.createTopics({
        // kafkajs's own wait fails now and then on a topic that the broker has only just heard of.
        waitForLeaders: false,
        topics: missing.map((topic) => ({ topic, numPartitions, replicationFactor, configEntries })),
      });
    }
    if (acl) {
      await admin.createAcls({ acl }).catch((cause: Error) => {
        throw new ConfigError(`Kafka did not take the ACLs: ${cause.message}`, { cause });
      });
    }
    await persist(
      () => requireLeaders(admin, topics),
      AbortSignal.timeout(leaderWaitMs),
      () => {},
    );
  } finally {
    await admin.disconnect();
  }
}

async function requireLeaders(admin: Admin, topics: string[]): Promise<void> {
  const metadata = await admin.fetchTopicMetadata({ topics });
  const leaderless = metadata.topics.find(({ partitions }) => partitions.some(({ leader }) => leader < 0));
  if (leaderless) throw new Error(`${leaderless.name} has a partition without a leader`);
}
