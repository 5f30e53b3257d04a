import { GenericContainer, Wait } from 'testcontainers';
import type { Servers } from '../../packages/stack/src/native/servers.ts';
import { newSecret } from '../../packages/stack/src/processes/kept.ts';
import { freePort, loopback } from '../../packages/stack/src/processes/ports.ts';
import { finishAll } from '../../packages/stack/src/processes/run.ts';

export const images = {
  kafka: 'apache/kafka:4.3.1',
  postgres: 'postgres:18.6',
  // MinIO's own images can no longer be pulled, and this is a maintained fork.
  minio: process.env.SECONDKEY_MINIO_IMAGE || 'pgsty/silo:RELEASE.2026-11-12T00-00-00Z',
};

const startTimeoutMs = 180_000;

/** Publishes one port on loopback alone, where testcontainers would use every interface. */
class LocalContainer extends GenericContainer {
  constructor(image: string, container: number, host: number) {
    super(image);
    this.withExposedPorts({ container, host }).withStartupTimeout(startTimeoutMs);
    this.hostConfig.PortBindings = { [`${container}/tcp`]: [{ HostIp: loopback, HostPort: `${host}` }] };
  }
}

/** The three servers on a local Docker engine. If one fails, the others are stopped. */
export async function startContainers(): Promise<Servers> {
  // Kafka tells clients its address, so the port must be known before it starts.
  const ports = { kafka: await freePort(), postgres: await freePort(), minio: await freePort() };
  const password = newSecret();

  const starting = [
    new LocalContainer(images.kafka, 9092, ports.kafka)
      .withEnvironment({
        KAFKA_NODE_ID: '1',
        KAFKA_PROCESS_ROLES: 'broker,controller',
        KAFKA_LISTENERS: 'PLAINTEXT://:9092,CONTROLLER://localhost:9093',
        KAFKA_ADVERTISED_LISTENERS: `PLAINTEXT://${loopback}:${ports.kafka}`,
        KAFKA_CONTROLLER_LISTENER_NAMES: 'CONTROLLER',
        KAFKA_CONTROLLER_QUORUM_VOTERS: '1@localhost:9093',
        KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false',
        KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: '1',
        KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: '1',
        KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: '1',
        KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: '1',
        KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: '1',
        KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: '0',
      })
      .withWaitStrategy(Wait.forLogMessage('Kafka Server started'))
      .start(),
    new LocalContainer(images.postgres, 5432, ports.postgres)
      .withEnvironment({ POSTGRES_PASSWORD: password })
      .withCommand(['postgres', '--max_connections=300'])
      // The image starts the server once to set it up, and then for good.
      .withWaitStrategy(Wait.forLogMessage('database system is ready to accept connections', 2))
      .start(),
    new LocalContainer(images.minio, 9000, ports.minio)
      .withEnvironment({ MINIO_ROOT_USER: 'secondkey', MINIO_ROOT_PASSWORD: password })
      .withCommand(['server', '/data'])
      .withWaitStrategy(Wait.forHttp('/minio/health/cluster', 9000))
      .start(),
  ];
  const stop = async () => {
    await finishAll(
      starting.map((each) =>
        each.then(
          (container) => container.stop(),
          () => undefined,
        ),
      ),
    );
  };
  await finishAll(starting).catch(async (error) => {
    await stop();
    throw error;
  });

  return {
    env: {
      SECONDKEY_DATABASE_URL: `postgres://postgres:${password}@${loopback}:${ports.postgres}/postgres`,
      SECONDKEY_KAFKA_BROKERS: `${loopback}:${ports.kafka}`,
      SECONDKEY_S3_ENDPOINT: `http://${loopback}:${ports.minio}`,
      AWS_ACCESS_KEY_ID: 'secondkey',
      AWS_SECRET_ACCESS_KEY: password,
      AWS_REGION: 'us-east-1',
    },
    stop,
  };
}
