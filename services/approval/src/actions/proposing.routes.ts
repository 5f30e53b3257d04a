import { actionId, Call, Claim, IdempotencyKey, limits, readTrace, sha256 } from '@secondkey/protocol';
import { z } from 'zod';
import { Claimed, grantIn } from '../claims/agent-run.routes.ts';
import { type Api, route, unlessRefused } from '../core/api.ts';
import { clientLeft } from '../load/admission.ts';
import type { Parts } from '../parts.ts';
import { proposeJudged } from './direct.rules.ts';
import { propose, sizeOf } from './propose.rules.ts';
import { endsWait, waitFor, WaitQuery } from './waiting.ts';

/** A client counts its grant's time from when it asked, so one that has queued for longer claims by itself. */
const claimWithinMs = limits.grantMs / 4;
/** A larger call would be in memory several times over while it is judged. */
const directBytesMax = 64 * 1024;

// The IETF draft sends the key as a quoted string, and most clients send it bare.
const unquote = (key: string) => /^"(.*)"$/.exec(key)?.[1]?.replace(/\\(["\\])/g, '$1') ?? key;

const Headers = z.looseObject({
  'idempotency-key': z
    .string('send an Idempotency-Key header that is unique to this call')
    .transform(unquote)
    .pipe(IdempotencyKey),
  'secondkey-nonce': Claim.shape.nonce
    .optional()
    .describe('Claims a run: agent call that nobody need be asked about.'),
});

const Proposed = Claimed.partial({ grant: true });

export function proposingRoute(api: Api, parts: Parts): void {
  const { context, limits: agentLimits, pacing, metrics } = parts;

  route(api, 'POST /actions', {
    operationId: 'propose',
    summary: 'Propose a call, or get the action that this idempotency key already made',
    headers: Headers,
    querystring: WaitQuery,
    body: Call,
    response: { 200: Proposed, 201: Proposed },
    // The answer is about as large as the call.
    config: { answerBytes: 0 },
    // Before the body is read, so that a flood is cheap to refuse.
    async onRequest({ caller }) {
      const refused = agentLimits.overRate(caller);
      metrics.proposalAnswered(refused);
      unlessRefused(refused);
    },
    async handler(request, reply) {
      const { caller, commit, headers, query, admission } = request;
      const { 'idempotency-key': idempotencyKey, 'secondkey-nonce': nonce } = headers;
      const id = actionId({ ...context.trust, tenant: caller.tenant, agent: caller.id, idempotencyKey });
      const arrivedAt = Date.now();
      let grant: string | undefined;

      async function store(call: Call, bytes: number) {
        const trace = readTrace(headers);
        // Whoever does not wait has asked for no more than a receipt.
        const isDirect = query.wait > 0 && caller.kind === 'agent' && bytes <= directBytesMax;
        const prompt = isDirect ? await parts.judgeDirectly(caller, id, call, trace) : undefined;
        const verdict = prompt ?? unlessRefused(await parts.screen(caller, id, call, trace));
        const proposal = propose(caller, id, call, {
          trace,
          overLimit: agentLimits.overCap,
          judged: verdict,
          bytes,
        });
        const claimAs = Date.now() - arrivedAt < claimWithinMs && !admission.over.aborted ? nonce : undefined;
        const result = await commit(
          verdict ? proposeJudged(caller, id, proposal, verdict, claimAs) : proposal,
        );
        metrics.proposalAnswered(result);
        const { state, isNew } = unlessRefused(result);
        parts.lastCalls.note(caller);
        reply.status(isNew ? 201 : 200).header('location', `/v1/actions/${id}`);
        // A repeat with the same nonce gets the same grant.
        if (nonce && state.action.status === 'executing' && state.claim?.nonceHash === sha256(nonce))
          grant = state.grant;
        return state.action;
      }

      async function storeInTurn() {
        const call = request.body;
        // The request may wait for minutes, and must not keep the call meanwhile.
        Object.assign(request, { body: undefined });
        const bytes = sizeOf(call);
        const inTurn = await pacing.promptTurn(caller, bytes, admission.over);
        if (!inTurn) throw clientLeft;
        return inTurn(() => store(call, bytes));
      }

      const action = await waitFor(
        parts,
        reply,
        id,
        query,
        storeInTurn,
        (now) => grant !== undefined || endsWait(now, query),
      );
      return grant ? { ...action, grant: grantIn(grant) } : action;
    },
  });
}
