import { ConfigError, type Env } from '@secondkey/config';
import {
  kinds,
  peekKind,
  questions,
  type ServiceName,
  type SignedRecord,
  topicWriters,
  type Trust,
  verifyRecord,
} from '@secondkey/protocol';
import { type Service, setAsideLedger } from '@secondkey/runtime';
import { createAnchoring, storeFrom } from './anchoring.ts';
import { introduceKeys } from './keys.ts';
import { appendIn, createLog, erasuresAfter, migrations, ownRecord } from './log.ts';
import { namingOutages } from './outages.ts';
import { policyHistory } from './policy-history.ts';
import { createProver } from './proofs.ts';
import { createReporter } from './report.ts';
import { startCosigning } from './witnesses/cosigning.ts';

const topics = ['decisions', 'verdicts', 'executions', 'notices'] as const;

/** A direct verdict that an earlier release left in the approval service's outbox goes out with its decisions. */
const writerOn = (topic: (typeof topics)[number], { statement }: SignedRecord): ServiceName =>
  topic === 'decisions' && peekKind(statement, kinds.verdict)?.claims.direct ? 'policy' : topicWriters[topic];

const trustIn = (writer: ServiceName, { deployment, keys, retired }: Trust): Trust => ({
  deployment,
  keys: { [writer]: keys[writer] },
  retired: retired?.filter(({ service }) => service === writer),
});

export const audit: Service = {
  name: 'audit',
  migrations,
  unhurried: true,
  erasuresAfter,

  async start(context) {
    const { trust } = context;
    const log = createLog(context.db);
    const place = context.env.SECONDKEY_ANCHORS ?? '';
    const { store, unlessSilent } = namingOutages(await storeFrom(context.env), place, context.log);
    await store.check().catch((error: Error) => {
      // An outage must not keep steps out of the log, but a bucket that cannot lock is no place to start.
      if (error.name === 'ConfigError') throw error;
    });

    await introduceKeys(context, log);

    const setAside = setAsideLedger(context, async (transaction, summary) => {
      await appendIn(transaction, [ownRecord(summary)]);
    });
    context.onGap((record) => log.append(ownRecord(record)));
    for (const topic of topics) {
      const take = (record: SignedRecord) => {
        const checked = verifyRecord(record, trustIn(writerOn(topic, record), trust));
        return checked.ok
          ? log.append({ record, statement: checked.statement })
          : setAside(topic, record, checked.reason);
      };
      context.subscribe(topic, take, (record) => setAside(topic, record, 'malformed'));
    }

    const anchoring = createAnchoring(context, log, store);
    context.answer(questions.readLog, ({ from, limit }) => log.page(from, limit));
    context.answer(questions.report, createReporter(context.db, log));
    context.answer(questions.policyHistory, (query) => policyHistory(context.db, log, query));
    context.answer(questions.lastAnchor, async () => ({
      anchor: await unlessSilent(anchoring.last()),
      size: await log.size(),
    }));
    context.answer(questions.anchor, () => unlessSilent(anchoring.anchorNow()));
    const cosigning = startCosigning(context, log);
    context.answer(questions.cosign, async ({ size }) =>
      cosigning ? cosigning.evidence(size, await cosigning.cosignNow()) : null,
    );
    context.answer(questions.forks, async () => (await cosigning?.forks()) ?? []);
    const prove = createProver(context, log, anchoring, cosigning);
    context.answer(questions.prove, (wanted) => unlessSilent(prove(wanted)));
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

export { introduceKeys };
export { appendMissing, type Dropped, lastDecisionAt, readJournal, restoreEntries } from './recovery.ts';
