import { kafkaClient } from '@secondkey/kafka';
import { unique } from '../support/names.ts';
import { until } from '../support/until.ts';
import type { Rig } from './rig.ts';

/** Takes each partition's brokers, the leader first. One of them may be missing. Gives the topic's name. */
export async function createTopic(rig: Rig, ...partitions: number[][]): Promise<string> {
  await rig.ready('kafka-1', 'kafka-2', 'kafka-3');
  const topic = unique('topic');
  const replicaAssignment = partitions.map((replicas, partition) => ({ partition, replicas }));
  const configEntries = [{ name: 'min.insync.replicas', value: `${partitions[0].length - 1}` }];
  const admin = kafkaClient(rig.env).kafka.admin();
  await admin.connect();
  await until('the cluster is whole', async () => (await admin.describeCluster()).brokers.length === 3);
  await admin.createTopics({ waitForLeaders: false, topics: [{ topic, replicaAssignment, configEntries }] });
  await admin.disconnect();
  return topic;
}
