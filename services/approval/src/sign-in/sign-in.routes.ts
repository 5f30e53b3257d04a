import { sha256 } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import type { Identity } from './identity.rules.ts';
import type { Account } from '../core/state.rules.ts';
import { type Auth, unauthenticated } from './auth.ts';
import { type Api, route } from '../core/api.ts';
import { whySecretWaits } from '../people/waiting-changes.ts';

const flowSeconds = 600;
const flowsMax = 4;

/** A page of the console. Anything else could send a person elsewhere after they sign in. */
export const NextPath = z
  .string()
  .max(512)
  .regex(/^\/(?![/\\])[!-~]*$/, 'expected a path, such as /history');

const Flow = z.object({ state: z.string(), nonce: z.string(), verifier: z.string(), next: NextPath });

/** The ways into and out of a console session. */
export function signInRoutes(api: Api, { context, reads }: Parts, auth: Auth): void {
  const { provider, settings, origin } = auth;
  api.addHook('onRequest', async (request, reply) => {
    reply.header('cache-control', 'no-store');
    if (request.method === 'POST') auth.requireOwnOrigin(request);
  });

  async function admit(reply: FastifyReply, account: Account | undefined, refusal: string) {
    if (!settings.personalTokens || account?.principal.kind !== 'person' || account.principal.disabled)
      throw unauthenticated(refusal);
    await auth.signIn(reply, 'token', account);
    return reply.status(204).send();
  }

  async function refuseIfWaiting(what: 'link' | 'token', secret: string): Promise<void> {
    const why = await whySecretWaits(reads, what, sha256(secret));
    if (why) throw unauthenticated(why);
  }

  route(api, 'GET /methods', {
    hide: true,
    handler: async () => ({
      oidc: Boolean(provider),
      tokens: settings.personalTokens,
      origin: origin(),
    }),
  });

  route(api, 'POST /link', {
    hide: true,
    body: z.strictObject({ code: z.string() }),
    async handler({ body: { code } }, reply) {
      // Asked first, so that a link whose approval comes meanwhile is not called refused.
      await refuseIfWaiting('link', code);
      const held = await auth.sessions.find(code, ['held-link']);
      if (held && held.link?.hash !== sha256(code))
        throw unauthenticated(
          'This link was not approved by a second admin, or a later one has replaced it. Ask for another.',
        );
      if (held?.link && held.link.until <= Date.now())
        throw unauthenticated('This link was approved over an hour ago, and is too old. Ask for another.');
      const account = await auth.sessions.take(code, ['link', 'held-link']);
      return admit(reply, account, 'This link has been used, or is too old. Ask for another.');
    },
  });

  route(api, 'POST /token', {
    hide: true,
    body: z.strictObject({ token: z.string().trim() }),
    async handler({ body: { token } }, reply) {
      const account = await auth.byOwnToken(token);
      if (!account) await refuseIfWaiting('token', token);
      return admit(reply, account, "This is not a person's token, or it has been replaced.");
    },
  });

  route(api, 'POST /sign-out', {
    hide: true,
    async handler(request, reply) {
      await auth.signOut(request, reply);
      return reply.status(204).send();
    },
  });

  if (!provider) return;
  // One for each attempt, since two tabs may be on their way at once.
  const flowCookie = (state: string) => `${auth.cookieName}-flow-${sha256(state).slice(0, 8)}`;
  // Lax, because the way back starts at the provider's site.
  const flowOptions = { ...auth.cookieOptions, sameSite: 'lax', maxAge: flowSeconds } as const;

  function fail(reply: FastifyReply, error: unknown, next = '/', subject?: string) {
    context.log.warn({ err: error }, 'a sign-in failed');
    const code = error instanceof Problem ? error.code : 'sign_in_failed';
    const told = new URLSearchParams({ error: code });
    if (next !== '/') told.set('next', next);
    if (code === 'name_taken' && subject) told.set('subject', subject);
    return reply.redirect(`/sign-in?${told.toString()}`);
  }

  route(api, 'GET /oidc', {
    hide: true,
    querystring: z.object({ next: NextPath.catch('/'), prompt: z.literal('login').optional() }),
    async handler({ query: { next, prompt }, cookies }, reply) {
      try {
        const { location, flow } = await provider.begin(`${origin()}/auth/oidc/callback`, prompt);
        const abandoned = Object.keys(cookies).filter((name) => name.startsWith(`${auth.cookieName}-flow-`));
        for (const name of abandoned.slice(0, -flowsMax)) reply.clearCookie(name, flowOptions);
        return reply
          .setCookie(flowCookie(flow.state), new URLSearchParams({ ...flow, next }).toString(), flowOptions)
          .redirect(location);
      } catch (error) {
        return fail(reply, error, next);
      }
    },
  });

  route(api, 'GET /oidc/callback', {
    hide: true,
    async handler(request, reply) {
      const callback = new URL(request.url, origin());
      const cookie = flowCookie(callback.searchParams.get('state') ?? '');
      const flow = Flow.safeParse(Object.fromEntries(new URLSearchParams(request.cookies[cookie]))).data;
      reply.clearCookie(cookie, flowOptions);
      let identity: Identity | undefined;
      try {
        if (!flow) throw new Error('this browser did not start it, or took too long');
        identity = await provider.finish(callback, flow);
        const { id, unusedGroups: groups = [] } = identity;
        if (groups.length > 0)
          context.log.info({ id, groups }, 'groups gave no role: see SECONDKEY_OIDC_ROLE_MAP');
        const account = await auth.byIdentity(identity);
        if (account.principal.disabled) throw new Problem(403, 'disabled', 'This person is disabled.');
        await auth.signIn(reply, 'oidc', account);
        return reply.redirect(flow.next);
      } catch (error) {
        return fail(reply, error, flow?.next, identity?.login.subject);
      }
    },
  });
}
