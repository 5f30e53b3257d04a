import { defaultTenant, Proof, questions } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { Parts } from '../parts.ts';
import { noSuchAction } from '../rules/refusal.ts';
import { canSee, isAdmin } from '../rules/state.ts';
import { ActionParams } from './actions.ts';
import { type Api, problemFor, responses } from './api.ts';
import { sendEvidence } from './audit.ts';

export function proofRoutes(api: Api, { context, reads }: Parts): void {
  api.get(
    '/actions/:id/proof',
    {
      schema: {
        operationId: 'proof',
        summary: 'Evidence for an action and its edits, which can be checked offline',
        params: ActionParams,
        response: responses({ 200: Proof }),
      },
    },
    async ({ caller, params: { id } }, reply) => {
      // A proof shows its voters' sign-ins and passkeys, which a reviewer has no need of.
      const isAuditor = caller.kind === 'person' && caller.roles.includes('auditor');
      if (!isAuditor && !isAdmin(caller))
        throw new Problem(403, 'forbidden', 'Only a person who is an auditor or an admin can have a proof.');
      const ofDeployment = caller.tenant === defaultTenant;
      const action = (await reads.action(id))?.action;
      if (!action || !(canSee(caller, action) || (isAuditor && ofDeployment))) throw problemFor(noSuchAction);

      // One policy file serves every tenant, and may name any of them.
      const wanted = { id, tenant: action.tenant, revision: action.revision, withPolicy: ofDeployment };
      const answer = await context.ask(questions.prove, wanted);
      if ('proof' in answer) return sendEvidence(reply, answer.proof);
      throw new Problem(answer.code === 'unprovable' ? 409 : 503, answer.code, answer.message);
    },
  );
}
