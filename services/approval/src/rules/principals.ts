import { defaultTenant, kinds, type Principal } from '@secondkey/protocol';
import { Refused } from './refusal.ts';
import { type Account, accountKey, isAdmin } from './state.ts';
import { type Command, emit, type World } from './world.ts';

type NewPrincipal = Pick<Principal, 'id' | 'kind' | 'roles' | 'keys' | 'tenant'>;
type Changes = Partial<Pick<Principal, 'roles' | 'keys' | 'disabled'>> & { tokenHash?: string };

/** Admins manage their own tenant. Those of the default tenant run the deployment, and manage any. */
export function mayManage(caller: Principal, tenant: string): boolean {
  return isAdmin(caller) && (caller.tenant === tenant || caller.tenant === defaultTenant);
}

export const notAnAdmin = new Refused('forbidden', 'Only an admin of that tenant can do this.');

/** `admin` is null for the first principal, whom the deployment's configuration names. */
export function addPrincipal(
  admin: Principal | null,
  { id, tenant, kind, roles, keys }: NewPrincipal,
  tokenHash: string,
): Command<Principal | Refused> {
  const key = accountKey(tenant, id);
  return {
    accounts: [key],
    run(world) {
      if (admin && !mayManage(admin, tenant)) return notAnAdmin;
      if (world.accounts.get(key))
        return new Refused('already_exists', `The principal ${id} already exists.`);
      const principal = { id, tenant, kind, roles, keys, disabled: false, revision: 1 };
      return store(world, { principal, tokenHash }, admin);
    },
  };
}

export function changePrincipal(
  admin: Principal,
  tenant: string,
  id: string,
  { tokenHash, ...changes }: Changes,
): Command<Principal | Refused> {
  const key = accountKey(tenant, id);
  return {
    accounts: [key],
    run(world) {
      if (!mayManage(admin, tenant)) return notAnAdmin;
      const account = world.accounts.get(key);
      if (!account) return new Refused('not_found', 'There is no such principal.');

      const principal = { ...account.principal, ...changes, revision: account.principal.revision + 1 };
      if (key === accountKey(admin.tenant, admin.id) && (principal.disabled || !isAdmin(principal))) {
        return new Refused('self_lockout', 'You cannot take away your own access. Ask another admin.');
      }
      return store(world, { ...account, principal, tokenHash: tokenHash ?? account.tokenHash }, admin);
    },
  };
}

function store(world: World, account: Account, admin: Principal | null): Principal | Refused {
  const { principal } = account;
  const { id, tenant, kind, roles } = principal;
  if (kind === 'agent' && roles.includes('admin')) {
    return new Refused('invalid_request', 'An agent cannot be an admin: it could appoint its own reviewers.');
  }
  world.accounts.set(accountKey(tenant, id), account);
  emit(world, kinds.principal, {
    subject: id,
    tenant,
    data: principal,
    claims: { ...principal, by: admin?.id ?? null },
  });
  return principal;
}
