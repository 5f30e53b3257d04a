import { defaultTenant, type Principal, Proof, questions } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { Parts } from '../parts.ts';
import { noSuchAction } from '../core/refusal.rules.ts';
import { isAdmin } from '../core/state.rules.ts';
import { ActionParams } from '../actions/actions.routes.ts';
import { type Api, problemFor, route } from '../core/api.ts';
import { sendEvidence } from './audit.routes.ts';

/** The tenant whose proofs and reports the caller may have, or null for every tenant. A reviewer has no need of either. */
export function tenantOfEvidence(caller: Principal): string | null {
  const isAuditor = caller.kind === 'person' && caller.roles.includes('auditor');
  if (!isAuditor && !isAdmin(caller))
    throw new Problem(
      403,
      'forbidden',
      'Only a person who is an auditor or an admin can have a proof or a report.',
    );
  return isAuditor && caller.tenant === defaultTenant ? null : caller.tenant;
}

export function proofRoutes(api: Api, { context, reads }: Parts): void {
  route(api, 'GET /actions/:id/proof', {
    operationId: 'proof',
    summary: 'Evidence for an action and its edits, which can be checked offline',
    params: ActionParams,
    response: { 200: Proof },
    async handler({ caller, params: { id } }, reply) {
      const tenant = tenantOfEvidence(caller);
      const action = (await reads.action(id))?.action;
      if (!action || (tenant ?? action.tenant) !== action.tenant) throw problemFor(noSuchAction);

      // One policy file serves every tenant, and may name any of them.
      const wanted = {
        id,
        tenant: action.tenant,
        revision: action.revision,
        withPolicy: caller.tenant === defaultTenant,
      };
      const answer = await context.ask(questions.prove, wanted);
      if ('proof' in answer) return sendEvidence(reply, answer.proof);
      throw new Problem(answer.code === 'unprovable' ? 409 : 503, answer.code, answer.message);
    },
  });
}
