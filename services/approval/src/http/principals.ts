import { createPublicKey } from 'node:crypto';
import { JsonObjectSchema, Name, Principal, PublicKey, publicKeyOf } from '@secondkey/protocol';
import { z } from 'zod';
import type { Gate } from '../gate.ts';
import { addPrincipal, changePrincipal, mayManage, notAnAdmin } from '../rules/principals.ts';
import { type Api, PageLimit, pageOf, problemFor, responses, unlessRefused } from './api.ts';
import { newToken } from './auth.ts';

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
const WithToken = Principal.extend({ token: z.string().describe('Shown once.') });

const TenantQuery = z.strictObject({ tenant: Name.optional() });
const onPrincipal = { params: z.object({ id: Name }), querystring: TenantQuery };

export function principalRoutes(api: Api, { commit, reads }: Gate): void {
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
        }),
        response: responses({ 201: WithToken }),
      },
    },
    async ({ caller, body }, reply) => {
      const { token, tokenHash } = newToken();
      const added = await commit(addPrincipal(caller, { tenant: caller.tenant, ...body }, tokenHash));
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
        body: z.strictObject({ roles, keys, disabled: z.boolean() }).partial(),
        response: responses({ 200: Principal }),
      },
    },
    async ({ caller, params, query: { tenant = caller.tenant }, body }) =>
      unlessRefused(await commit(changePrincipal(caller, tenant, params.id, body))),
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
    async ({ caller, params, query: { tenant = caller.tenant } }) => {
      const { token, tokenHash } = newToken();
      return {
        ...unlessRefused(await commit(changePrincipal(caller, tenant, params.id, { tokenHash }))),
        token,
      };
    },
  );
}
