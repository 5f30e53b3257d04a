import { emergencyRoles, reviewerRoles, stillHeld } from '@secondkey/authority';
import { type Action, type Pin, type Principal, personTag, type Voter } from '@secondkey/protocol';
import type { Account, ActionState } from '../core/state.rules.ts';

export function isReviewer(
  { roles, emergency }: Pick<Voter, 'roles' | 'emergency'>,
  { asks, escalatedTo }: Pick<Action, 'asks' | 'escalatedTo'>,
): boolean {
  const wanted = emergency ? emergencyRoles(asks) : [...reviewerRoles(asks), ...escalatedTo];
  return wanted.some((role) => roles.includes(role));
}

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
  const mayApprove = (voter: Pick<Voter, 'roles'>) =>
    isReviewer(voter, action) || isReviewer({ ...voter, emergency: true }, action);
  const votes = [undefined, ...passkeys].map((passkey) => ({ id, roles, standing, passkey: passkey?.id }));
  return mayApprove(person) && !votes.some((vote) => mayApprove(asPinned(vote, pins, action)));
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
  return isReviewer(voter, action) || isReviewer({ roles: voter.roles }, action) ? voter : undefined;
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
