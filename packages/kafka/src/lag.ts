import type { Kafka } from 'kafkajs';

/**
 * How many records of each topic a group has not yet acknowledged. Both ends come from the broker, so the
 * answer is true of a consumer that is stuck or has never joined.
 */
export async function lagOf(
  kafka: Kafka,
  groupId: string,
  topics: string[],
): Promise<{ topic: string; records: number }[]> {
  const admin = kafka.admin({ retry: { retries: 0 } });
  try {
    await admin.connect();
    const lags = [];
    for (const { topic, partitions } of await admin.fetchOffsets({ groupId, topics })) {
      let records = 0;
      for (const { partition, low, high } of await admin.fetchTopicOffsets(topic)) {
        const committed = partitions.find((each) => each.partition === partition)?.offset ?? low;
        records += Math.max(0, Number(high) - Math.max(Number(committed), Number(low)));
      }
      lags.push({ topic, records });
    }
    return lags;
  } finally {
    await admin.disconnect();
  }
}
