// Approvals that stand for later calls.
import { isInForce, isOwner, mayRemember, satisfies } from '@secondkey/authority';
import {
  type Evaluation,
  keysOf,
  kinds,
  type Principal,
  type RememberedUse,
  type Remembrance,
  toTime,
  type Voter,
} from '@secondkey/protocol';
import { Refused } from '../core/refusal.rules.ts';
import { accountKey, type ActionState, isAdmin, type Kept } from '../core/state.rules.ts';
import { type Command, emit, type World } from '../core/world.rules.ts';
import { inForce } from '../policies/enactment.rules.ts';
import { hasConflict, isReviewer } from '../reviews/review.rules.ts';

/** An id starts as its key does, so that either finds the row. */
const prefixLength = 24;
const memoryKey = (tenant: string, key: string) => `${tenant}/${key.slice(0, prefixLength)}`;
export const memoryKeyOf = (tenant: string, id: string) => memoryKey(tenant, id.slice('rem_'.length));

/** The rows that could answer a call with this evaluation. */
export function memoryKeys(
  tenant: string,
  { asks, history }: Pick<Evaluation, 'asks' | 'history'>,
): string[] {
  return [...asks, ...history.map(({ ask }) => ask)].flatMap((ask) =>
    keysOf(ask?.remember).map((key) => memoryKey(tenant, key)),
  );
}

export const mayRevoke = (caller: Principal, kept: Kept) =>
  caller.kind === 'agent' ||
  isAdmin(caller) ||
  isOwner(caller, kept) ||
  caller.id === kept.voter.id ||
  isReviewer(caller, { asks: [kept], owner: kept.owner, escalatedTo: [] });

const approvalsAt = (world: World, key: string) => world.memories.get(key)?.approvals ?? [];

function changeApprovals(world: World, key: string, change: (known: Kept[]) => Kept[]): void {
  const approvals = change(approvalsAt(world, key)).filter(
    ({ expiresAt }) => Date.parse(expiresAt) > world.now,
  );
  if (approvals.length === 0) return world.memories.delete(key);
  world.memories.set(key, {
    approvals,
    until: Math.max(...approvals.map(({ expiresAt }) => Date.parse(expiresAt))),
  });
}

export const rememberingKeys = { rulesInForce: [inForce] };

/** Keeps an approval for each offer that the voter was shown, of the rules whose seat they fill. */
export function rememberVote(
  world: World,
  { action }: ActionState,
  voter: Voter,
  rows: string[],
): Remembrance[] | Refused {
  const { id, tenant, agent, owner, asks, edit, undoes, rememberable = [], evaluatedAt = '' } = action;
  const refuse = (why: string) => new Refused('not_rememberable', `${why} Approve it without remember.`);
  if (edit || undoes) return refuse('An edit or a rollback cannot be remembered.');
  if (!asks.some(({ remember }) => remember))
    return refuse('No rule that asks about this call has remember.');
  // The rows were looked up before the verdict came, and one that was not loaded must not be overwritten.
  if (rows.length === 0) return new Refused('not_pending', 'This action had no verdict yet. Read it again.');
  const own = asks.filter((ask) => mayRemember(ask, voter));
  if (own.length === 0) return refuse('You hold no role of the rule that can be remembered.');
  const rules = world.rulesInForce.get(inForce);
  const isStale = (hash: string) =>
    rules && rules.since > Date.parse(evaluatedAt) && !rules.hashes.includes(hash);
  if (own.some(({ remember }) => remember && isStale(remember.ruleHash)))
    return refuse('The rule has changed since this call was judged.');

  const account = world.accounts.get(accountKey(tenant, voter.id));
  return rememberable.flatMap(({ key }) => {
    const ask = own.find(({ remember }) => keysOf(remember).includes(key));
    if (!ask?.remember) return [];
    const { rule, seats } = ask;
    const { ruleHash, forMs, max } = ask.remember;
    const row = memoryKey(tenant, key);
    const others = approvalsAt(world, row);
    if (others.some((kept) => kept.voter.id === voter.id && isInForce(kept, account, world.now))) return [];
    const terms = {
      id: `rem_${key.slice(0, prefixLength)}${world.random().slice(-8)}`,
      key,
      max,
      expiresAt: toTime(world.now + forMs),
    };
    const kept = { ...terms, rule, ruleHash, seats, agent, owner, action: id, voter, used: 0 };
    changeApprovals(world, row, (known) => [...known, kept]);
    return terms;
  });
}

