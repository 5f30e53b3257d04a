import { Action, Claim, type ClaimAnswer, kinds, Outcome, peekKind, Time } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { z } from 'zod';
import { ActionParams, readAction } from '../actions/actions.routes.ts';
import { report } from '../actions/outcome.rules.ts';
import { type Api, route, unlessRefused } from '../core/api.ts';
import type { Parts } from '../parts.ts';

const { nonce } = Claim.shape;

export const Claimed = Action.extend({
  grant: z.object({
    statement: z.string(),
    expiresAt: Time.describe('Start the call before this, or not at all.'),
  }),
});

/** A grant as its claimant is told of it. */
export function grantIn(statement: string): z.infer<typeof Claimed>['grant'] {
  const expiresAt = peekKind(statement, kinds.action)?.claims.grant?.expiresAt;
  if (!expiresAt) throw new Error('a stored grant cannot be read');
  return { statement, expiresAt };
}

const waitDetails: Record<(ClaimAnswer & { outcome: 'wait' })['code'], string> = {
  halted: 'Execution is halted',
  resource_busy: 'Another action is using the same resource',
  limit_full: 'Other calls have filled the limit',
  recheck_unavailable: 'Policy or its facts cannot be reached',
  policy_differs: "The executor's policy file has not caught up",
};

const refusalDetails: Record<string, string> = {
  already_claimed: 'Another nonce has claimed this action. Do not run it.',
  wrong_claimant: 'Only the agent of a tool with run: agent can claim it.',
};

/** The routes for tools that run in the agent's own process. */
export function agentRunRoutes(api: Api, parts: Parts): void {
  route(api, 'POST /actions/:id/claim', {
    operationId: 'claim',
    summary: 'Take the one right to run an approved call',
    params: ActionParams,
    body: z.strictObject({ nonce }),
    response: { 200: Claimed },
    async handler({ caller, commit, params: { id }, body }) {
      const answer = await parts.claims.answer(
        caller,
        { id, nonce: body.nonce, round: 1, called: false },
        commit,
      );
      if (answer.outcome === 'wait') {
        const why = [waitDetails[answer.code], answer.limit ?? []].flat().join(' ');
        throw new Problem(503, answer.code, `${why}. Claim again with the same nonce.`, 1);
      }
      const { action } = await readAction(parts, caller, id);
      if (answer.outcome === 'refused')
        throw new Problem(409, answer.code, refusalDetails[answer.code] ?? action.message);
      return { ...action, grant: grantIn(answer.grant) };
    },
  });

  route(api, 'POST /actions/:id/result', {
    operationId: 'report',
    summary: 'Report what came of a claimed call',
    params: ActionParams,
    body: z.strictObject({ nonce, outcome: Outcome, result: z.unknown().optional() }),
    response: { 200: Action },
    handler: async ({ caller, commit, params, body }) =>
      unlessRefused(await commit(report(caller, params.id, body, await parts.resultMarks(params.id, body))))
        .action,
  });
}
