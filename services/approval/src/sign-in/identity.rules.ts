import { foldPerson, type Login, type Principal } from '@secondkey/protocol';
import { blankAccount, coverWithout, loginKey, store, unlinked } from '../people/principals.rules.ts';
import { Refused } from '../core/refusal.rules.ts';
import { type Account, accountKey } from '../core/state.rules.ts';
import type { Command, World } from '../core/world.rules.ts';

const aliasesMax = 16;

export const noRole = new Refused('forbidden', 'You have no role here. Ask an admin.');
const olderThanMove = new Refused('forbidden', 'This token is older than your move to another tenant.');

/** What the identity provider has vouched for. */
export interface Identity {
  login: Login;
  /** Where and under which id the person is added, if they are new. */
  tenant: string;
  id: string;
  /** Whether the provider named that tenant, in which case it holds for a known person too. */
  isTenantClaimed?: boolean;
  /** Undefined where roles are managed here. */
  roles: string[] | undefined;
  /** The provider's groups that gave no role. */
  unusedGroups?: string[];
  /** Other names by which an agent might say that it acts for this person. */
  aliases: string[];
  issuedAt: number;
}

/** What must change for an account to agree with the provider. An older token cannot bring back a role. */
export function newsIn({ roles, aliases, issuedAt }: Identity, account: Account) {
  const { cover = {} } = account.principal;
  const held = account.principal.roles.filter((role) => !Object.hasOwn(cover, role));
  const differ = roles && (roles.length !== held.length || roles.some((role) => !held.includes(role)));
  const unknown = aliases.map(foldPerson).filter((alias) => !account.aliases.includes(alias));
  const newRoles = differ && issuedAt >= account.rolesAt ? roles : undefined;
  return newRoles || unknown.length > 0 ? { roles: newRoles, aliases: unknown } : undefined;
}

/** Cover is an admin's to give, so it outlasts a sign-in, unless the provider has taken every role away. */
function rolesFromProvider(principal: Principal, given: string[]): Partial<Principal> {
  const cover = given.length > 0 ? coverWithout(principal, given) : {};
  return { roles: [...given, ...Object.keys(cover)], cover };
}

const withoutCredentials = (account: Account, world: World): Account => ({
  ...account,
  epoch: account.epoch + 1,
  tokenHash: world.random(),
});

/** Adds or updates the person. `key` is the account that the login led to a moment ago, if any. */
export function admitIdentity(
  identity: Identity,
  key = accountKey(identity.tenant, identity.id),
): Command<Account | Refused> {
  const { login, issuedAt } = identity;
  return {
    accounts: [key],
    logins: [loginKey(login)],
    run(world) {
      if (world.logins.get(loginKey(login)) === unlinked)
        return new Refused('name_taken', 'Your subject has been unlinked. Two admins can link it again.');
      const known = world.accounts.get(key);
      const isBack = known?.movedLogin === loginKey(login) && !known.principal.login;
      if (isBack && issuedAt < known.rolesAt) return olderThanMove;
      if (isBack && identity.roles?.length === 0) return noRole;
      // A matching name proves nothing: at many providers people choose their own.
      if (known && !isBack && world.logins.get(loginKey(login)) !== key) {
        return new Refused(
          'name_taken',
          `The principal ${identity.id} exists. An admin can link it to your subject.`,
        );
      }
      // A person sees all of a tenant's actions, and an account at a public provider is anyone's for the asking.
      if (!known && !identity.roles?.length) return noRole;
      // Nobody holds a token with this hash.
      const found = known ?? blankAccount({ ...identity, kind: 'person' }, world.random());
      // Whoever was let into the account meanwhile must not come by the roles that return to it.
      const account = isBack ? withoutCredentials(found, world) : found;
      const news = newsIn(identity, account);
      if (known && !isBack && !news) return known;

      const aliases = [...new Set([...account.aliases, ...(news?.aliases ?? [])])].slice(-aliasesMax);
      const epoch = account.epoch + Number(news?.roles?.length === 0);
      const updated = { ...account, epoch, aliases, rolesAt: Math.max(issuedAt, account.rolesAt) };
      const roles = news?.roles && rolesFromProvider(account.principal, news.roles);
      const stored = store(world, updated, { login, ...roles }, { by: null });
      return stored instanceof Refused ? stored : { ...updated, principal: stored };
    },
  };
}

/** Takes from an account all that the provider gave it, for a person whom the provider has moved to another tenant. */
export function leaveTenant({ login, issuedAt }: Identity, key: string): Command<unknown> {
  return {
    accounts: [key],
    logins: [loginKey(login)],
    run(world) {
      const account = world.accounts.get(key);
      if (!account || world.logins.get(loginKey(login)) !== key) return undefined;
      if (issuedAt < account.rolesAt) return olderThanMove;
      const left = { ...withoutCredentials(account, world), movedLogin: loginKey(login), rolesAt: issuedAt };
      return store(world, left, { login: null, roles: [] }, { by: null });
    },
  };
}
