import {
  canonicalJson,
  kinds,
  peekStatement,
  questions,
  type SignedRecord,
  sha256,
  signRecord,
  Statement,
  topicWriters,
  verifyRecord,
} from '@secondkey/protocol';
import { ConfigError, type Env, type Service, setAsideLedger } from '@secondkey/runtime';
import { createAnchoring, storeFrom } from './anchoring.ts';
import { appendIn, type Believed, createLog, migrations } from './log.ts';

const topics = ['decisions', 'verdicts', 'executions', 'notices'] as const;

const own = (record: SignedRecord): Believed => ({
  record,
  statement: Statement.parse(peekStatement(record.statement)),
});

export const audit: Service = {
  name: 'audit',
  migrations,

  async start(context) {
    const { author, trust } = context;
    const log = createLog(context.db);
    const store = await storeFrom(context.env);
    await store.check().catch((error: Error) => {
      // An outage must not keep steps out of the log, but a bucket that cannot lock is no place to start.
      if (error.name === 'ConfigError') throw error;
      context.log.warn({ err: error }, 'cannot reach the anchors');
    });

    // Before any record, so that the log introduces every key before it is used.
    const id = sha256(canonicalJson([author.key.publicKey, trust.keys]));
    const keys = {
      id,
      subject: 'keys',
      tenant: null,
      at: Date.now(),
      data: {},
      claims: { keys: trust.keys },
    };
    await log.append(own(signRecord(author, kinds.keys, keys)));

    const setAside = setAsideLedger(context, async (transaction, summary) => {
      await appendIn(transaction, [own(summary)]);
    });
    for (const topic of topics) {
      const writer = topicWriters[topic];
      const fromWriter = { ...trust, keys: { [writer]: trust.keys[writer] } };
      context.subscribe(topic, (record) => {
        const checked = verifyRecord(record, fromWriter);
        return checked.ok
          ? log.append({ record, statement: checked.statement })
          : setAside(topic, record, checked.reason);
      });
    }

    const anchoring = createAnchoring(context, log, store);
    context.answer(questions.readLog, ({ from, limit }) => log.page(from, limit));
    context.answer(questions.lastAnchor, async () => ({
      anchor: await anchoring.last(),
      size: await log.size(),
    }));
    context.answer(questions.anchor, () => anchoring.anchorNow());
    context.every('anchor the log', anchoring.checkEveryMs, () => anchoring.anchorIfDue());
  },
};

/** Makes the bucket, with object lock, unless it is there. */
export async function setupBucket(env: Env): Promise<void> {
  await (await storeFrom(env)).create().catch((cause: NodeJS.ErrnoException) => {
    throw new ConfigError(`Cannot set up ${env.SECONDKEY_ANCHORS}: ${cause.message || cause.code}`, {
      cause,
    });
  });
}
