import { groupCommit, persist } from '@secondkey/async';
import { batchLimits, isTooLarge, kafkaProducer } from '@secondkey/kafka/records';
import {
  actionId,
  type Author,
  canonicalJson,
  defaultTenant,
  kinds,
  limits,
  Name,
  parseJson,
  readTrace,
  type SignedRecord,
  type SigningKey,
  signingKey,
  signRecord,
  type Trace,
} from '@secondkey/protocol';
import { z } from 'zod';
import type { Call, ProposeOptions } from '../client.ts';
import { SecondkeyError } from '../error.ts';
import { connection, type KafkaOptions, requireValid } from './connection.ts';

export interface PublisherOptions extends KafkaOptions {
  agent: string;
  /** The agent's tenant. The default is `default`. */
  tenant?: string;
  /** Ed25519 as PKCS #8 PEM. Its public half must be among the agent's `keys`. */
  privateKey: string;
  /** For how long a proposal that Kafka did not acknowledge is sent again. The default is 30 seconds. */
  retryForMs?: number;
}

const Settings = z.object({
  deployment: Name,
  tenant: Name.default(defaultTenant),
  agent: Name,
  retryForMs: z
    .int()
    .nonnegative()
    .max(2 ** 31 - 1)
    .default(30_000),
});

/** Signs an agent's proposals and publishes them. It connects on first use; share one within a process. */
export class ProposalPublisher {
  readonly #settings: z.infer<typeof Settings>;
  readonly #author: Author;
  readonly #producer: ReturnType<typeof kafkaProducer>;
  readonly #send: (record: SignedRecord) => Promise<void>;
  readonly #underWay = new Set<Promise<void>>();

  constructor(options: PublisherOptions) {
    this.#settings = requireValid(Settings, options);
    this.#author = { deployment: options.deployment, writer: 'agent', key: readKey(options.privateKey) };
    const { kafka, topic } = connection(options, 'proposals');
    // A connection that fails to close has lost nothing.
    this.#producer = kafkaProducer(kafka, topic, () => {});
    this.#send = groupCommit(this.#producer.send, batchLimits);
  }

  /** What to register among the agent's `keys`. */
  get publicKey(): string {
    return this.#author.key.publicKey;
  }

  /**
   * Gives the action's id once Kafka has the proposal. The gate answers on `decisions`. After an error or
   * an abort the proposal may still arrive, and proposing again with the same key is safe.
   */
  async propose(
    call: Call<object>,
    { key, trace, signal }: Pick<ProposeOptions, 'key' | 'trace' | 'signal'>,
  ): Promise<string> {
    signal?.throwIfAborted();
    const record = this.#sign(call, key, readTrace(trace));
    const sent = this.#publish(record, signal);
    this.#underWay.add(sent);
    await sent.finally(() => this.#underWay.delete(sent));
    return record.key;
  }

  /** Waits for the proposals that are under way, then disconnects. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#underWay);
    await this.#producer.close();
  }

  #sign({ tool, args, context }: Call<object>, idempotencyKey: string, trace: Trace | null): SignedRecord {
    const { deployment, tenant, agent } = this.#settings;
    const data = requireValid(kinds.proposal.data, asJson({ tool, args, context, idempotencyKey }));
    const subject = actionId({ deployment, tenant, agent, idempotencyKey });
    const record = signRecord(this.#author, kinds.proposal, {
      subject,
      tenant,
      at: Date.now(),
      data,
      claims: { agent },
      trace,
    });
    // Refused here, because a record that is too large for the topic would fail its whole batch.
    if (Buffer.byteLength(record.body) > limits.bodyBytesMax) {
      throw new SecondkeyError('too_large', `A proposal may take up to ${limits.bodyBytesMax} bytes.`);
    }
    return record;
  }

  async #publish(record: SignedRecord, signal: AbortSignal | undefined): Promise<void> {
    const timeUp = AbortSignal.timeout(this.#settings.retryForMs);
    let cause: unknown;
    const attempt = () =>
      this.#send(record).catch((error: unknown) => {
        cause = error;
        if (!isTooLarge(error)) throw error;
        return 'too_large' as const;
      });
    const until = signal ? AbortSignal.any([signal, timeUp]) : timeUp;
    const refusal = await persist(attempt, until, () => {}).catch(() => {
      // Reading `timeUp` here also keeps it alive: `AbortSignal.any` holds it only weakly.
      if (!timeUp.aborted) throw signal?.reason;
      const message = `Kafka did not acknowledge ${record.key} (${String(cause)}). Propose again with the same key.`;
      throw new SecondkeyError('unreachable', message, null, { cause });
    });
    if (!refusal) return;
    const message =
      "The proposal is over the topic's max.message.bytes. Run secondkey setup to check the topics.";
    throw new SecondkeyError(refusal, message, null, { cause });
  }
}

function readKey(pem: string): SigningKey {
  try {
    return signingKey(pem);
  } catch (cause) {
    throw new SecondkeyError('invalid_request', 'privateKey: expected an Ed25519 key as PKCS #8 PEM', null, {
      cause,
    });
  }
}

/** Refuses what would change on the way, such as NaN, which `JSON.stringify` turns into null. */
function asJson(value: object): unknown {
  try {
    return parseJson(canonicalJson(value));
  } catch (cause) {
    throw new SecondkeyError('invalid_json', (cause as Error).message, null, { cause });
  }
}
