import { groupCommit, type Queryable, type ServiceContext } from '@secondkey/runtime';
import type { Feed } from '../feed.ts';
import type { Metrics } from '../metrics.ts';
import type { Command } from '../rules/world.ts';
import { loadWorld, saveWorld } from './world.ts';

/** After losing a race to another copy, a copy takes its turn under the lock for this long. */
const contendedMs = 1000;

export type Commit = <Result>(command: Command<Result>) => Promise<Result>;

/**
 * Every change goes through here, in one order across all copies: load, run the rules, write. That one
 * order is what makes quorums, halts, resources and the event feed exact. Without a rival, a commit is two
 * round trips and holds no lock between them.
 */
export function createCommit({ db, author, outbox }: ServiceContext, feed: Feed, metrics: Metrics): Commit {
  let contendedUntil = 0;

  async function attempt(session: Queryable, commands: Command<unknown>[]) {
    const world = await loadWorld(session, author, commands);
    const loadedAt = world.position;
    const count = metrics.watch(world);
    const results = commands.map((command) => command.run(world));
    const staged = outbox.stage(world.records);
    const unchanged = world.position === loadedAt;
    const saved =
      unchanged || (await saveWorld(session, world, { loadedAt, copy: feed.copy, outbox: staged.params }));
    return saved ? { world, loadedAt, results, staged, count } : undefined;
  }

  function attemptUnderLock(commands: Command<unknown>[]) {
    return db.transaction(async (transaction) => {
      await transaction.query('SELECT 1 FROM approval.head FOR UPDATE');
      const done = await attempt(transaction, commands);
      if (!done) throw new Error('the head moved under its lock');
      return done;
    });
  }

  const commit = groupCommit<Command<unknown>, unknown>(
    async (commands) => {
      const contended = Date.now() < contendedUntil;
      const unlocked = contended ? undefined : await attempt(db, commands);
      if (!unlocked && !contended) contendedUntil = Date.now() + contendedMs;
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
