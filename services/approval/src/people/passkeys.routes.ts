import {
  Assertion,
  Decision,
  endorsementChallenge,
  hasPermit,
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
import { type Api, route, unlessRefused } from '../core/api.ts';
import { changeOrAsk, Held } from './changing.ts';
import { onPrincipal } from './principals.routes.ts';
import { waitingPasskeys } from './waiting-changes.ts';
import { cancel } from '../actions/close.rules.ts';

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
  const register = async (person: Principal, response: z.infer<typeof registration>) =>
    (await webauthn()).readRegistration(deployment, origin(), person, response);
  const challenge = async (person: Principal, text: string) =>
    (await webauthn()).requestOptions(origin(), person, text);

  route(api, 'GET /actions/:id/passkey-options', {
    operationId: 'passkeyOptions',
    summary: 'What to ask an authenticator for, to cast this vote',
    params: ActionParams,
    querystring: z.strictObject({ decision: Decision, emergency: z.stringbool().optional() }),
    async handler({ caller, params, query }) {
      const { action } = await readAction(parts, caller, params.id);
      return challenge(caller, voteChallenge(action, query.decision, query.emergency));
    },
  });

  route(api, 'GET /me/passkeys/options', {
    hide: true,
    onRequest: requireSession,
    async handler({ caller }) {
      const wouldWait = !caller.hasEnrolled && !hasPermit(caller, Date.now());
      if (wouldWait && (await waitingPasskeys(parts.reads, caller)).length > 0)
        throw new Problem(
          409,
          'already_exists',
          'Your first passkey waits for an admin. To add another in its place, withdraw it.',
        );
      return {
        options: await (await webauthn()).creationOptions(deployment, origin(), caller),
        needsEndorsement: needsEndorsement(caller, Date.now()),
      };
    },
  });

  route(api, 'POST /me/passkeys/endorsement', {
    hide: true,
    body: z.strictObject({ registration }),
    onRequest: requireSession,
    async handler({ caller, body }) {
      return challenge(caller, endorsementChallenge(caller, await register(caller, body.registration)));
    },
  });

  route(api, 'POST /me/passkeys', {
    hide: true,
    body: z.strictObject({ registration, assertion: AssertionBody.optional(), name: Passkey.shape.name }),
    onRequest: requireSession,
    async handler({ caller, commit, body }, reply) {
      const added = await register(caller, body.registration);
      const enrolling = enrol(caller, { ...added, ...(body.name && { name: body.name }) }, body.assertion);
      const answer = await changeOrAsk(parts, reply.status(201), enrolling);
      // One that still waits to be the first could no longer be, so no admin is left to approve it in vain.
      const overtaken = 'payloadHash' in answer ? [] : await waitingPasskeys(parts.reads, caller);
      for (const { action } of overtaken)
        await commit(cancel(caller, action, 'Another passkey was added first.'));
      return answer;
    },
  });

  route(api, 'POST /principals/:id/passkey-permit', {
    ...onPrincipal,
    operationId: 'permitPasskey',
    summary: 'Let another person add one passkey within a day, without one that they have',
    response: { 200: Principal, 202: Held },
    handler: ({ caller, params, query: { tenant = caller.tenant } }, reply) =>
      changeOrAsk(parts, reply, permitPasskey(caller, tenant, params.id)),
  });

  route(api, 'DELETE /principals/:id/passkeys/:passkey', {
    ...onPrincipal,
    params: onPrincipal.params.extend({ passkey: Passkey.shape.id }),
    operationId: 'removePasskey',
    summary: "Remove another person's passkey",
    response: { 200: Principal },
    handler: async ({ caller, commit, params, query: { tenant = caller.tenant } }) =>
      unlessRefused(await commit(removePasskey(caller, tenant, params.id, params.passkey))),
  });
}
