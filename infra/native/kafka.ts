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

const Settings = z.object({ port: Port, controllerPort: Port, clusterId: z.string() });

const properties = ({ port, controllerPort }: z.infer<typeof Settings>) => `\
process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://${loopback}:${port},CONTROLLER://${loopback}:${controllerPort}
controller.listener.names=CONTROLLER
controller.quorum.voters=1@${loopback}:${controllerPort}
log.dirs=data
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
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
      port: await freePort(),
      controllerPort: await freePort(),
      clusterId: randomBytes(16).toString('base64url').replace(/^-/, 'A'),
    }));
    const { port, controllerPort, clusterId } = settings;
    await writeFile(join(dir, 'server.properties'), properties(settings));
    const java = (...args: string[]): Command => ({
      argv: ['java', '-Xmx768m', '-XX:+UseSerialGC', '-cp', join(downloaded, 'libs', '*'), ...args],
      env: serverEnv(),
      cwd: dir,
    });

    if (!existsSync(join(dir, 'data', 'meta.properties'))) {
      const format = ['kafka.tools.StorageTool', 'format', '-t', clusterId, '-c', 'server.properties'];
      await run("format Kafka's storage", java('-XX:TieredStopAtLevel=1', ...format), signal);
    }
    return {
      env: { SECONDKEY_KAFKA_BROKERS: `${loopback}:${port}` },
      program: {
        ...java('-Dlog4j2.level=WARN', 'kafka.Kafka', 'server.properties'),
        ports: [port, controllerPort],
        // The broker opens its port last.
        isReady: () => accepts(port),
      },
    };
  },
};
