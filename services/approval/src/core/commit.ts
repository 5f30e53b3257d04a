import { groupCommit } from '@secondkey/async';
import type { Queryable, ServiceContext } from '@secondkey/runtime';
import type { Feed } from '../events/feed.ts';
import { endCover } from '../people/cover.rules.ts';
import { KnownRows } from './known-rows.ts';
import type { Metrics } from './metrics.ts';
import { type Command, runCommand } from './world.rules.ts';
import { loadWorld, type Recalled, recallWorld, saveWorld } from './world.sql.ts';

/** After losing a race to another copy, a copy takes its turn under the lock for this long. */
const contendedMs = 1000;

export type Commit = <Result>(command: Command<Result>) => Promise<Result>;

/**
 * Every change goes through here, in one order across all copies: load, run the rules, write. That one
 * order is what makes quorums, halts, resources and the event feed exact. Without a rival, a commit is one
 * or two round trips and holds no lock between them.
 */
export function createCommit(
  { db, author, outbox }: ServiceContext,
  feed: Feed,
  metrics: Metrics,
  known = new KnownRows(),
): Commit {
  let contendedUntil = 0;

  async function attempt(session: Queryable, commands: Command<unknown>[], recalled?: Recalled) {
    const world = recalled?.world ?? (await loadWorld(session, author, commands, known));
    const loadedAt = world.position;
    const count = metrics.watch(world);
    endCover(world);
    const results = commands.map((command) => runCommand(world, command));
    const staged = outbox.stage(world.records);
    const done = { world, loadedAt, results, staged, count };
    // With nothing to write, nothing would show that memory is still right.
    if (world.position === loadedAt) {
      return !recalled || commands.every((command, index) => command.isProvisional?.(results[index]))
        ? done
        : undefined;
    }
    // Every guess is checked, acted on or not: a refusal can rest on one too.
    const write = { loadedAt, guessed: recalled?.guessed, copy: feed.copy, outbox: staged.params };
    return (await saveWorld(session, world, write, known)) ? done : undefined;
  }

  async function attemptUnlocked(commands: Command<unknown>[]) {
    const recalled = recallWorld(author, commands, known);
    const done = (recalled && (await attempt(db, commands, recalled))) ?? (await attempt(db, commands));
    if (!done) contendedUntil = Date.now() + contendedMs;
    return done;
  }

  /** What is written inside the transaction may yet be rolled back, so none of it is kept in memory. */
  function attemptUnderLock(commands: Command<unknown>[]) {
    known.forget();
    return db
      .transaction(async (transaction) => {
        await transaction.query('SELECT 1 FROM approval.head FOR UPDATE');
        const done = await attempt(transaction, commands);
        if (!done) throw new Error('the head moved under its lock');
        return done;
      })
      .finally(() => known.forget());
  }

  const commit = groupCommit<Command<unknown>, unknown>(
    async (commands) => {
      const unlocked = Date.now() < contendedUntil ? undefined : await attemptUnlocked(commands);
      const { world, loadedAt, results, staged, count } = unlocked ?? (await attemptUnderLock(commands));
      staged.send();
      count();
      feed.committed(loadedAt, world.position, world.revisions);
      return results;
    },
    { bytesOf: ({ bytes = 0 }) => bytes },
  );
  return commit as Commit;
}
