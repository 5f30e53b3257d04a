import {
  AnchorInfo,
  asciiJson,
  defaultTenant,
  LastAnchor,
  LogPage,
  type Principal,
  type Proof,
  questions,
} from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { type Api, route } from '../core/api.ts';

/** There is one log for all tenants, so only the deployment's own auditors may read it. */
function requireAuditor({ tenant, roles }: Principal, or = 'auditor'): void {
  if (tenant === defaultTenant && (roles.includes('auditor') || roles.includes(or))) return;
  throw new Problem(403, 'forbidden', `Only an auditor of the ${defaultTenant} tenant can do this.`);
}

/** In ASCII, as the answer is often saved through a shell that would change any other character. */
export const sendEvidence = (reply: FastifyReply, evidence: LogPage | Proof) =>
  reply.type('application/json').send(asciiJson(evidence));

export function auditRoutes(api: Api, { context }: Parts): void {
  route(api, 'GET /audit/entries', {
    operationId: 'readLog',
    summary: 'Read the audit log from a sequence number',
    querystring: z.strictObject({
      from: z.coerce.number().int().nonnegative().default(0),
      limit: z.coerce.number().int().min(0).max(1000).default(1000),
    }),
    response: { 200: LogPage },
    async handler({ caller, query }, reply) {
      requireAuditor(caller);
      return sendEvidence(reply, await context.ask(questions.readLog, query));
    },
  });

  route(api, 'GET /audit/anchors/last', {
    operationId: 'lastAnchor',
    summary: "The last anchor, and the log's size now",
    response: { 200: LastAnchor },
    async handler({ caller }) {
      requireAuditor(caller, 'admin');
      return context.ask(questions.lastAnchor, {});
    },
  });

  route(api, 'POST /audit/anchors', {
    operationId: 'anchor',
    summary: 'Anchor the log now',
    response: { 201: AnchorInfo },
    async handler(request, reply) {
      await request.confirmCaller();
      requireAuditor(request.caller);
      const answer = await context.ask(questions.anchor, {});
      if ('refused' in answer) throw new Problem(409, 'anchor_refused', answer.refused);
      return reply.status(201).send(answer.anchor);
    },
  });
}
