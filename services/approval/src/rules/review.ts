import {
  type Action,
  foldPerson,
  type Principal,
  personTag,
  reviewerRoles,
  type Voter,
} from '@secondkey/protocol';
import type { Account, ActionState } from './state.ts';

export function isReviewer(
  { roles }: Pick<Voter, 'roles'>,
  { asks, escalatedTo }: Pick<Action, 'asks' | 'escalatedTo'>,
): boolean {
  return [...reviewerRoles(asks), ...escalatedTo].some((role) => roles.includes(role));
}

/** Whether a voter still has all that their approval of this action rested on. */
export function keepsSeat(voter: Voter, person: Principal | undefined, action: Action): boolean {
  if (!person || person.disabled) return false;
  const lost = voter.roles.filter((role) => !person.roles.includes(role));
  const hasPasskey = !needsPasskey(action) || person.passkeys.some(({ id }) => id === voter.passkey);
  return hasPasskey && !isReviewer({ roles: lost }, action);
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

/** An agent may name a person by their subject, email address or user name as well as by their id. */
export function isOnOwnBehalf(account: Account | undefined, { action: { context } }: ActionState): boolean {
  const names = [account?.aliases ?? [], account?.principal.login?.subject ?? []].flat().map(foldPerson);
  return context.onBehalfOf !== undefined && names.includes(foldPerson(context.onBehalfOf));
}
