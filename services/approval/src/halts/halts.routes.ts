import { Halt, limits, Name } from '@secondkey/protocol';
import { z } from 'zod';
import { checkScope } from './halts.sql.ts';
import type { Parts } from '../parts.ts';
import { halt, resume } from './halts.rules.ts';
import { isAdmin } from '../core/state.rules.ts';
import { type Api, requirePerson, route, unlessRefused } from '../core/api.ts';

export function haltRoutes(api: Api, { context, reads }: Parts): void {
  route(api, 'POST /halts', {
    operationId: 'halt',
    summary: "Stop execution in the caller's tenant, or only that of some tools or agents",
    body: z.strictObject({
      reason: z.string().min(1).max(limits.commentLengthMax),
      tool: Halt.shape.tool.unwrap().optional().describe('A name, or a pattern with * for any text.'),
      agent: Halt.shape.agent.unwrap().optional().describe('An id, or such a pattern.'),
    }),
    response: { 201: Halt },
    async handler(request, reply) {
      await request.confirmCaller();
      const { caller, commit, body } = request;
      // Anybody else is refused below, and learns no names.
      if (isAdmin(caller)) await checkScope(context, caller.tenant, body);
      const placed = unlessRefused(await commit(halt(caller, body)));
      return reply.status(201).send(placed);
    },
  });

  route(api, 'GET /halts', {
    operationId: 'listHalts',
    summary: 'List the halts in force',
    response: { 200: z.object({ items: z.array(Halt) }) },
    handler: async ({ caller }) => ({ items: await reads.halts(requirePerson(caller).tenant) }),
  });

  route(api, 'DELETE /halts/:id', {
    operationId: 'resume',
    summary: 'Lift a halt',
    params: z.object({ id: Name }),
    response: { 204: z.null() },
    async handler({ caller, commit, params }, reply) {
      unlessRefused(await commit(resume(caller, params.id)));
      return reply.status(204).send(null);
    },
  });
}
