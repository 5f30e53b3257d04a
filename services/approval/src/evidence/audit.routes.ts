import {
  AnchorInfo,
  asciiJson,
  Cosigned,
  defaultTenant,
  LastAnchor,
  LogPage,
  PolicyHistory,
  PolicyHistoryQuery,
  type Principal,
  Proof,
  questions,
} from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { ActionParams } from '../actions/actions.routes.ts';
import { type Api, problemFor, route } from '../core/api.ts';
import { noSuchAction } from '../core/refusal.rules.ts';
import { isAdmin } from '../core/state.rules.ts';

/** There is one log for all tenants, so only the deployment's own auditors may read it. */
function requireAuditor({ tenant, roles }: Principal, or = 'auditor'): void {
  if (tenant === defaultTenant && (roles.includes('auditor') || roles.includes(or))) return;
  throw new Problem(403, 'forbidden', `Only an auditor of the ${defaultTenant} tenant can do this.`);
}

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

/** In ASCII, as the answer is often saved through a shell that would change any other character. */
const sendEvidence = (reply: FastifyReply, evidence: LogPage | Proof) =>
  reply.type('application/json').send(asciiJson(evidence));

export function auditRoutes(api: Api, { context, reads }: Parts): void {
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

  route(api, 'GET /policy/history', {
    operationId: 'policyHistory',
    summary: 'Each time that a version of the policy came into force, the latest first',
    querystring: PolicyHistoryQuery,
    response: { 200: PolicyHistory },
    async handler({ caller, query }) {
      // One policy file serves every tenant, and may name any of them.
      const isEntitled = isAdmin(caller) || caller.roles.includes('auditor');
      if (!isEntitled || caller.tenant !== defaultTenant)
        throw new Problem(
          403,
          'forbidden',
          `Only an admin or an auditor of the ${defaultTenant} tenant can read the policy.`,
        );
      return context.ask(questions.policyHistory, query);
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

  route(api, 'POST /audit/cosignatures', {
    operationId: 'cosign',
    summary: 'Ask the witnesses now, and tie their checkpoint to the log of this size',
    body: questions.cosign.query,
    response: { 200: Cosigned },
    async handler(request) {
      await request.confirmCaller();
      requireAuditor(request.caller);
      const cosigned = await context.ask(questions.cosign, request.body);
      if (cosigned) return cosigned;
      throw new Problem(404, 'not_found', 'The audit service has no SECONDKEY_WITNESSES.');
    },
  });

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
