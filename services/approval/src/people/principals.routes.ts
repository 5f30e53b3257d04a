import { createPublicKey } from 'node:crypto';
import { ownerRole } from '@secondkey/authority';
import {
  JsonObjectSchema,
  ListedPrincipal,
  Name,
  Principal,
  PublicKey,
  publicKeyOf,
  sha256,
  Time,
  toTime,
} from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { giveCover, takeCover } from './cover.rules.ts';
import {
  addPrincipal,
  changePrincipal,
  mayManage,
  noSuchPrincipal,
  notAnAdmin,
  replaceOwnToken,
} from './principals.rules.ts';
import { accountKey } from '../core/state.rules.ts';
import { linkMs } from './two-admins.rules.ts';
import { type Auth, bearerIn, newToken } from '../sign-in/auth.ts';
import { newSecret } from '../sign-in/sessions.sql.ts';
import { type Api, dayMs, moment, PageLimit, pageOf, problemFor, route, unlessRefused } from '../core/api.ts';
import { blockStranded, changeOrAsk, Held } from './changing.ts';
import { withWhyStopped } from './listing.ts';
import { changesShownTo } from './waiting-changes.ts';
import { NextPath } from '../sign-in/sign-in.routes.ts';

const AnyPublicKey = z
  .union([z.string(), JsonObjectSchema])
  .transform((key, context) => {
    const isPrivate = typeof key === 'string' ? key.includes('PRIVATE KEY') : 'd' in key;
    try {
      if (isPrivate) throw new TypeError('a private key');
      if (typeof key !== 'string') return publicKeyOf(createPublicKey({ key, format: 'jwk' }));
      return PublicKey.safeParse(key).data ?? publicKeyOf(createPublicKey(key));
    } catch {
      context.addIssue({
        code: 'custom',
        message: 'expected an Ed25519 public key as base64url, PEM or JWK',
      });
      return z.NEVER;
    }
  })
  .describe('An Ed25519 public key: 32 bytes in base64url, PEM or a JWK.');

const Role = Name.refine(
  (role) => role !== ownerRole,
  'names a seat, and is no role. Set the owner of the agent',
);
const roles = z.array(Role).max(64);
const keys = z.array(AnyPublicKey).max(16);
const subject = z.string().min(1).max(255).describe('Who the person is at the identity provider.');
const token = z.string().describe('Shown once. With a 202, it works once the action has been approved.');
const [WithToken, HeldToken] = [Principal.extend({ token }), Held.extend({ token })];
/** As long as its action can wait and then be held up. */
const heldLinkMs = 3 * 86_400_000;

const TenantQuery = z.strictObject({ tenant: Name.optional() });
export const onPrincipal = { params: z.object({ id: Name }), querystring: TenantQuery };