/** The approvals in force that may stand for this call, at most one for each key of the rules that ask. */
export function recall(world: World, state: ActionState): Kept[] {
  const { tenant, asks, edit, undoes, moved } = state.action;
  // The vote on facts that have since moved may itself have been remembered.
  if (edit || undoes || moved) return [];
  const mayStand = (kept: Kept) => {
    const key = accountKey(tenant, kept.voter.id);
    // An approval that was cast since the rows were looked up is passed over, and a person is asked.
    if (!world.accounts.isDeclared(key)) return false;
    const account = world.accounts.get(key);
    return isInForce(kept, account, world.now) && !hasConflict(kept.voter, account, state);
  };
  return asks
    .flatMap(({ remember }) => keysOf(remember))
    .flatMap(
      (key) =>
        approvalsAt(world, memoryKey(tenant, key)).find((kept) => kept.key === key && mayStand(kept)) ?? [],
    );
}

/** Uses each of those approvals once if together they satisfy the verdict, and otherwise none. */
export function useRemembered(
  world: World,
  { action: { id, tenant, asks, rememberable }, barred }: ActionState,
  recalled: Kept[],
): { voters: Voter[]; coveredBy: RememberedUse[] } | undefined {
  const useOf = ({ id, max, expiresAt, action, used }: Kept) => ({
    id,
    max,
    expiresAt,
    action,
    use: used + 1,
  });
  const voters = recalled.map((kept) => ({ ...kept.voter, remembered: { ...useOf(kept), key: kept.key } }));
  if (!satisfies(id, { verdict: 'ask', asks, barred }, voters, world.now)) return undefined;

  for (const kept of recalled) {
    changeApprovals(world, memoryKey(tenant, kept.key), (known) =>
      known.map((each) => (each === kept ? { ...kept, used: kept.used + 1 } : each)),
    );
  }
  const coveredBy = recalled.map((kept) => ({
    ...useOf(kept),
    rule: kept.rule,
    voter: kept.voter.id,
    each: rememberable?.find(({ key }) => key === kept.key)?.each,
  }));
  return { voters, coveredBy };
}

/** Whether the approval that a sealed voter stands on has neither been revoked nor run out of time. */
export function stillStands(world: World, tenant: string, { id, expiresAt }: Remembrance): boolean {
  return (
    world.now < Date.parse(expiresAt) &&
    approvalsAt(world, memoryKeyOf(tenant, id)).some((kept) => kept.id === id)
  );
}

function end(world: World, tenant: string, { id }: Kept, by: string | null): void {
  changeApprovals(world, memoryKeyOf(tenant, id), (known) => known.filter((kept) => kept.id !== id));
  const revocation = { by, position: world.position + 1 };
  emit(world, kinds.revocation, { id, subject: id, tenant, data: revocation, claims: revocation });
}

/** Taking authority away is safe, so it is open to everyone who has a part in it. */
export function revoke(caller: Principal, id: string): Command<null | Refused> {
  const row = memoryKeyOf(caller.tenant, id);
  return {
    memories: [row],
    run(world) {
      const kept = approvalsAt(world, row).find((each) => each.id === id);
      if (!kept || (caller.kind === 'agent' && caller.id !== kept.agent))
        return new Refused('not_found', 'No such remembered approval is in force.');
      if (!mayRevoke(caller, kept))
        return new Refused(
          'forbidden',
          "Only its voter, its agent, that agent's owner, an admin or a reviewer of its rule can revoke it.",
        );
      end(world, caller.tenant, kept, caller.id);
      return null;
    },
  };
}

/** Ends those in one row whose rule has changed, so that changing it back revives none. */
export function endOutdated(row: string): Command<void> {
  return {
    ...rememberingKeys,
    memories: [row],
    run(world) {
      const rules = world.rulesInForce.get(inForce);
      for (const kept of approvalsAt(world, row))
        if (rules && !rules.hashes.includes(kept.ruleHash))
          end(world, row.slice(0, row.indexOf('/')), kept, null);
    },
  };
}
