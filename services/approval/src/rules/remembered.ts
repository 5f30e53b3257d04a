// Approvals that stand for later calls.
import {
  type Cover,
  type Evaluation,
  kinds,
  mayRemember,
  type Principal,
  type Remembrance,
  satisfies,
  toTime,
  type Voter,
} from '@secondkey/protocol';
import { Refused } from './refusal.ts';
import { isOnOwnBehalf, isReviewer } from './review.ts';
import { type Account, type ActionState, accountKey, isAdmin } from './state.ts';
import { type Command, emit, type World } from './world.ts';

export interface Kept extends Remembrance {
  rule: string;
  ruleHash: string;
  seats: string[][];
  agent: string;
  action: string;
  voter: Voter;
  used: number;
}

/** The approvals that share a key. One that is used up stays until it expires, as its last calls are still claimed. */
export interface Memory {
  approvals: Kept[];
  until: number;
}

/** The rules with `remember` in the latest policy that this service has heard of. */
export interface RulesInForce {
  hashes: string[];
  since: number;
}
const inForce = 'current';

/** An id starts as its key does, so that either finds the row. */
const prefixLength = 24;
const memoryKey = (tenant: string, key: string) => `${tenant}/${key.slice(0, prefixLength)}`;
export const memoryKeyOf = (tenant: string, id: string) => memoryKey(tenant, id.slice('rem_'.length));

/** The rows that could cover a call with this evaluation. */
export function memoryKeys(
  tenant: string,
  { asks, history }: Pick<Evaluation, 'asks' | 'history'>,
): string[] {
  return [...asks, ...history.map(({ ask }) => ask)].flatMap((ask) =>
    ask?.remember ? memoryKey(tenant, ask.remember.key) : [],
  );
}

/** The roles of a vote that its voter has held ever since. To get one back revives nothing. */
export function rolesKept({ roles, standing }: Voter, account: Account | undefined): string[] {
  const lost = new Map(account?.lost);
  const held = account && !account.principal.disabled ? account.principal.roles : [];
  return roles.filter((role) => held.includes(role) && (lost.get(role) ?? 0) <= standing);
}

export function isInForce(
  { voter, seats, used, max, expiresAt }: Kept,
  account: Account | undefined,
  now: number,
): boolean {
  const roles = rolesKept(voter, account);
  return (
    now < Date.parse(expiresAt) &&
    used < (max ?? Infinity) &&
    seats.flat().some((role) => roles.includes(role))
  );
}

const approvalsAt = (world: World, key: string) => world.memories.get(key)?.approvals ?? [];

function keep(world: World, key: string, all: Kept[]): void {
  const approvals = all.filter(({ expiresAt }) => Date.parse(expiresAt) > world.now);
  if (approvals.length === 0) return world.memories.delete(key);
  world.memories.set(key, {
    approvals,
    until: Math.max(...approvals.map(({ expiresAt }) => Date.parse(expiresAt))),
  });
}

export const rememberingKeys = { rulesInForce: [inForce] };

/** Keeps an approval for each rule that offers it and whose seat the voter fills. */
export function rememberVote(
  world: World,
  { action }: ActionState,
  voter: Voter,
  rows: string[],
): Remembrance[] | Refused {
  const { id, tenant, agent, asks, edit, undoes, evaluatedAt = '' } = action;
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
  return own.flatMap(({ rule, seats, remember }) => {
    if (!remember) return [];
    const { key, ruleHash, forMs, max } = remember;
    const row = memoryKey(tenant, key);
    const others = approvalsAt(world, row);
    if (others.some((kept) => kept.voter.id === voter.id && isInForce(kept, account, world.now))) return [];
    const terms = {
      id: `rem_${key.slice(0, prefixLength)}${world.random().slice(-8)}`,
      key,
      max,
      expiresAt: toTime(world.now + forMs),
    };
    keep(world, row, [...others, { ...terms, rule, ruleHash, seats, agent, action: id, voter, used: 0 }]);
    return terms;
  });
}

/** Uses one remembered approval for each rule that asks, or none if any rule is left uncovered. */
export function cover(world: World, state: ActionState): { voters: Voter[]; coveredBy: Cover[] } | undefined {
  const { id, tenant, asks, edit, undoes } = state.action;
  if (edit || undoes || asks.length === 0) return undefined;
  const asVoter = ({ id, key, max, expiresAt, action, used, voter }: Kept) => ({
    ...voter,
    remembered: { id, key, max, expiresAt, action, use: used + 1 },
  });
  const found = asks.flatMap((ask) => {
    const row = memoryKey(tenant, ask.remember?.key ?? '');
    const kept = approvalsAt(world, row).find(
      (each) =>
        isInForce(each, world.accounts.get(accountKey(tenant, each.voter.id)), world.now) &&
        !isOnOwnBehalf(world.accounts.get(accountKey(state.action.tenant, each.voter.id)), state) &&
        satisfies(id, { verdict: 'ask', asks: [ask], barred: state.barred }, [asVoter(each)], world.now),
    );
    return kept ? { row, kept } : [];
  });
  if (found.length < asks.length) return undefined;

  for (const { row, kept } of found)
    keep(
      world,
      row,
      approvalsAt(world, row).map((each) => (each === kept ? { ...kept, used: kept.used + 1 } : each)),
    );
  return {
    voters: found.map(({ kept }) => asVoter(kept)),
    coveredBy: found.map(({ kept }) => {
      const { key: _key, ...use } = asVoter(kept).remembered;
      return { ...use, rule: kept.rule, voter: kept.voter.id };
    }),
  };
}

/** Whether the approval that a sealed voter stands on has neither been revoked nor run out of time. */
export function stillStands(world: World, tenant: string, { id, expiresAt }: Remembrance): boolean {
  return (
    world.now < Date.parse(expiresAt) &&
    approvalsAt(world, memoryKeyOf(tenant, id)).some((kept) => kept.id === id)
  );
}

function end(world: World, tenant: string, { id }: Kept, by: string | null): void {
  const row = memoryKeyOf(tenant, id);
  keep(
    world,
    row,
    approvalsAt(world, row).filter((kept) => kept.id !== id),
  );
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
      const mayRevoke =
        caller.kind === 'agent' ||
        isAdmin(caller) ||
        caller.id === kept.voter.id ||
        isReviewer(caller, { asks: [kept], escalatedTo: [] });
      if (!mayRevoke)
        return new Refused(
          'forbidden',
          'Only its voter, its agent, an admin or a reviewer of its rule can revoke it.',
        );
      end(world, caller.tenant, kept, caller.id);
      return null;
    },
  };
}

/** Records come again and out of order, so only a later policy replaces an earlier one. */
export function notePolicy(rules: RulesInForce): Command<void> {
  return {
    ...rememberingKeys,
    run(world) {
      const known = world.rulesInForce.get(inForce);
      if (known ? known.since >= rules.since : rules.hashes.length === 0) return;
      world.rulesInForce.set(inForce, rules);
      world.position++;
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
