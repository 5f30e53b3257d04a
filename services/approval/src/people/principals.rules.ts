import { ownerRole } from '@secondkey/authority';
import {
  type Assertion,
  defaultTenant,
  kinds,
  type Login,
  type Principal,
  sha256,
} from '@secondkey/protocol';
import { Refused } from '../core/refusal.rules.ts';
import { type Account, accountKey, isAdmin, ownerKeys } from '../core/state.rules.ts';
import { type Command, emit, type World } from '../core/world.rules.ts';

type NewPrincipal = Pick<Principal, 'id' | 'kind' | 'owner' | 'roles' | 'keys' | 'tenant'> & {
  login?: Login;
};
type Changes = Partial<Pick<Principal, 'owner' | 'roles' | 'keys' | 'disabled' | 'login'>> & {
  tokenHash?: string;
  ifRevision?: number;
};

/** Admins manage their own tenant. Those of the default tenant run the deployment, and manage any. */
export function mayManage(caller: Principal, tenant: string): boolean {
  return isAdmin(caller) && (caller.tenant === tenant || caller.tenant === defaultTenant);
}

export const notAnAdmin = new Refused('forbidden', 'Only an admin of that tenant can do this.');
export const noSuchPrincipal = new Refused('not_found', 'There is no such principal.');

export const loginKey = ({ issuer, subject }: Login) => sha256(JSON.stringify([issuer, subject]));
/** Where a login leads that was unlinked under two admins, so that it cannot come back as a new person. */
export const unlinked = 'unlinked';
const loginKeys = (login: Login | null | undefined) => (login ? [loginKey(login)] : []);

/** In place of the hash of a token that ended with a change of owner. It opens nothing, and its holder can be told why. */
export const ended = (tokenHash: string) => (hasEnded(tokenHash) ? tokenHash : `ended:${tokenHash}`);
export const hasEnded = (tokenHash: string) => tokenHash.startsWith('ended:');

/** An account as it is before its first revision. */
export function blankAccount(
  { id, tenant, kind }: Pick<Principal, 'id' | 'tenant' | 'kind'>,
  tokenHash: string,
): Account {
  const credentials = { keys: [], login: null, passkeys: [], passkeyPermit: null, hasEnrolled: false };
  return {
    principal: { id, tenant, kind, roles: [], disabled: false, revision: 0, ...credentials },
    tokenHash,
    epoch: 0,
    aliases: [],
    rolesAt: 0,
  };
}

/** `admin` is null for the first principal, whom the deployment's configuration names. */
export function addPrincipal(
  admin: Principal | null,
  added: NewPrincipal,
  tokenHash: string,
): Command<Principal | Refused> {
  const command = adding(added, tokenHash, admin?.id ?? null);
  return {
    ...command,
    run: (world) => (admin && !mayManage(admin, added.tenant) ? notAnAdmin : command.run(world)),
  };
}

/** A person makes an agent of their own, with no role. Run it through `withSecondAdmin`, as any gain of power. */
export function addOwnedAgent(owner: Principal, id: string, tokenHash: string): Command<Principal | Refused> {
  const agent: NewPrincipal = {
    id,
    tenant: owner.tenant,
    kind: 'agent',
    owner: owner.id,
    roles: [],
    keys: [],
  };
  return adding(agent, tokenHash, owner.id);
}

function adding(added: NewPrincipal, tokenHash: string, by: string | null): Command<Principal | Refused> {
  const { id, tenant, owner, roles, keys, login = null } = added;
  const key = accountKey(tenant, id);
  return {
    accounts: [key, ...ownerKeys(added)],
    logins: loginKeys(login),
    run: (world) =>
      world.accounts.get(key)
        ? new Refused('already_exists', `The principal ${id} already exists.`)
        : store(
            world,
            blankAccount(added, tokenHash),
            { roles, keys, login, ...(owner && { owner }) },
            { by },
          ),
  };
}

/** A command on an account that exists, by an admin who manages its tenant. */
export function manage(
  admin: Principal,
  tenant: string,
  id: string,
  change: (world: World, account: Account) => Principal | Refused,
): Command<Principal | Refused> {
  const key = accountKey(tenant, id);
  return {
    accounts: [key],
    run(world) {
      if (!mayManage(admin, tenant)) return notAnAdmin;
      const account = world.accounts.get(key);
      return account ? change(world, account) : noSuchPrincipal;
    },
  };
}

