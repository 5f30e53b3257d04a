// What waits for a second admin, and who could be that admin.
import { isOnOwnBehalf } from '@secondkey/authority';
import {
  Change,
  describeChange,
  hasPermit,
  type Principal,
  rolesAt,
  type WaitingChange,
} from '@secondkey/protocol';
import { type Account, accountKey, type ActionState, isAdmin } from '../core/state.rules.ts';
import type { Reads } from '../reads.ts';

function approversOf(state: ActionState, admins: Account[], now: number): string[] {
  const barred = [state.action.agent, ...(Change.parse(state.action.args).notBy ?? [])];
  return admins
    .filter((account) => !isOnOwnBehalf(account, state))
    .map(({ principal }) => ({ ...principal, roles: rolesAt(principal, now) }))
    .filter((each) => isAdmin(each) && !each.disabled && !barred.includes(each.id))
    .map(({ id }) => id);
}

/** The open changes that `isWanted` picks, among those whose stored form holds `text`. */
async function waiting(
  reads: Reads,
  text: string,
  isWanted: (change: Change, state: ActionState) => boolean,
): Promise<WaitingChange[]> {
  const now = Date.now();
  const admins = new Map<string, Account[]>();
  const found: WaitingChange[] = [];
  for (const state of await reads.openChanges(text)) {
    const { id, tenant, agent, args, status, expiresAt } = state.action;
    const change = Change.safeParse(args).data;
    const isOver = status === 'pending' && expiresAt !== null && Date.parse(expiresAt) <= now;
    if (!change || isOver || !isWanted(change, state)) continue;
    if (!admins.has(tenant)) admins.set(tenant, await reads.admins(tenant));
    const person = (await reads.account(accountKey(change.tenant, change.id)))?.principal;
    found.push({
      action: id,
      tenant,
      askedBy: agent,
      about: { tenant: change.tenant, id: change.id },
      summary: describeChange(change),
      passkey: change.passkey,
      isPermit: change.passkeyPermit ?? false,
      hasPermit: person !== undefined && hasPermit(person, now),
      isApproved: status === 'approved',
      approvers: approversOf(state, admins.get(tenant) ?? [], now),
      expiresAt,
    });
  }
  return found;
}

/** An admin is shown their tenant's changes, and anyone else those that are about them or that they asked for. */
export function changesShownTo(reads: Reads, caller: Principal): Promise<WaitingChange[]> {
  const own = accountKey(caller.tenant, caller.id);
  return isAdmin(caller)
    ? waiting(reads, JSON.stringify(caller.tenant), (change, { action }) =>
        [change.tenant, action.tenant].includes(caller.tenant),
      )
    : waiting(reads, JSON.stringify(caller.id), (change, { action }) =>
        [accountKey(change.tenant, change.id), accountKey(action.tenant, action.agent)].includes(own),
      );
}

export const waitingPasskeys = async (reads: Reads, person: Principal) =>
  (await changesShownTo(reads, person)).filter(({ passkey, askedBy }) => passkey && askedBy === person.id);

/** What to tell the holder of a token or a link that works only once it is approved, if this is one. */
export async function whySecretWaits(
  reads: Reads,
  what: 'link' | 'token',
  hash: string,
): Promise<string | undefined> {
  const [change] = await waiting(reads, hash, (each) => each[`${what}Hash`] === hash);
  if (!change) return undefined;
  if (change.isApproved) return `This ${what} has been approved, and works as soon as no halt holds it.`;
  const who = change.approvers.join(' or ') || 'Nobody who is an admin now';
  return `This ${what} waits for a second admin. ${who} can approve it. Try it again then.`;
}
