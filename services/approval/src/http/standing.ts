import type { FastifyRequest } from 'fastify';
import type { Parts } from '../parts.ts';
import { accountKey } from '../rules/state.ts';
import type { Auth } from '../sign-in/auth.ts';
import type { Api } from './api.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /**
     * Throws if the caller has lost its access since the request began. A request that stays open calls it
     * between learning something and sending it. It asks the database, so it holds across copies.
     */
    confirmCaller(): Promise<void>;
  }
}

export function confirmCallers(api: Api, { reads }: Parts, auth: Auth): void {
  api.decorateRequest('confirmCaller', async function (this: FastifyRequest) {
    const { tenant, id, revision } = this.caller;
    // Every revocation is a new revision, and this lookup is shared by all who ask at once.
    const account = await reads.account(accountKey(tenant, id));
    if (account?.principal.revision !== revision) this.caller = await auth.authenticate(this);
  });
}
