import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { kept, Port } from '../processes/kept.ts';
import { accepts, freePort, loopback } from '../processes/ports.ts';
import { type Command, run } from '../processes/run.ts';
import { type NativeServer, serverEnv } from './server.ts';

const version = '4.3.1';

// Kafka brings no logging binding of its own.
const pom = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>secondkey</groupId><artifactId>kafka</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>${version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId><artifactId>log4j-slf4j-impl</artifactId><version>2.25.4</version>
    </dependency>
  </dependencies>
</project>
`;

const Ports = z.object({ port: Port, controllerPort: Port });
type Ports = z.infer<typeof Ports>;
const Settings = Ports.extend({ clusterId: z.string() });

/** A broker, which is also a controller. Its id is its place among `voters`, from 1. */
interface Broker extends z.infer<typeof Settings> {
  id: number;
  voters: readonly Ports[];
}

const newPorts = async (): Promise<Ports> => ({ port: await freePort(), controllerPort: await freePort() });
const newClusterId = () => randomBytes(16).toString('base64url').replace(/^-/, 'A');

const properties = ({ id, port, controllerPort, voters }: Broker) => `\
process.roles=broker,controller
node.id=${id}
listeners=PLAINTEXT://${loopback}:${port},CONTROLLER://${loopback}:${controllerPort}
controller.listener.names=CONTROLLER
controller.quorum.voters=${voters.map((voter, index) => `${index + 1}@${loopback}:${voter.controllerPort}`).join()}
log.dirs=data
auto.create.topics.enable=false
offsets.topic.replication.factor=${voters.length}
min.insync.replicas=${Math.min(voters.length, 2)}
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=${voters.length}
transaction.state.log.min.isr=${Math.min(voters.length, 2)}
transaction.state.log.num.partitions=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=16777216
# After a crash, the broker waits out its own earlier session.
broker.session.timeout.ms=3000
broker.heartbeat.interval.ms=500
`;

export const kafka: NativeServer = {
  runsOn: 'java',
  download: {
    name: `kafka-${version}`,
    tool: 'mvn',
    async fetch(folder, signal) {
      await writeFile(join(folder, 'pom.xml'), pom);
      const goal = ['dependency:copy-dependencies', '-DoutputDirectory=libs', '-DincludeScope=runtime'];
      await run(
        'download Kafka from Maven Central',
        {
          argv: ['mvn', '--batch-mode', '--quiet', '--strict-checksums', ...goal],
          env: process.env,
          cwd: folder,
        },
        signal,
      );
    },
  },

  async prepare(dir, downloaded, signal) {
    const settings = await kept(join(dir, 'settings.json'), Settings, async () => ({
      ...(await newPorts()),
      clusterId: newClusterId(),
    }));
    return prepareBroker({ ...settings, id: 1, voters: [settings] }, dir, downloaded, signal);
  },
};

/** The three brokers of a new cluster, each for a new folder. None is ready until two are running. */
export async function kafkaCluster(): Promise<NativeServer[]> {
  const voters = await Promise.all([newPorts(), newPorts(), newPorts()]);
  const clusterId = newClusterId();
  return voters.map((ports, index) => ({
    ...kafka,
    prepare: (...where) => prepareBroker({ ...ports, clusterId, id: index + 1, voters }, ...where),
  }));
}

async function prepareBroker(
  broker: Broker,
  dir: string,
  downloaded: string,
  signal: AbortSignal,
): ReturnType<NativeServer['prepare']> {
  const { port, controllerPort, clusterId, voters } = broker;
  await writeFile(join(dir, 'server.properties'), properties(broker));
  const java = (...args: string[]): Command => ({
    argv: ['java', '-Xmx768m', '-XX:+UseSerialGC', '-cp', join(downloaded, 'libs', '*'), ...args],
    env: serverEnv(),
    cwd: dir,
  });
  const quickStart = '-XX:TieredStopAtLevel=1';

  if (!existsSync(join(dir, 'data', 'meta.properties'))) {
    const format = ['kafka.tools.StorageTool', 'format', '-t', clusterId, '-c', 'server.properties'];
    await run("format Kafka's storage", java(quickStart, ...format), signal);
  }
  // Several optimising compilers at once would take all of a small machine.
  const options = voters.length > 1 ? [quickStart] : [];
  return {
    env: { SECONDKEY_KAFKA_BROKERS: voters.map((voter) => `${loopback}:${voter.port}`).join() },
    program: {
      ...java(...options, '-Dlog4j2.level=WARN', 'kafka.Kafka', 'server.properties'),
      ports: [port, controllerPort],
      // The broker opens its port last.
      isReady: () => accepts(port),
    },
  };
}
