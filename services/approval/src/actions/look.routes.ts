import { Call, Look, questions } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { Parts } from '../parts.ts';
import { type Api, route } from '../core/api.ts';

export function lookRoute(api: Api, { context }: Parts): void {
  route(api, 'POST /look', {
    operationId: 'look',
    summary:
      "What policy would like to know of the agent's disk before this call is proposed. Stores nothing",
    body: Call,
    response: { 200: Look },
    // The answer is about as large as the call.
    config: { answerBytes: 0 },
    async handler({ caller, body }) {
      if (caller.kind !== 'agent')
        throw new Problem(403, 'forbidden', 'Only an agent can ask what to look at.');
      return context.ask(questions.look, { ...body, agent: caller.id, owner: caller.owner });
    },
  });
}
