import { createPublicKey } from 'node:crypto';
import { JsonObjectSchema, Name, Principal, PublicKey, publicKeyOf, Time, toTime } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { addPrincipal, changePrincipal, mayManage, notAnAdmin } from '../rules/principals.ts';
import { accountKey } from '../rules/state.ts';
import { type Auth, newToken } from '../sign-in/auth.ts';
import { type Api, PageLimit, pageOf, problemFor, responses, unlessRefused } from './api.ts';
import { NextPath } from './sign-in.ts';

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

const roles = z.array(Name).max(64);
const keys = z.array(AnyPublicKey).max(16);
const subject = z.string().min(1).max(255).describe('Who the person is at the identity provider.');
const linkMs = 3_600_000;
const WithToken = Principal.extend({ token: z.string().describe('Shown once.') });

const TenantQuery = z.strictObject({ tenant: Name.optional() });
export const onPrincipal = { params: z.object({ id: Name }), querystring: TenantQuery };

export function principalRoutes(api: Api, { reads }: Parts, auth: Auth): void {
  function loginOf(subject: string) {
    const issuer = auth.settings.oidc?.SECONDKEY_OIDC_ISSUER;
    if (!issuer)
      throw new Problem(400, 'invalid_request', 'subject: this deployment has no identity provider.');
    return { issuer, subject };
  }

  api.get(
    '/me',
    { schema: { operationId: 'me', summary: 'Who the caller is', response: responses({ 200: Principal }) } },
    async ({ caller }) => caller,
  );

  api.post(
    '/principals',
    {
      schema: {
        operationId: 'addPrincipal',
        summary: 'Add an agent or a person',
        body: z.strictObject({
          id: Name,
          kind: Principal.shape.kind,
          roles: roles.default([]),
          tenant: Name.optional(),
          keys: keys.default([]),
          subject: subject.optional(),
        }),
        response: responses({ 201: WithToken }),
      },
    },
    async ({ caller, commit, body }, reply) => {
      const { token, tokenHash } = newToken();
      const login = body.subject === undefined ? undefined : loginOf(body.subject);
      const added = await commit(addPrincipal(caller, { tenant: caller.tenant, ...body, login }, tokenHash));
      return reply.status(201).send({ ...unlessRefused(added), token });
    },
  );

  api.get(
    '/principals',
    {
      schema: {
        operationId: 'listPrincipals',
        summary: 'List principals',
        querystring: TenantQuery.extend({ cursor: Name.optional(), limit: PageLimit }),
        response: responses({ 200: pageOf(Principal) }),
      },
    },
    async ({ caller, query: { tenant = caller.tenant, cursor = '', limit } }) => {
      if (!mayManage(caller, tenant)) throw problemFor(notAnAdmin);
      const { items, more } = await reads.principals(tenant, cursor, limit);
      return { items, nextCursor: (more && items.at(-1)?.id) || null };
    },
  );

  api.patch(
    '/principals/:id',
    {
      schema: {
        ...onPrincipal,
        operationId: 'changePrincipal',
        summary: "Change a principal's roles or keys, or disable it",
        body: z
          .strictObject({
            roles,
            keys,
            disabled: z.boolean(),
            subject: subject.nullable(),
            ifRevision: z.int().describe('Change it only if this is still its revision.'),
          })
          .partial(),
        response: responses({ 200: Principal }),
      },
    },
    async ({ caller, commit, params, query: { tenant = caller.tenant }, body: { subject, ...changes } }) => {
      const login = subject === undefined ? {} : { login: subject === null ? null : loginOf(subject) };
      return unlessRefused(
        await commit(changePrincipal(caller, tenant, params.id, { ...changes, ...login })),
      );
    },
  );

  api.post(
    '/principals/:id/sign-in-link',
    {
      schema: {
        ...onPrincipal,
        operationId: 'signInLink',
        summary: 'A link that signs a person in to the console, once',
        body: z.strictObject({ next: NextPath.optional() }).nullish(),
        response: responses({ 200: z.object({ url: z.url(), expiresAt: Time }) }),
      },
    },
    async ({ caller, commit, params, query: { tenant = caller.tenant }, body }) => {
      if (!auth.settings.personalTokens)
        throw new Problem(403, 'forbidden', 'Links are switched off with personal tokens.');
      // A revision that changes nothing, so that the log shows who could have acted as this person.
      const { kind } = unlessRefused(await commit(changePrincipal(caller, tenant, params.id, {})));
      const account = await reads.account(accountKey(tenant, params.id));
      if (!account || kind !== 'person')
        throw new Problem(400, 'invalid_request', 'Only a person can sign in.');
      const expires = Date.now() + linkMs;
      const code = await auth.sessions.open('link', account, expires);
      // In the fragment, the code reaches no log and no link preview.
      const next = body?.next ? `&next=${encodeURIComponent(body.next).replaceAll('%2F', '/')}` : '';
      return { url: `${auth.origin()}/sign-in#code=${code}${next}`, expiresAt: toTime(expires) };
    },
  );

  api.post(
    '/principals/:id/token',
    {
      schema: {
        ...onPrincipal,
        operationId: 'rotateToken',
        summary: "Replace a principal's token",
        response: responses({ 200: WithToken }),
      },
    },
    async ({ caller, commit, params, query: { tenant = caller.tenant } }) => {
      const { token, tokenHash } = newToken();
      return {
        ...unlessRefused(await commit(changePrincipal(caller, tenant, params.id, { tokenHash }))),
        token,
      };
    },
  );
}
