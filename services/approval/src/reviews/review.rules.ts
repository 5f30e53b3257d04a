import { emergencyRoles, pinOf, reviewerRoles } from '@secondkey/authority';
import {
  type Action,
  foldPerson,
  type Pin,
  type Principal,
  personTag,
  type Voter,
} from '@secondkey/protocol';
import type { Account, ActionState } from '../core/state.rules.ts';

export function isReviewer(
  { roles, emergency }: Pick<Voter, 'roles' | 'emergency'>,
  { asks, escalatedTo }: Pick<Action, 'asks' | 'escalatedTo'>,
): boolean {
  const wanted = emergency ? emergencyRoles(asks) : [...reviewerRoles(asks), ...escalatedTo];
  return wanted.some((role) => roles.includes(role));
}

/** The roles with which an approval would count for the executor. Those that a step-up rule asks for must be pinned. */
export function pinnedRoles(
  roles: string[],
  passkeys: (string | undefined)[],
  pin: Pin | undefined,
  { asks, runBy }: Action,
): string[] {
  if (runBy !== 'executor') return roles;
  const strict = asks.filter(({ stepUp }) => stepUp);
  const escalated = strict.flatMap(({ escalate }) => escalate?.to ?? []);
  const checked = [...reviewerRoles(strict), ...emergencyRoles(strict), ...escalated];
  const pinned = pin?.passkeys.some(({ id }) => passkeys.includes(id)) ? pin.roles : [];
  return roles.filter((role) => !checked.includes(role) || pinned.includes(role));
}

/** Whether pinning alone keeps this person from approving. */
export function isUnpinned(pins: readonly Pin[] | undefined, person: Principal, action: Action): boolean {
  if (!pins) return false;
  const mayApprove = (roles: string[]) =>
    isReviewer({ roles }, action) || isReviewer({ roles, emergency: true }, action);
  const passkeys = person.passkeys.map(({ id }) => id);
  return (
    mayApprove(person.roles) && !mayApprove(pinnedRoles(person.roles, passkeys, pinOf(pins, person), action))
  );
}

/** Whether a voter still has all that their approval of this action rested on. */
export function keepsSeat(voter: Voter, person: Principal | undefined, action: Action): boolean {
  if (!person || person.disabled) return false;
  const lost = voter.roles.filter((role) => !person.roles.includes(role));
  const hasPasskey = !needsPasskey(action) || person.passkeys.some(({ id }) => id === voter.passkey);
  return hasPasskey && !isReviewer({ ...voter, roles: lost }, action);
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
