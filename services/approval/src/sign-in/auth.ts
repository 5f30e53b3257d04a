import { randomBytes } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import { rolesAt, sha256 } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Parts } from '../parts.ts';
import { problemFor, unlessRefused } from '../core/api.ts';
import { type Caller, callerOf, credentialLapsed, ownerDisabled } from '../people/caller.rules.ts';
import { admitIdentity, type Identity, leaveTenant, newsIn, noRole } from './identity.rules.ts';
import { ended, loginKey } from '../people/principals.rules.ts';
import { type Account, accountKey, ownerKeys } from '../core/state.rules.ts';
import { createLoans } from './loans.ts';
import { createSessions, type SessionKind } from './sessions.sql.ts';
import { readSettings } from './settings.ts';

const tokenPrefix = 'sk2_';

/** A token is 256 random bits, so one fast hash is enough to keep it out of the database. */
export function newToken(): { token: string; tokenHash: string } {
  const token = tokenPrefix + randomBytes(32).toString('base64url');
  return { token, tokenHash: sha256(token) };
}

export const bearerIn = (header: string) => /^Bearer +(\S+)$/i.exec(header)?.[1];

export const unauthenticated = (detail: string) => new Problem(401, 'unauthenticated', detail);

export type Auth = Awaited<ReturnType<typeof createAuth>>;

/** Who is calling: by our own token, the identity provider's, or the console's session cookie. */
export async function createAuth({ context, commit, reads }: Parts) {
  const settings = readSettings(context.env);
  const provider =
    settings.oidc && (await import('./provider.ts')).createProvider(settings.oidc, () => `${origin()}/mcp`);
  const loans = createLoans();
  const sessions = createSessions(context.db);
  const sessionKinds: SessionKind[] = settings.personalTokens ? ['oidc', 'token'] : ['oidc'];
  context.every('forget expired sessions', 3_600_000, () => sessions.forgetExpired());

  /** `localhost` by default, because passkeys do not work on an IP address. */
  const origin = (): string =>
    settings.publicUrl ?? `http://localhost:${(context.http.server.address() as AddressInfo).port}`;
  const secure = settings.publicUrl?.startsWith('https:') ?? false;
  // Cookies ignore ports, so two gates on one host need two names.
  const cookieName = `${secure ? '__Host-' : ''}secondkey-${sha256(context.trust.deployment).slice(0, 8)}`;
  const cookieOptions = { path: '/', httpOnly: true, secure, sameSite: 'strict' } as const;

  function requireOwnOrigin(request: FastifyRequest): void {
    if (request.headers.origin === origin()) return;
    throw new Problem(
      403,
      'cross_site',
      `Only pages of ${origin()} can do this. SECONDKEY_PUBLIC_URL sets that address.`,
    );
  }

  async function byOwnToken(token: string): Promise<Account | undefined> {
    const account = await reads.accountByToken(sha256(token));
    const handedOver = account ? undefined : await reads.accountByToken(ended(sha256(token)));
    if (handedOver)
      throw unauthenticated(
        `This token ended when its agent's owner changed. Run secondkey login for an agent of your own, or ask an admin for a new token: secondkey principals rotate ${handedOver.principal.id}`,
      );
    if (account?.principal.kind !== 'person' || settings.personalTokens) return account;
    throw unauthenticated('Personal tokens are switched off. Use single sign-on.');
  }

  async function byIdentity(identity: Identity): Promise<Account> {
    let key = await reads.login(loginKey(identity.login));
    let known = key === undefined ? undefined : await reads.account(key);
    if (key && known && identity.isTenantClaimed && known.principal.tenant !== identity.tenant) {
      unlessRefused(await commit(leaveTenant(identity, key)));
      [key, known] = [undefined, undefined];
    }
    const account =
      known && !newsIn(identity, known) ? known : unlessRefused(await commit(admitIdentity(identity, key)));
    if (identity.roles && account.principal.roles.length === 0) throw problemFor(noRole);
    return account;
  }

  async function byLoan({ principal: { tenant, id, owner }, epoch }: Account): Promise<Account | undefined> {
    const account = await reads.account(accountKey(tenant, id));
    return account?.epoch === epoch && account.principal.owner === owner ? account : undefined;
  }

  async function byBearer(header: string): Promise<Account | undefined> {
    const token = bearerIn(header);
    if (!token) throw unauthenticated('Send a token as Authorization: Bearer.');
    const borrower = loans.borrower(token);
    if (borrower) return byLoan(borrower);
    const own = await byOwnToken(token);
    // Our own tokens are never shown to the provider.
    if (own || !provider || token.startsWith(tokenPrefix)) return own;
    const identity = await provider.identify(token, 'api').catch((error: Error) => {
      throw unauthenticated(`This is no access token that we take: ${error.message}.`);
    });
    return byIdentity(identity);
  }

  async function byCookie(request: FastifyRequest): Promise<Account | undefined> {
    const secret = request.cookies[cookieName];
    if (!secret) throw unauthenticated('Sign in, or send a token as Authorization: Bearer.');
    if (request.method !== 'GET' && request.method !== 'HEAD') requireOwnOrigin(request);
    const account = await sessions.find(secret, sessionKinds);
    // Tabs share a cookie, so each says whose name it shows.
    const shown = request.headers['secondkey-as'];
    if (account && shown && shown !== `${account.principal.tenant}/${account.principal.id}`)
      throw unauthenticated('Somebody else has signed in from another tab.');
    return account;
  }

  return {
    settings,
    provider,
    sessions,
    origin,
    cookieName,
    cookieOptions,
    requireOwnOrigin,
    byOwnToken,
    byIdentity,
    loans,
    isOwnToken: async (token: string) => token.startsWith(tokenPrefix) || Boolean(await byOwnToken(token)),

    async authenticate(request: FastifyRequest): Promise<Caller> {
      const { authorization } = request.headers;
      const account = await (authorization === undefined ? byCookie(request) : byBearer(authorization));
      if (!account || account.principal.disabled) throw problemFor(credentialLapsed);
      const { principal } = account;
      for (const key of ownerKeys(principal))
        if ((await reads.account(key))?.principal.disabled !== false) throw problemFor(ownerDisabled);
      // A read makes no commit, and the sweeper may not have been yet.
      return callerOf({ ...account, principal: { ...principal, roles: rolesAt(principal, Date.now()) } });
    },

    async signIn(reply: FastifyReply, kind: SessionKind, account: Account): Promise<void> {
      const secret = await sessions.open(kind, account, Date.now() + settings.sessionMs);
      reply.setCookie(cookieName, secret, { ...cookieOptions, maxAge: Math.ceil(settings.sessionMs / 1000) });
    },

    async signOut(request: FastifyRequest, reply: FastifyReply): Promise<void> {
      await sessions.take(request.cookies[cookieName] ?? '', sessionKinds);
      reply.clearCookie(cookieName, cookieOptions);
    },
  };
}
