import { once } from 'node:events';
import { KafkaConsumer } from '@secondkey/kafka/records';
import {
  Action,
  Context,
  dataOf,
  type Halt,
  isKind,
  kinds,
  Name,
  PublicKey,
  type Refusal,
  type SetAsideReason,
  sha256,
  type SignedRecord,
  type Trust,
  verifyRecord,
} from '@secondkey/protocol';
import { z } from 'zod';
import { connection, type KafkaOptions, requireValid } from './connection.ts';
import { Revisions } from './revisions.ts';

type Handler<Value> = (value: Value) => unknown;

export interface ConsumerOptions extends KafkaOptions {
  /** Copies with one id share the records and resume where they stopped. A new id reads from the oldest. */
  groupId: string;
  /** The `approval` keys in the gate's `trusted.json`. */
  approvalKeys: readonly string[];
  /** Leave it out to hear of every tenant. */
  tenant?: string;
  signal?: AbortSignal;
  onAction: Handler<Action>;
  /** A proposal or vote that the gate turned away. */
  onRefusal?: Handler<Refusal & { actionId: string; tenant: string | null }>;
  onHalt?: Handler<Halt & { lifted: boolean }>;
  /** A forged or malformed record, by the SHA-256 of its body. The default is `console.warn`. */
  onSetAside?: Handler<{ reason: SetAsideReason; digest: string }>;
  /** What a handler threw, or a Kafka fault that is being retried. The default is `console.error`. */
  onError?: Handler<unknown>;
}

const Settings = z.object({
  deployment: Name,
  groupId: z.string().min(1),
  approvalKeys: z.array(PublicKey).min(1),
  tenant: Name.optional(),
});

/** The gate refuses a context key that it does not know, but a later release may know more of them. */
const LaterAction = Action.extend({ context: Context.loose() });
const subjectsRemembered = 100_000;

/**
 * Hands what the approval service signed to the handlers, one record at a time, until the signal aborts.
 * Repeats and older revisions are dropped, but are seen again after a restart.
 */
export async function consumeDecisions(options: ConsumerOptions): Promise<void> {
  const { deployment, groupId, approvalKeys } = requireValid(Settings, options);
  const { signal = new AbortController().signal, onError = console.error } = options;
  if (signal.aborted) return;

  const handle = recordHandler(options, { deployment, keys: { approval: approvalKeys } });
  const report = (error: unknown) => void (async () => onError(error))().catch(console.error);
  let last: Promise<unknown> = Promise.resolve();
  const deliver = (record: SignedRecord) => {
    const handled = last.then(() => {
      // Failing leaves the record uncommitted, for the group's next consumer.
      signal.throwIfAborted();
      return handle(record).catch(report);
    });
    last = handled.catch(() => {});
    return handled.then(() => {});
  };

  const { kafka, topic } = connection(options, 'decisions');
  const consumer = new KafkaConsumer(kafka, groupId, new Map([[topic, deliver]]), report);
  void consumer.start();
  await once(signal, 'abort');
  await last;
  await consumer.stop();
}

function recordHandler(options: ConsumerOptions, trust: Trust): (record: SignedRecord) => Promise<unknown> {
  const { tenant, onAction, onRefusal, onHalt, onSetAside = warn } = options;
  const revisions = new Revisions(subjectsRemembered);

  return async (record) => {
    const setAside = (reason: SetAsideReason) => onSetAside({ reason, digest: sha256(record.body) });
    const checked = verifyRecord(record, trust);
    if (!checked.ok) return setAside(checked.reason);
    const { statement } = checked;
    if (tenant !== undefined && statement.tenant !== tenant) return;

    function pass<Data>(schema: z.ZodType<Data>, subject: string, revision: number, to?: Handler<Data>) {
      const data = dataOf(record.body);
      if (!schema.safeParse(data).success) return setAside('malformed');
      // As it was signed, with the fields that this release does not know.
      return revisions.advance(`${statement.type} ${subject}`, revision) && to?.(data as Data);
    }

    if (isKind(statement, kinds.action)) {
      return pass(LaterAction, statement.subject, statement.claims.revision, onAction);
    }
    if (isKind(statement, kinds.halt)) {
      return pass(kinds.halt.data, statement.subject, statement.claims.lifted ? 2 : 1, onHalt);
    }
    if (isKind(statement, kinds.refusal)) {
      const about = { actionId: statement.subject, tenant: statement.tenant };
      return pass(kinds.refusal.data, statement.id, 1, (refusal) => onRefusal?.({ ...refusal, ...about }));
    }
  };
}

function warn({ reason, digest }: { reason: SetAsideReason; digest: string }): void {
  console.warn(`Secondkey set aside a record on decisions: ${reason} (body ${digest})`);
}
