import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { install } from '../../packages/stack/src/native/install.ts';
import { kafka } from '../../packages/stack/src/native/kafka.ts';
import { serverEnv } from '../../packages/stack/src/native/server.ts';
import { accepts, freePort, loopback } from '../../packages/stack/src/processes/ports.ts';
import { type Command, run } from '../../packages/stack/src/processes/run.ts';
import { supervise } from '../../packages/stack/src/processes/supervisor.ts';

interface SecureKafka {
  brokers: string;
  /** PEM files: the authority, and a client's certificate and key. */
  files: { ca: string; cert: string; key: string };
  stop(): Promise<void>;
}

// The broker's own traffic has no user, and goes over listeners that clients are not told of.
const properties = (port: number, internalPort: number, controllerPort: number) => `\
process.roles=broker,controller
node.id=1
listeners=SASL_SSL://${loopback}:${port},PLAINTEXT://${loopback}:${internalPort},CONTROLLER://${loopback}:${controllerPort}
listener.security.protocol.map=SASL_SSL:SASL_SSL,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
controller.listener.names=CONTROLLER
controller.quorum.voters=1@${loopback}:${controllerPort}
log.dirs=data
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=16777216
ssl.keystore.type=PEM
ssl.keystore.location=broker.pem
ssl.truststore.type=PEM
ssl.truststore.location=ca.crt
listener.name.sasl_ssl.ssl.client.auth=required
sasl.enabled.mechanisms=SCRAM-SHA-512,OAUTHBEARER
listener.name.sasl_ssl.oauthbearer.sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
listener.name.sasl_ssl.oauthbearer.connections.max.reauth.ms=3600000
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
super.users=User:admin;User:ANONYMOUS
`;

const newKey = 'openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1';
const byCa = '-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE';
const makeCertificates = `set -e
${newKey} -subj /CN=ca -keyout ca.key -out ca.crt
${newKey} ${byCa} -subj /CN=client -keyout client.key -out client.crt
${newKey} ${byCa} -subj /CN=broker -keyout broker.key -out broker.crt -addext subjectAltName=IP:${loopback}
cat broker.key broker.crt > broker.pem`;

/**
 * A broker that asks for a client certificate, with SCRAM or an unsigned token, and allows `admin` alone until it
 * has ACLs.
 */
export async function startSecureKafka(dir: string, passwords: Record<string, string>): Promise<SecureKafka> {
  const { signal } = new AbortController();
  const libs = join(await install(kafka.download, console.error, signal), 'libs', '*');
  const command = (...argv: Command['argv']): Command => ({ argv, env: serverEnv(), cwd: dir });
  const java = (...args: string[]) =>
    command('java', '-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-cp', libs, ...args);
  const ports = [await freePort(), await freePort(), await freePort()] as const;

  await mkdir(dir, { recursive: true });
  await writeFile(join(dir, 'server.properties'), properties(...ports));
  await run('make certificates', command('sh', '-c', makeCertificates), signal);
  const users = Object.entries(passwords).flatMap(([name, password]) => [
    '--add-scram',
    `SCRAM-SHA-512=[name=${name},password=${password}]`,
  ]);
  const format = ['format', '-t', 'c2Vjb25ka2V5LXNlY3VyZQ', '-c', 'server.properties', ...users];
  await run("format Kafka's storage", java('kafka.tools.StorageTool', ...format), signal);

  const supervisor = await supervise(dir, console.error);
  const broker = java('-Dlog4j2.level=WARN', 'kafka.Kafka', 'server.properties');
  await supervisor
    .start([{ name: 'kafka', ...broker, ports, isReady: () => accepts(ports[0]) }], signal)
    .catch(async (error: unknown) => {
      await supervisor.stop();
      throw error;
    });
  return {
    brokers: `${loopback}:${ports[0]}`,
    files: { ca: join(dir, 'ca.crt'), cert: join(dir, 'client.crt'), key: join(dir, 'client.key') },
    stop: () => supervisor.stop(),
  };
}
