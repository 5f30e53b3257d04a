import type { FastifyRequest } from 'fastify';
import type { Parts } from '../parts.ts';
import { asCaller, Lapsed } from './caller.rules.ts';
import { accountKey } from '../core/state.rules.ts';
import type { Auth } from '../sign-in/auth.ts';
import type { Commit } from '../core/commit.ts';
import { type Api, problemFor } from '../core/api.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** The commit for routes. It throws, and runs nothing, if the caller has lost its credential or a role. */
    commit: Commit;
    /**
     * Throws if the caller has lost its access since the request began. A request that has waited, for its
     * body or for news, calls it before it answers without a commit. It asks the database, so it holds across copies.
     */
    confirmCaller(): Promise<void>;
  }
}

/** Gives the step that identifies a request's caller, who may have lost their access by the time that it acts. */
export function trackCallers(api: Api, { commit, reads }: Parts, auth: Auth) {
  api.decorateRequest('caller');
  api.decorateRequest('commit');
  api.decorateRequest('confirmCaller', async function (this: FastifyRequest) {
    const { tenant, id, owner, revision } = this.caller;
    // Every revocation is a new revision, its own or its owner's, and this lookup is shared by all who ask at once.
    const account = await reads.account(accountKey(tenant, id));
    if (owner || account?.principal.revision !== revision)
      this.caller = (await auth.authenticate(this)).principal;
  });
  // A sign-out, or the expiry of a session or an access token, changes no row that a commit could check.
  api.addHook('preHandler', async (request) => {
    if (request.caller.kind === 'person' && request.method !== 'GET') await auth.authenticate(request);
  });

  return async (request: FastifyRequest): Promise<void> => {
    const caller = await auth.authenticate(request);
    request.caller = caller.principal;
    request.commit = async (command) => {
      const result = await commit(asCaller(caller, command));
      if (result instanceof Lapsed) throw problemFor(result);
      return result;
    };
  };
}
