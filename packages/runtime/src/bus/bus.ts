import type { ServiceName, SignedRecord, Topic } from '@secondkey/protocol';
import type { GapKeeper } from './kafka/gap-watch.ts';

/** Resolves once the record has been handled. Rejects only at shutdown. */
export type Deliver = (record: SignedRecord) => Promise<void>;

export interface Bus {
  /** Resolves once the record cannot be lost. Waits out any outage, and rejects only at shutdown. */
  publish(topic: Topic, record: SignedRecord): Promise<void>;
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

/** Runs tasks with one key one after another, and tasks with different keys side by side. */
export function inOrderByKey(): (key: string, task: () => Promise<void>) => Promise<void> {
  const tails = new Map<string, Promise<void>>();
  return (key, task) => {
    const tail = (tails.get(key)?.then(task) ?? task()).finally(() => {
      if (tails.get(key) === tail) tails.delete(key);
    });
    tails.set(key, tail);
    return tail;
  };
}
