import type { Kafka } from 'kafkajs';

export type Offsets = Awaited<ReturnType<typeof readOffsets>>[number];

/** Each partition's oldest offset, its next, and the one that a group has committed, which is negative if none. */
export async function readOffsets(kafka: Kafka, groupId: string, topics: string[], retries: number) {
  const admin = kafka.admin({ retry: { retries } });
  try {
    await admin.connect();
    const offsets = [];
    for (const { topic, partitions } of await admin.fetchOffsets({ groupId, topics })) {
      for (const { partition, low, high } of await admin.fetchTopicOffsets(topic)) {
        const committed = Number(partitions.find((each) => each.partition === partition)?.offset ?? -1);
        offsets.push({ topic, partition, low: Number(low), high: Number(high), committed });
      }
    }
    return offsets;
  } finally {
    await admin.disconnect();
  }
}

/**
 * How many records of each topic a group has not yet acknowledged. Both ends come from the broker, so the
 * answer is true of a consumer that is stuck or has never joined.
 */
export async function lagOf(kafka: Kafka, groupId: string, topics: string[]) {
  const lags = new Map<string, number>();
  for (const { topic, low, high, committed } of await readOffsets(kafka, groupId, topics, 0))
    lags.set(topic, (lags.get(topic) ?? 0) + Math.max(0, high - Math.max(committed, low)));
  return Array.from(lags, ([topic, records]) => ({ topic, records }));
}
