import { connect, isIP } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { type Env, readConfig } from '@secondkey/config';
import { limits } from '@secondkey/protocol';
import kafkajs from 'kafkajs';
import { z } from 'zod';
import { inTurn } from './producer.ts';
import { kafkaSecurity } from './security.ts';

const Config = z.object({
  SECONDKEY_KAFKA_BROKERS: z.string().transform((list) => list.split(',').map((broker) => broker.trim())),
  SECONDKEY_TOPIC_PREFIX: z
    .string()
    .regex(/^[\w.-]{1,200}$/, 'use letters, digits and _.-')
    .default('secondkey'),
  SECONDKEY_KAFKA_RECORD_BYTES_MAX: z.coerce
    .number()
    .int()
    .min(
      limits.actionBytesMax,
      `must be ${limits.actionBytesMax} (8 MiB) or more, which the largest action needs`,
    )
    .max(limits.recordBytesMax)
    .default(limits.recordBytesMax),
});

export function kafkaClient(env: Env) {
  const config = readConfig(Config, env);
  const { secureContext, sasl } = kafkaSecurity(env);
  const kafka = new kafkajs.Kafka({
    clientId: 'secondkey',
    brokers: inTurn(config.SECONDKEY_KAFKA_BROKERS),
    sasl,
    // A token must have been renewed by then. With the old one, kafkajs would sign in again at every request,
    // which the broker refuses.
    reauthenticationThreshold: 3000,
    connectionTimeout: 3000,
    requestTimeout: 20_000,
    // Faults reach our own log where they are handled.
    logLevel: kafkajs.logLevel.NOTHING,
    socketFactory: ({ host, port, onConnect }) => {
      const socket = secureContext
        ? connectTls({ host, port, secureContext, servername: isIP(host) ? undefined : host }, onConnect)
        : connect({ host, port }, onConnect);
      return socket.setNoDelay(true).setKeepAlive(true);
    },
  });
  return {
    kafka,
    /** The deployment's name for a topic or a consumer group. */
    prefixed: (name: string) => `${config.SECONDKEY_TOPIC_PREFIX}.${name}`,
    /** What the topics must take in one record. */
    recordBytesMax: config.SECONDKEY_KAFKA_RECORD_BYTES_MAX,
  };
}
