import { createRequire } from 'node:module';
import type { Consumer, Message } from 'kafkajs';
import { unique } from './names.ts';
import { until } from './until.ts';
import type { WireRecord } from './wire.ts';

const topics = ['proposals', 'decisions', 'verdicts', 'executions'] as const;
type Topic = (typeof topics)[number];

/** A deployment's topics, as any other Kafka client sees them. */
export class Topics {
  readonly #prefix: string;
  readonly #kafka;
  readonly #admin;
  readonly #producer;
  readonly #consumers = new Set<Consumer>();

  constructor(brokers: string, prefix: string) {
    // Loaded only here, since nearly every test imports this file and few have a Kafka.
    const kafkajs: typeof import('kafkajs') = createRequire(import.meta.url)('kafkajs');
    this.#prefix = prefix;
    this.#kafka = new kafkajs.Kafka({ brokers: brokers.split(','), logLevel: kafkajs.logLevel.NOTHING });
    this.#admin = this.#kafka.admin();
    this.#producer = this.#kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  }

  async connect(): Promise<void> {
    await Promise.all([this.#admin.connect(), this.#producer.connect()]);
  }

  async publish(topic: Topic, ...messages: Message[]): Promise<void> {
    await this.#producer.send({ topic: this.#name(topic), messages });
  }

  /** Collects the records of some topics, from their beginning, until `close`. */
  async follow(...followed: Topic[]) {
    const consumer = this.#kafka.consumer({ groupId: unique('reader'), maxWaitTimeInMs: 100 });
    const records: (WireRecord & { topic: Topic })[] = [];
    this.#consumers.add(consumer);
    await consumer.connect();
    await consumer.subscribe({ topics: followed.map((topic) => this.#name(topic)), fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      eachMessage: async ({ topic, message: { key, value, headers = {} } }) => {
        records.push({
          topic: topic.slice(this.#prefix.length + 1) as Topic,
          key: String(key),
          value: String(value),
          headers: Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, String(text)])),
        });
      },
    });
    return { records, close: () => consumer.disconnect() };
  }

  /** Publishes every record again, waits until the services have handled them, and gives their number. */
  async redeliver(): Promise<number> {
    await this.drained();
    const ends = await Promise.all(topics.map((topic) => this.#admin.fetchTopicOffsets(this.#name(topic))));
    const count = ends.flat().reduce((sum, { high }) => sum + Number(high), 0);
    const { records, close } = await this.follow(...topics);
    await until('every record has been read', () => records.length >= count);
    await close();
    for (const topic of topics) {
      const messages = records.filter((record) => record.topic === topic);
      if (messages.length > 0) await this.publish(topic, ...messages);
    }
    await this.drained();
    return count;
  }

  /** Resolves once every service has acknowledged every record, and none has been added meanwhile. */
  async drained(optional: { notifier?: ['decisions'] } = {}): Promise<void> {
    const readers = {
      ...optional,
      approval: ['proposals', 'verdicts', 'executions'],
      policy: ['decisions'],
      executor: ['decisions'],
      audit: ['decisions', 'verdicts', 'executions'],
    };
    await until('the services have handled every record', async () => {
      const handled = await Promise.all(
        Object.entries(readers).map(([service, read]) =>
          this.#admin.fetchOffsets({ groupId: this.#name(service), topics: read.map((t) => this.#name(t)) }),
        ),
      );
      for (const { topic, partitions } of handled.flat()) {
        for (const { partition, high } of await this.#admin.fetchTopicOffsets(topic)) {
          const offset = partitions.find((candidate) => candidate.partition === partition)?.offset;
          if (Math.max(Number(offset), 0) !== Number(high)) return false;
        }
      }
      return true;
    });
  }

  /** How many copies of a service share its records. */
  async members(service: string): Promise<number> {
    const [group] = (await this.#admin.describeGroups([this.#name(service)])).groups;
    return group?.state === 'Stable' ? group.members.length : 0;
  }

  async remove(): Promise<void> {
    await Promise.all([this.#producer, ...this.#consumers].map((client) => client.disconnect()));
    const own = (await this.#admin.listTopics()).filter((topic) => topic.startsWith(this.#name('')));
    await this.#admin.deleteTopics({ topics: own });
    await this.#admin.disconnect();
  }

  #name(topic: string): string {
    return `${this.#prefix}.${topic}`;
  }
}