export function changePrincipal(
  admin: Principal,
  tenant: string,
  id: string,
  { tokenHash, ifRevision, ...changes }: Changes,
): Command<Principal | Refused> {
  const command = manage(admin, tenant, id, (world, account) => {
    if (ifRevision !== undefined && ifRevision !== account.principal.revision)
      return new Refused(
        'principal_changed',
        `Somebody has changed ${id} meanwhile, so nothing was saved. Look again.`,
      );

    const changed = { ...account.principal, ...changes };
    if (
      accountKey(tenant, id) === accountKey(admin.tenant, admin.id) &&
      (changed.disabled || !isAdmin(changed))
    )
      return new Refused('self_lockout', 'You cannot take away your own access. Ask another admin.');
    const endsSessions = tokenHash !== undefined || changes.disabled || changes.login !== undefined;
    const credentials = {
      tokenHash: tokenHash ?? account.tokenHash,
      epoch: account.epoch + (endsSessions ? 1 : 0),
      rolesAt: changes.roles ? world.now : account.rolesAt,
    };
    return store(world, { ...account, ...credentials }, changes, { by: admin.id });
  });
  const accounts = [accountKey(tenant, id), ...ownerKeys({ tenant, owner: changes.owner })];
  return { ...command, accounts, logins: loginKeys(changes.login) };
}

/** Takes the token itself, since a session or a provider's access token must not yield one that lasts. */
export function replaceOwnToken(
  person: Principal,
  shownHash: string,
  tokenHash: string,
): Command<Principal | Refused> {
  const key = accountKey(person.tenant, person.id);
  return {
    accounts: [key],
    run(world) {
      const account = world.accounts.get(key);
      if (person.kind !== 'person' || account?.tokenHash !== shownHash)
        return new Refused('forbidden', 'Only a person can replace their own token, by sending that token.');
      return store(world, { ...account, tokenHash, epoch: account.epoch + 1 }, {}, { by: person.id });
    },
  };
}

/** The one way a principal changes: a new revision and its record. */
export function store(
  world: World,
  account: Account,
  changes: Partial<Principal>,
  authority: { by: string | null; endorsement?: Assertion; approvedAs?: string },
): Principal | Refused {
  const before = account.principal;
  const principal = withOwnCover({ ...before, ...changes, revision: before.revision + 1 });
  const { id, tenant, kind, roles, login } = principal;
  const key = accountKey(tenant, id);
  if (kind === 'agent' && roles.includes('admin')) {
    return new Refused('invalid_request', 'An agent cannot be an admin: it could appoint its own reviewers.');
  }
  if (kind === 'agent' && login) return new Refused('invalid_request', 'Only a person can sign in.');
  if (changes.owner) {
    const owner = world.accounts.get(accountKey(tenant, changes.owner))?.principal;
    if (kind !== 'agent') return new Refused('invalid_request', 'owner: only an agent can have one.');
    if (owner?.kind !== 'person')
      return new Refused('invalid_request', `owner: there is no person ${changes.owner} in ${tenant}.`);
    principal.owner = owner.id;
  }
  if (changes.login && ![undefined, unlinked, key].includes(world.logins.get(loginKey(changes.login)))) {
    return new Refused('already_exists', 'Another principal signs in with that subject.');
  }

  // Whoever loses an agent could otherwise go on proposing as it, and approve its calls as the second person.
  const isHandedOver = before.owner !== undefined && before.owner !== principal.owner;
  if (isHandedOver) principal.keys = principal.keys.filter((each) => !before.keys.includes(each));
  const credentials = isHandedOver && { tokenHash: ended(account.tokenHash), epoch: account.epoch + 1 };

  if (changes.login !== undefined) {
    if (before.login) world.logins.delete(loginKey(before.login));
    if (login) world.logins.set(loginKey(login), key);
  }
  const taken = before.roles.filter((role) => principal.disabled || !roles.includes(role));
  if (kind === 'person' && principal.disabled) taken.push(ownerRole);
  const lost = new Map([
    ...(account.lost ?? []),
    ...taken.map((role) => [role, principal.revision] as const),
  ]);
  world.accounts.set(key, {
    ...account,
    ...credentials,
    ...(login && account.movedLogin && { movedLogin: undefined }),
    principal,
    ...(lost.size > 0 && { lost: [...lost] }),
  });
  emit(world, kinds.principal, {
    subject: id,
    tenant,
    data: principal,
    claims: { ...principal, ...authority, position: world.position + 1 },
  });
  return principal;
}

/** Cover goes when its role does. */
function withOwnCover({ cover = {}, ...principal }: Principal): Principal {
  const kept = Object.entries(cover).filter(([role]) => principal.roles.includes(role));
  return kept.length > 0 ? { ...principal, cover: Object.fromEntries(kept) } : principal;
}

/** A principal's cover, less that of the roles which they now hold for good. */
export const coverWithout = ({ cover = {} }: Principal, roles: readonly string[]) =>
  Object.fromEntries(Object.entries(cover).filter(([role]) => !roles.includes(role)));
