import { connect, type Socket } from 'node:net';
import { kafkaClient } from '@secondkey/kafka';
import kafkajs, { type KafkaConfig } from 'kafkajs';
import { unique } from '../support/names.ts';
import { until } from '../support/until.ts';
import type { Rig } from './rig.ts';

/** Takes each partition's brokers, the leader first. One of them may be missing. Gives the topic's name. */
export async function createTopic(rig: Rig, ...partitions: number[][]): Promise<string> {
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

/** A client that shows each request, with its socket, before it is sent. */
export function tappedClient(
  rig: Rig,
  onRequest: (request: Buffer, socket: Socket) => void,
  config: Partial<KafkaConfig> = {},
) {
  return new kafkajs.Kafka({
    brokers: rig.env.SECONDKEY_KAFKA_BROKERS.split(','),
    logLevel: kafkajs.logLevel.NOTHING,
    socketFactory({ host, port, onConnect }) {
      const socket = connect({ host, port }, onConnect);
      const write = socket.write.bind(socket);
      socket.write = (request, ...rest) => {
        onRequest(request, socket);
        return write(request, ...rest);
      };
      return socket;
    },
    ...config,
  });
}
