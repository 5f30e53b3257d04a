// An agent's owner fills the owner's seat on its calls and no other, and nobody else fills that one.
// The console reads this too, so it imports nothing.

/** Written where a seat names a role. Holding a role of this name gives nothing. */
export const ownerRole = 'agent.owner';

interface Owned {
  owner?: string;
}

export const isOwner = ({ id }: { id: string }, { owner }: Owned) =>
  id.toLowerCase() === owner?.toLowerCase();

/** The roles that count for a person on a call with this owner. */
export function rolesOn(call: Owned, person: { id: string; roles: readonly string[] }): string[] {
  return isOwner(person, call) ? [ownerRole] : person.roles.filter((role) => role !== ownerRole);
}

/** The roles with which a person may take other people's seats, by an escalation or in an emergency. */
export const rolesToStandIn = (call: Owned, person: { id: string; roles: readonly string[] }) =>
  isOwner(person, call) ? [] : rolesOn(call, person);

export const isOwnersAlone = (seat: readonly string[]) => seat.every((role) => role === ownerRole);
