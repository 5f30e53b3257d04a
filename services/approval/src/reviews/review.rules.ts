import {
  emergencyRoles,
  isOnOwnBehalf,
  isOwner,
  reviewerRoles,
  rolesOn,
  rolesToStandIn,
  stillHeld,
} from '@secondkey/authority';
import { type Action, type Pin, type Principal, personTag, type Voter } from '@secondkey/protocol';
import { type Account, accountKey, type ActionState } from '../core/state.rules.ts';
import type { World } from '../core/world.rules.ts';

export function isReviewer(
  voter: Pick<Voter, 'id' | 'roles' | 'emergency'>,
  action: Pick<Action, 'asks' | 'escalatedTo' | 'owner'>,
): boolean {
  const { asks, escalatedTo } = action;
  const [held, wanted] = voter.emergency
    ? [rolesToStandIn(action, voter), emergencyRoles(asks)]
    : [rolesOn(action, voter), [...reviewerRoles(asks), ...escalatedTo]];
  return wanted.some((role) => held.includes(role));
}

/** Why no approval can make a call run, by what has become of its agent or its owner. */
export function whyStranded(
  { accounts }: World,
  { tenant, agent, owner, undoes }: Action,
): { code: 'agent_disabled' | 'owner_changed'; reason: string } | undefined {
  const principalOf = (id: string) => accounts.get(accountKey(tenant, id))?.principal;
  const isDisabled = (id: string) => principalOf(id)?.disabled !== false;
  if (isDisabled(agent)) return { code: 'agent_disabled', reason: 'the agent has been disabled' };
  // Somebody may well want to roll back what was done for a person who has since left.
  if (undoes) return undefined;
  if (owner && isDisabled(owner))
    return { code: 'agent_disabled', reason: "the agent's owner has been disabled" };
  if (principalOf(agent)?.owner === owner) return undefined;
  return { code: 'owner_changed', reason: "the agent's owner has changed since it was proposed" };
}

/** Whether anything is left of a vote that `asPinned` has narrowed. */
export const countsAsPinned = (
  voter: Pick<Voter, 'id' | 'roles' | 'emergency' | 'passkey'>,
  action: Action,
) => isReviewer(voter, action) && !(isOwner(voter, action) && needsPasskey(action) && !voter.passkey);

/** The vote with only the roles that the executor would count, where reviewers are pinned. */
export function asPinned<Vote extends Pick<Voter, 'id' | 'roles' | 'standing' | 'passkey'>>(
  voter: Vote,
  pins: readonly Pin[] | undefined,
  { tenant, asks, runBy }: Action,
): Vote {
  const pinned = pins && runBy === 'executor' ? { pins, tenant, asks } : undefined;
  return stillHeld(voter, { pinned }) ?? { ...voter, roles: [] };
}

/** Whether pinning alone keeps this person from approving. */
export function isUnpinned(pins: readonly Pin[] | undefined, person: Principal, action: Action): boolean {
  const { id, roles, revision: standing, passkeys } = person;
  const mayApprove = (voter: Pick<Voter, 'id' | 'roles' | 'passkey'>) =>
    countsAsPinned(voter, action) || countsAsPinned({ ...voter, emergency: true }, action);
  const votes = [undefined, ...passkeys].map((passkey) => ({ id, roles, standing, passkey: passkey?.id }));
  return votes.some(mayApprove) && !votes.some((vote) => mayApprove(asPinned(vote, pins, action)));
}

/** What is left of an approval of a pending action. Undefined if the action would not take that as a vote. */
export function unlessLapsed(
  cast: Voter,
  account: Account | undefined,
  action: Action,
  at: number,
): Voter | undefined {
  const voter = stillHeld(cast, { account: { principal: account?.principal, at, asks: action.asks } });
  if (!voter) return undefined;
  return isReviewer(voter, action) || isReviewer({ ...voter, emergency: undefined }, action)
    ? voter
    : undefined;
}

export function needsPasskey({ asks }: Pick<Action, 'asks'>): boolean {
  return asks.some(({ stepUp }) => stepUp);
}

/** How and when an action's wait for people ended, once it has. */
export function reviewOf({ timeline }: Action) {
  const index = timeline.findIndex(({ status }) => status === 'pending');
  const [asked, ended] = [timeline[index], timeline[index + 1]];
  if (!asked || !ended) return undefined;
  return {
    ending: ended.status,
    at: Date.parse(ended.at),
    tookMs: Date.parse(ended.at) - Date.parse(asked.at),
  };
}

export function isBarred({ id }: Pick<Voter, 'id'>, { action, barred }: ActionState): boolean {
  return barred.includes(personTag(action.id, id));
}

/** Whether a call is this person's own, by any of their names, so that they may not vouch for it. */
export const hasConflict = (person: Pick<Voter, 'id'>, account: Account | undefined, state: ActionState) =>
  isBarred(person, state) || isOnOwnBehalf(account, state);
