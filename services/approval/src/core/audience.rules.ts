// Who is shown an action.
import { emergencyRoles, ownerRole, reviewerRoles } from '@secondkey/authority';
import { type Action, foldPerson, type Principal } from '@secondkey/protocol';

type Shown = Pick<Action, 'tenant' | 'agent' | 'owner' | 'asks' | 'escalatedTo' | 'edit'>;

/** Names a person in a list of roles. No role has a space. */
export const personEntry = (id: string) => `person ${foldPerson(id)}`;

/** All that a list of roles and people can know this person by. */
export const entriesOf = ({ id, roles }: Principal) => [...roles, personEntry(id)];

/** Those who could decide or audit an owned agent's call. Null stands for every person of the tenant. */
export function audienceOf({ agent, owner, asks, escalatedTo, edit }: Shown): string[] | null {
  if (!owner) return null;
  const roles = ['admin', 'auditor', ...reviewerRoles(asks), ...emergencyRoles(asks), ...escalatedTo];
  // A rollback's `agent` is the person who asked for it.
  const people = [owner, agent, ...(edit?.editors ?? [])];
  return [...roles.filter((role) => role !== ownerRole), ...people.map(personEntry)];
}

export const isInAudience = (person: Principal, audience: readonly string[] | null) =>
  audience?.some((entry) => entriesOf(person).includes(entry)) ?? true;

export function canSee(caller: Principal, action: Shown): boolean {
  if (caller.tenant !== action.tenant) return false;
  if (caller.kind === 'agent') return caller.id === action.agent;
  return isInAudience(caller, audienceOf(action));
}
