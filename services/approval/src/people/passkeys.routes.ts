import {
  Assertion,
  Decision,
  endorsementChallenge,
  JsonObjectSchema,
  needsEndorsement,
  Passkey,
  Principal,
  voteChallenge,
} from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { enrol, permitPasskey, removePasskey } from './passkeys.rules.ts';
import type { Auth } from '../sign-in/auth.ts';
import { ActionParams, readAction } from '../actions/actions.routes.ts';
import { type Api, responses, unlessRefused } from '../core/api.ts';
import { changeOrAsk, Held } from './changing.ts';
import { onPrincipal } from './principals.routes.ts';

// The library brings a certificate parser, which most processes never need.
const webauthn = () => import('../sign-in/webauthn.ts');

export const AssertionBody = z
  .object({ id: Passkey.shape.id, response: Assertion.omit({ passkey: true }) })
  .transform(({ id, response }): Assertion => ({ passkey: id, ...response }))
  .describe("WebAuthn's AuthenticationResponseJSON.");

const registration = JsonObjectSchema.describe("WebAuthn's RegistrationResponseJSON.");

/** An access token that a person gave to some frontend must not be enough to enrol a passkey. */
async function requireSession({ headers }: FastifyRequest): Promise<void> {
  if (headers.authorization !== undefined)
    throw new Problem(403, 'forbidden', 'Add a passkey in the console.');
}

export function passkeyRoutes(api: Api, parts: Parts, { origin }: Auth): void {
  const { deployment } = parts.context.trust;

  api.get(
    '/actions/:id/passkey-options',
    {
      schema: {
        operationId: 'passkeyOptions',
        summary: 'What to ask an authenticator for, to cast this vote',
        params: ActionParams,
        querystring: z.strictObject({ decision: Decision, emergency: z.stringbool().optional() }),
      },
    },
    async ({ caller, params, query }) => {
      const { action } = await readAction(parts, caller, params.id);
      return (await webauthn()).requestOptions(
        origin(),
        caller,
        voteChallenge(action, query.decision, query.emergency),
      );
    },
  );

  api.get(
    '/me/passkeys/options',
    { onRequest: requireSession, schema: { hide: true } },
    async ({ caller }) => ({
      options: await (await webauthn()).creationOptions(deployment, origin(), caller),
      needsEndorsement: needsEndorsement(caller, Date.now()),
    }),
  );

  api.post(
    '/me/passkeys/endorsement',
    { onRequest: requireSession, schema: { hide: true, body: z.strictObject({ registration }) } },
    async ({ caller, body }) => {
      const { readRegistration, requestOptions } = await webauthn();
      const added = await readRegistration(deployment, origin(), caller, body.registration);
      return requestOptions(origin(), caller, endorsementChallenge(caller, added));
    },
  );

  api.post(
    '/me/passkeys',
    {
      onRequest: requireSession,
      schema: {
        hide: true,
        body: z.strictObject({ registration, assertion: AssertionBody.optional(), name: Passkey.shape.name }),
      },
    },
    async ({ caller, body }, reply) => {
      const added = await (await webauthn()).readRegistration(
        deployment,
        origin(),
        caller,
        body.registration,
      );
      return changeOrAsk(
        parts,
        reply.status(201),
        enrol(caller, { ...added, ...(body.name && { name: body.name }) }, body.assertion),
      );
    },
  );

  api.post(
    '/principals/:id/passkey-permit',
    {
      schema: {
        ...onPrincipal,
        operationId: 'permitPasskey',
        summary: 'Let another person add one passkey within a day, without one that they have',
        response: responses({ 200: Principal, 202: Held }),
      },
    },
    ({ caller, params, query: { tenant = caller.tenant } }, reply) =>
      changeOrAsk(parts, reply, permitPasskey(caller, tenant, params.id)),
  );

  api.delete(
    '/principals/:id/passkeys/:passkey',
    {
      schema: {
        ...onPrincipal,
        params: onPrincipal.params.extend({ passkey: Passkey.shape.id }),
        operationId: 'removePasskey',
        summary: "Remove another person's passkey",
        response: responses({ 200: Principal }),
      },
    },
    async ({ caller, commit, params, query: { tenant = caller.tenant } }) =>
      unlessRefused(await commit(removePasskey(caller, tenant, params.id, params.passkey))),
  );
}
