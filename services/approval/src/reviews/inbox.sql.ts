// Whose inbox a call is in: those whose approval the gate would take, and count towards an open seat.
import { namesOf, ownerRole, pinOf } from '@secondkey/authority';
import { type Action, foldPerson, type Pin, type Principal, rolesAt } from '@secondkey/protocol';
import { entriesOf, personEntry } from '../core/audience.rules.ts';
import { accountKey } from '../core/state.rules.ts';
import { personKey } from '../evidence/erase.rules.ts';
import type { Parts } from '../parts.ts';
import { asPinned, countsAsPinned } from './review.rules.ts';

export interface Invitee {
  id: string;
  /** Their roles and their name, and those of them for which the reviewers' file vouches. */
  entries: string[];
  vouched: string[];
  /** The other names by which an agent may say that a call is on their behalf. */
  names: string[];
}

/** Whether an approval in this role would count from someone whom the reviewers' file lacks. */
export function needsNoPin(role: string, action: Action): boolean {
  const id = role === ownerRole ? (action.owner ?? '') : '';
  return countsAsPinned(asPinned({ id, roles: [role], standing: 0, passkey: 'any' }, [], action), action);
}

function vouchedFor(person: Principal, pins: readonly Pin[]): string[] {
  const pin = pinOf(pins, person);
  if (!pin?.passkeys.some(({ id }) => person.passkeys.some((own) => own.id === id))) return [];
  return entriesOf({ ...person, roles: person.roles.filter((role) => pin.roles.includes(role)) });
}

export async function inviteeOf({ reads, pins }: Parts, caller: Principal): Promise<Invitee> {
  const person = { ...caller, roles: rolesAt(caller, Date.now()) };
  const entries = caller.kind === 'person' ? entriesOf(person) : [];
  const pinned = pins();
  const names = namesOf(await reads.account(accountKey(caller.tenant, caller.id)));
  return { id: caller.id, entries, vouched: pinned ? vouchedFor(person, pinned) : entries, names };
}

/** The condition on an action's row. `param` adds a parameter, and gives its placeholder. */
export function isAwaiting(
  { id, entries, vouched, names }: Invitee,
  param: (value: unknown) => string,
): string {
  const held = `${param(entries)}::text[]`;
  return `status = 'pending' AND open_roles ?| ${held} AND NOT recused ? ${param(foldPerson(id))}
    AND (open_roles ?| ${param(vouched)}::text[] OR coalesce(pinless_roles, open_roles) ?| ${held})
    AND (person IS NULL OR person <> ALL(${param(names.map(personKey))}::text[]) OR open_roles ? ${param(personEntry(id))})`;
}
