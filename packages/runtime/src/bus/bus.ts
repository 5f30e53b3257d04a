import type { Deliver, GapKeeper } from '@secondkey/kafka';
import type { ServiceName, SignedRecord, Topic } from '@secondkey/protocol';

export interface Bus {
  /** The largest record that the topics take. */
  recordBytesMax: number;
  /** Resolves once the record cannot be lost. Waits out any outage, and rejects only at shutdown. */
  publish(topic: Topic, record: SignedRecord): Promise<void>;
  /** Each Kafka topic that has been published to, and why records are not reaching it, if they are not. */
  publishing(): { topic: string; stuck?: string }[];
  /** Copies of one service share a topic's records between them. */
  subscribe(service: ServiceName, topic: Topic, deliver: Deliver, inBulk?: boolean): void;
  /** Says what a service does about records that were dropped before it read them. */
  watchGaps(service: ServiceName, keeper: GapKeeper): void;
  /** Resolves once every subscription is receiving. */
  start(): Promise<void>;
  isReceiving(): boolean;
  /** What each subscription has yet to handle. Empty where records wait in their outbox instead. */
  lag(): Promise<{ service: ServiceName; topic: string; records: number }[]>;
  stopReceiving(): Promise<void>;
  close(): Promise<void>;
}