export function principalRoutes(api: Api, parts: Parts, auth: Auth): void {
  const { reads } = parts;

  function loginOf(subject: string) {
    const issuer = auth.settings.oidc?.SECONDKEY_OIDC_ISSUER;
    if (!issuer)
      throw new Problem(400, 'invalid_request', 'subject: this deployment has no identity provider.');
    return { issuer, subject };
  }

  route(api, 'GET /me', {
    operationId: 'me',
    summary: 'Who the caller is',
    response: { 200: Principal },
    handler: async ({ caller }) => caller,
  });

  route(api, 'POST /me/token', {
    operationId: 'replaceOwnToken',
    summary: 'Replace the token that this request is sent with',
    response: { 200: WithToken },
    async handler({ caller, commit, headers }) {
      const { token, tokenHash } = newToken();
      const shownHash = sha256(bearerIn(headers.authorization ?? '') ?? '');
      return { ...unlessRefused(await commit(replaceOwnToken(caller, shownHash, tokenHash))), token };
    },
  });

  route(api, 'POST /principals', {
    operationId: 'addPrincipal',
    summary: 'Add an agent or a person',
    body: z.strictObject({
      id: Name,
      kind: Principal.shape.kind,
      owner: Principal.shape.owner,
      roles: roles.default([]),
      tenant: Name.optional(),
      keys: keys.default([]),
      subject: subject.optional(),
    }),
    response: { 201: WithToken, 202: HeldToken },
    async handler({ caller, body }, reply) {
      const { token, tokenHash } = newToken();
      const login = body.subject === undefined ? undefined : loginOf(body.subject);
      const adding = addPrincipal(caller, { tenant: caller.tenant, ...body, login }, tokenHash);
      return { ...(await changeOrAsk(parts, reply.status(201), adding, { tokenHash })), token };
    },
  });

  route(api, 'GET /principals', {
    operationId: 'listPrincipals',
    summary: 'List principals',
    querystring: TenantQuery.extend({ cursor: Name.optional(), limit: PageLimit }),
    response: { 200: pageOf(ListedPrincipal) },
    async handler({ caller, query: { tenant = caller.tenant, cursor = '', limit } }) {
      if (!mayManage(caller, tenant)) throw problemFor(notAnAdmin);
      const { items, more } = await reads.principals(tenant, cursor, limit);
      const listed = await Promise.all(items.map((each) => withWhyStopped(reads, each)));
      return { items: await parts.lastCalls.addTo(listed), nextCursor: (more && items.at(-1)?.id) || null };
    },
  });

  route(api, 'GET /waiting-changes', {
    hide: true,
    handler: async ({ caller }) => ({ items: await changesShownTo(reads, caller) }),
  });

  route(api, 'PATCH /principals/:id', {
    ...onPrincipal,
    operationId: 'changePrincipal',
    summary: "Change a principal's owner, roles or keys, or disable it",
    body: z
      .strictObject({
        owner: Name.nullable(),
        roles,
        keys,
        disabled: z.boolean(),
        subject: subject.nullable(),
        ifRevision: z.int().describe('Change it only if this is still its revision.'),
      })
      .partial(),
    response: { 200: ListedPrincipal.omit({ lastCallAt: true }), 202: Held },
    async handler(
      { caller, params, query: { tenant = caller.tenant }, body: { subject, owner, ...rest } },
      reply,
    ) {
      const changes = { ...rest, ...(owner !== undefined && { owner: owner ?? undefined }) };
      const login = subject === undefined ? {} : { login: subject === null ? null : loginOf(subject) };
      const changing = changePrincipal(caller, tenant, params.id, { ...changes, ...login });
      const changed = await changeOrAsk(parts, reply, changing);
      // With two admins, a disabling is made at once even if the rest waits.
      if (rest.disabled || owner !== undefined) await blockStranded(parts, tenant, params.id);
      return 'payloadHash' in changed ? changed : withWhyStopped(reads, changed);
    },
  });

  route(api, 'POST /principals/:id/cover', {
    ...onPrincipal,
    operationId: 'giveCover',
    summary: 'Give a role that ends by itself',
    body: z.strictObject({ role: Role, until: moment(dayMs).describe('A time, or the last UTC date.') }),
    response: { 200: Principal, 202: Held },
    handler: ({ caller, params, query: { tenant = caller.tenant }, body }, reply) =>
      changeOrAsk(parts, reply, giveCover(caller, tenant, params.id, body)),
  });

  route(api, 'DELETE /principals/:id/cover/:role', {
    ...onPrincipal,
    params: onPrincipal.params.extend({ role: Role }),
    operationId: 'takeCover',
    summary: 'End cover before its time',
    response: { 200: Principal },
    handler: async ({ caller, commit, params: { id, role }, query: { tenant = caller.tenant } }) =>
      unlessRefused(await commit(takeCover(caller, tenant, id, role))),
  });

  route(api, 'POST /principals/:id/sign-in-link', {
    ...onPrincipal,
    operationId: 'signInLink',
    summary: 'A link that signs a person in to the console, once',
    body: z.strictObject({ next: NextPath.optional() }).nullish(),
    response: {
      200: z.object({ url: z.url(), expiresAt: Time }),
      202: Held.extend({ url: z.url() }),
    },
    async handler({ caller, params, query: { tenant = caller.tenant }, body }, reply) {
      if (!auth.settings.personalTokens)
        throw new Problem(403, 'forbidden', 'Links are switched off with personal tokens.');
      if (!mayManage(caller, tenant)) throw problemFor(notAnAdmin);
      const account = await reads.account(accountKey(tenant, params.id));
      if (!account) throw problemFor(noSuchPrincipal);
      if (account.principal.kind !== 'person')
        throw new Problem(400, 'invalid_request', 'Only a person can sign in.');
      const code = newSecret();
      // A revision that changes nothing, so that the log shows who could have acted as this person.
      const noting = changePrincipal(caller, tenant, params.id, {});
      const made = await changeOrAsk(parts, reply, noting, { linkHash: sha256(code) });
      const isHeld = 'payloadHash' in made;
      const expires = Date.now() + (isHeld ? heldLinkMs : linkMs);
      await auth.sessions.open(isHeld ? 'held-link' : 'link', account, expires, code);
      // In the fragment, the code reaches no log and no link preview.
      const next = body?.next ? `&next=${encodeURIComponent(body.next).replaceAll('%2F', '/')}` : '';
      const url = `${auth.origin()}/sign-in#code=${code}${next}`;
      return isHeld ? { ...made, url } : { url, expiresAt: toTime(expires) };
    },
  });

  route(api, 'POST /principals/:id/token', {
    ...onPrincipal,
    operationId: 'rotateToken',
    summary: "Replace a principal's token",
    response: { 200: WithToken, 202: HeldToken },
    async handler({ caller, params, query: { tenant = caller.tenant } }, reply) {
      const { token, tokenHash } = newToken();
      const rotating = changePrincipal(caller, tenant, params.id, { tokenHash });
      return { ...(await changeOrAsk(parts, reply, rotating, { tokenHash })), token };
    },
  });
}
