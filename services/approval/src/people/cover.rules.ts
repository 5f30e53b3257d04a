import { type Principal, rolesAt, toTime } from '@secondkey/protocol';
import { manage, store } from './principals.rules.ts';
import { Refused } from '../core/refusal.rules.ts';
import { accountKey } from '../core/state.rules.ts';
import type { Command, World } from '../core/world.rules.ts';

const coverDaysMax = 90;

/** Gives a role until a time, or moves that time. */
export function giveCover(
  admin: Principal,
  tenant: string,
  id: string,
  { role, until }: { role: string; until: number },
): Command<Principal | Refused> {
  return manage(admin, tenant, id, (world, account) => {
    if (until <= world.now || until > world.now + coverDaysMax * 86_400_000)
      return new Refused('invalid_request', `until: expected a time within the next ${coverDaysMax} days`);
    const { roles, cover = {} } = account.principal;
    if (roles.includes(role) && !Object.hasOwn(cover, role))
      return new Refused('already_exists', `${id} holds the role ${role} with no end. Take it away first.`);
    const changes = { roles: [...new Set([...roles, role])], cover: { ...cover, [role]: toTime(until) } };
    return store(world, account, changes, { by: admin.id });
  });
}

/** Ends cover before its time. It never takes a role that is held for good. */
export function takeCover(
  admin: Principal,
  tenant: string,
  id: string,
  role: string,
): Command<Principal | Refused> {
  return manage(admin, tenant, id, (world, account) => {
    const { principal } = account;
    if (!principal.roles.includes(role)) return principal;
    if (!Object.hasOwn(principal.cover ?? {}, role))
      return new Refused('invalid_request', `${id} holds the role ${role} with no end, and not as cover.`);
    if (role === 'admin' && accountKey(tenant, id) === accountKey(admin.tenant, admin.id))
      return new Refused('self_lockout', 'You cannot take away your own access. Ask another admin.');
    return store(
      world,
      account,
      { roles: principal.roles.filter((each) => each !== role) },
      { by: admin.id },
    );
  });
}

/** Every commit starts with this, so no rule sees a role that has ended. */
export function endCover(world: World): void {
  for (const account of world.accounts.values()) {
    if (!account.principal.cover) continue;
    const roles = rolesAt(account.principal, world.now);
    if (roles.length < account.principal.roles.length) store(world, account, { roles }, { by: null });
  }
}
