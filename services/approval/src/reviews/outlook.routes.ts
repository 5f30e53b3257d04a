import { Action, JsonObjectSchema, payloadOf, type Principal, Time } from '@secondkey/protocol';
import { z } from 'zod';
import { holdUpOf } from './hold-ups.ts';
import type { Parts } from '../parts.ts';
import { tookEffect } from '../actions/history.rules.ts';
import { emptySeat } from './warnings.rules.ts';
import { hasConflict, isReviewer, isUnpinned, unlessLapsed } from './review.rules.ts';
import { canSee } from '../core/audience.rules.ts';
import { type ActionState, accountKey } from '../core/state.rules.ts';
import { ActionParams, readAction } from '../actions/actions.routes.ts';
import { type Api, requirePerson, route } from '../core/api.ts';

const peopleMax = 1000;

const Outlook = z
  .object({
    isBarred: z.boolean().describe('The caller may not approve: they edited it, or it is on their behalf.'),
    notPinned: z
      .boolean()
      .describe("The caller may not approve: the reviewers' file lacks their role or passkey."),
    inVain: z.string().describe('Why policy would block it, on the facts as they are now.'),
    fresh: z.object({ facts: JsonObjectSchema, at: Time.optional() }).describe('The facts as they are now.'),
    lapsed: z
      .array(z.string())
      .describe('Voters who have lost the role or passkey with which they approved.'),
    emptySeat: z.array(z.string()).describe('The roles of a seat that no enabled person can fill.'),
    alike: z
      .array(Action.pick({ id: true, status: true, receipt: true, summary: true, createdAt: true }))
      .describe('Calls of the same tool on the same resource that ran or still may.'),
    waiting: z.string().describe('Why an approved call has not started.'),
  })
  .partial();
type Outlook = z.infer<typeof Outlook>;

export function outlookRoutes(api: Api, parts: Parts): void {
  route(api, 'GET /actions/:id/outlook', {
    operationId: 'outlook',
    summary: 'What has changed around a pending or approved action. Changes nothing',
    params: ActionParams,
    response: { 200: Outlook },
    async handler({ caller, params }): Promise<Outlook> {
      const state = await readAction(parts, requirePerson(caller), params.id);
      return state.action.status === 'pending'
        ? ofPending(parts, caller, state)
        : { waiting: await holdUpOf(parts, params.id) };
    },
  });
}

async function ofPending(parts: Parts, caller: Principal, state: ActionState): Promise<Outlook> {
  const { reads } = parts;
  const { action, voters } = state;
  const accountOf = (id: string) => reads.account(accountKey(action.tenant, id));
  const [answer, own, accounts, people, others] = await Promise.all([
    // Facts are read with the policy service's credentials, so only for those who could vote.
    isReviewer(caller, action)
      ? parts.evaluate({ payload: payloadOf(action), edit: action.edit, facts: null })
      : undefined,
    accountOf(caller.id),
    Promise.all(voters.map(({ id }) => accountOf(id))),
    reads.principals(action.tenant, '', peopleMax),
    reads.sharingResource(state),
  ]);
  const now = answer instanceof Error || answer?.data.code === 'facts_unavailable' ? undefined : answer?.data;
  return {
    isBarred: hasConflict(caller, own, state),
    notPinned: isUnpinned(parts.pins(), caller, action),
    inVain: now?.verdict === 'block' ? `Policy now blocks it: ${now.reason}` : undefined,
    fresh: now && { facts: now.facts, at: now.evaluatedAt },
    lapsed: voters
      .filter((voter, index) => !unlessLapsed(voter, accounts[index], action, Date.now()))
      .map(({ id }) => id),
    emptySeat: people.more ? undefined : emptySeat(state, people.items),
    alike: others
      .map((other) => other.action)
      .filter((other) => canSee(caller, other))
      .filter((other) => other.tool === action.tool && (!other.final || tookEffect(other)))
      .map(({ id, status, receipt, summary, createdAt }) => ({ id, status, receipt, summary, createdAt })),
  };
}
