// Whoever holds a token can have a vote refused, and the log is for ever. So each principal has a ration of
// records, and what is refused past it is counted in the next one.
import { kinds, type Principal, type Refusal } from '@secondkey/protocol';
import { refusalStatus, Refused } from '../core/refusal.rules.ts';
import { accountKey } from '../core/state.rules.ts';
import { type Command, emit, type World } from '../core/world.rules.ts';

const burst = 20;
const gapMs = 10_000;

/** Puts in the log that a vote was refused for lack of authority. */
export function audited<Result>(
  { tenant, id }: Principal,
  subject: string,
  vote: Command<Result>,
): Command<Result> {
  const key = accountKey(tenant, id);
  return {
    ...vote,
    refusedVotes: [key],
    run(world) {
      const result = vote.run(world);
      if (!(result instanceof Refused) || refusalStatus[result.code] !== 403) return result;
      const { nextAt = 0, held } = world.refusedVotes.get(key) ?? {};
      const refusal: Refusal = {
        principal: id,
        attempted: 'vote',
        code: result.code,
        message: result.message,
      };
      world.refusedVotes.set(key, {
        nextAt,
        held: { tenant, subject, refusal, count: (held?.count ?? 0) + 1 },
      });
      // A commit is written only if it moves the position.
      if (!record(world, key)) world.position++;
      return result;
    },
  };
}

/** The sweeper's step, for a count that no later refusal has carried into the log. */
export function recordHeld(key: string): Command<unknown> {
  return { refusedVotes: [key], run: (world) => record(world, key) };
}

function record(world: World, key: string): boolean {
  const { nextAt = 0, held } = world.refusedVotes.get(key) ?? {};
  if (!held || nextAt > world.now) return false;
  const { tenant, subject, refusal, count } = held;
  const data = count > 1 ? { ...refusal, count } : refusal;
  const { message: _message, ...claims } = data;
  emit(world, kinds.refusal, { subject, tenant, data, claims });
  world.refusedVotes.set(key, {
    nextAt: Math.max(nextAt, world.now - (burst - 1) * gapMs) + gapMs,
    held: null,
  });
  return true;
}
