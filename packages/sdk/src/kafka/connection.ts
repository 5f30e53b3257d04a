import { inTurn } from '@secondkey/kafka/records';
import { explainIssues, type Topic } from '@secondkey/protocol';
import kafkajs, { type Kafka, type KafkaConfig } from 'kafkajs';
import type { z } from 'zod';
import { SecondkeyError } from '../error.ts';

export interface KafkaOptions {
  /** As kafkajs takes it: `brokers`, `ssl`, `sasl` and so on. */
  kafka: KafkaConfig;
  /** The gate's `SECONDKEY_DEPLOYMENT`. */
  deployment: string;
  /** The gate's `SECONDKEY_TOPIC_PREFIX`. The default is `secondkey`. */
  topicPrefix?: string;
}

export function connection(options: KafkaOptions, name: Topic): { kafka: Kafka; topic: string } {
  const defaults = { clientId: 'secondkey-sdk', connectionTimeout: 3000, logLevel: kafkajs.logLevel.NOTHING };
  const given = options.kafka.brokers;
  const brokers = Array.isArray(given) ? inTurn(given) : given;
  return {
    kafka: new kafkajs.Kafka({ ...defaults, ...options.kafka, brokers }),
    topic: `${options.topicPrefix ?? 'secondkey'}.${name}`,
  };
}

export function requireValid<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new SecondkeyError('invalid_request', explainIssues(parsed.error));
  return parsed.data;
}
