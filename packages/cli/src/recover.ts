import { catchUp } from '@secondkey/approval';
import {
  appendMissing,
  type Dropped,
  introduceKeys,
  lastDecisionAt,
  readJournal,
  restoreEntries,
} from '@secondkey/audit';
import { readExport } from '@secondkey/verifier/evidence';
import { dropRuns } from '@secondkey/executor';
import { replayTopics } from '@secondkey/kafka';
import { type SignedRecord, showHidden, toTime } from '@secondkey/protocol';
import { openRecovery, type Recovery } from '@secondkey/runtime';
import { CliError } from './errors.ts';
import { loadServices } from './services.ts';
import { type Format, print } from './terminal/text.ts';

type Options = Format & { acceptLoss?: boolean; force?: boolean };

export async function recover(file: string | undefined, options: Options): Promise<void> {
  const recovery = await openRecovery(process.env, await loadServices());
  try {
    if (!options.force && !(await recovery.isNeeded())) {
      throw new CliError(
        'This database does not look restored. If it is a snapshot, stop every service and pass --force.',
      );
    }
    await recovery.begin();
    const log = await recoverLog(recovery, file, options);
    await dropRuns(recovery.of('executor'));
    // Shown at once: a later fault must not lose the only copy.
    const showToken = (admin: string, token: string) => console.error(`New token for ${admin}: ${token}`);
    const caughtUp = await catchUp(recovery.of('approval'), readJournal(recovery.of('audit')), showToken);
    await recovery.end();

    print(
      options,
      { ...log, ...caughtUp },
      ({ entries, dropped, knownUntil, actions, ended, withoutToken, halts }) => [
        `Recovered. Entries added to the log: ${entries}. Actions brought up to date: ${actions}.`,
        `Nothing is known of what happened after ${knownUntil}. Check the tools' own records from then on.`,
        ...dropped.map(({ writer, type, subject, time }) =>
          showHidden(
            `Dropped, as a retired key of ${writer} signed it: ${type} about ${subject}, dated ${time}`,
          ),
        ),
        ...ended.map(
          ({ id, tenant, tool, status }) => `Was open, now ${status}: ${id} (${tool} in ${tenant})`,
        ),
        ...withoutToken.map(({ tenant, id }) => `Needs a new token: ${id} in ${tenant}`),
        ...halts.map(
          ({ id, tenant }) => `Halted: ${tenant}. An admin there lifts it with: secondkey resume ${id}`,
        ),
      ],
    );
  } finally {
    await recovery.close();
  }
}

/** The export comes first, since it alone can give entries their old places. */
async function recoverLog(recovery: Recovery, file: string | undefined, { acceptLoss }: Options) {
  const audit = recovery.of('audit');
  let { added: entries } = await restoreEntries(audit, file === undefined ? [] : readExport(file));
  // A record can be both on its topic and in an outbox.
  const dropped = new Map<string, Dropped>();
  const append = async (records: SignedRecord[]) => {
    const appended = await appendMissing(audit, records);
    entries += appended.added;
    for (const each of appended.dropped) dropped.set(JSON.stringify(each), each);
  };
  const refuse = (why: string) => {
    const risk = 'A call that ran unseen would run again if its agent proposed it again.';
    if (!acceptLoss) throw new CliError(`${why} ${risk} Give a later audit export, or pass --accept-loss.`);
  };

  const hasKafka = Boolean(process.env.SECONDKEY_KAFKA_BROKERS);
  if (hasKafka) {
    const knownAt = await lastDecisionAt(audit);
    // A first reading only looks, so that a refusal leaves a log which a later export still fits.
    let isEmpty = true;
    const whole = await replayTopics(process.env, ['decisions'], async () => void (isEmpty = false));
    if ((whole.get('decisions') ?? 0) > knownAt || (isEmpty && file === undefined))
      refuse(`Kafka may not hold every decision since ${toTime(knownAt)}.`);
  } else if (file === undefined) {
    refuse('With no export and no Kafka, nothing shows what happened after the backup.');
  }

  // A key may be newer than the backup and the export, and verifiers must meet it before its records.
  await introduceKeys(audit);
  if (hasKafka) await replayTopics(process.env, ['decisions', 'verdicts', 'executions', 'notices'], append);
  for await (const records of recovery.unsent()) await append(records);
  return { entries, dropped: [...dropped.values()], knownUntil: toTime(await lastDecisionAt(audit)) };
}
