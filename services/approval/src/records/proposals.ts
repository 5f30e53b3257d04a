import {
  actionId,
  explainIssues,
  isKind,
  JsonError,
  kinds,
  limits,
  parseJson,
  peekStatement,
  type Principal,
  readTrace,
  sha256,
  type SignedRecord,
  verifyRecord,
} from '@secondkey/protocol';
import { setAsideLedger } from '@secondkey/runtime';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { type Arrival, callTooLarge, propose, recordRefusal } from '../rules/propose.ts';
import { Refused } from '../rules/refusal.ts';
import { accountKey } from '../rules/state.ts';
import type { Command } from '../rules/world.ts';

const Event = z.looseObject({ data: kinds.proposal.data });

/** Takes proposals from Kafka. A stranger's is set aside; a known agent hears why its own was refused. */
export function receiveProposals({ context, commit, reads, limits: agentLimits, metrics }: Parts): void {
  const { deployment } = context.trust;
  const setAside = setAsideLedger(context, async (transaction, summary) => {
    const staged = await context.outbox.add(transaction, [summary]);
    return () => staged.send();
  });

  /** The agent that a statement says it is from. */
  async function claimedAgent({ statement }: SignedRecord): Promise<Principal | undefined> {
    const unverified = peekStatement(statement);
    const agent = kinds.proposal.claims.safeParse(unverified?.claims).data?.agent;
    if (!unverified?.tenant || !agent) return undefined;
    const principal = (await reads.account(accountKey(unverified.tenant, agent)))?.principal;
    return principal?.id === agent ? principal : undefined;
  }

  context.subscribe('proposals', async (record) => {
    const agent = await claimedAgent(record);
    const checked = verifyRecord(record, { deployment, keys: { agent: agent?.keys } });
    if (!checked.ok) return setAside('proposals', record, checked.reason);
    if (!agent || !isKind(checked.statement, kinds.proposal))
      return setAside('proposals', record, 'malformed');

    const { subject } = checked.statement;
    // Only a new action is refused for its rate: the record may be a redelivery of one that was taken.
    const overRate = agentLimits.overRate(agent);
    const proposal = readProposal(record.body, subject, agent, deployment, {
      trace: record.trace,
      overLimit: (backlog) => overRate ?? agentLimits.overCap(backlog),
    });
    const { result, unrecorded } = await commit({
      ...proposal,
      run(world) {
        const result = proposal.run(world);
        if (!(result instanceof Refused)) return { result };
        if (!agentLimits.mayRecordRefusal(agent)) return { result, unrecorded: true };
        // The id makes the refusal of a redelivered proposal a repeat.
        const id = sha256(record.statement);
        recordRefusal(world, { id, subject, principal: agent, attempted: 'proposal' }, result);
        return { result };
      },
    });
    metrics.proposalAnswered(result);
    if (unrecorded) await setAside('proposals', record, 'too_many_refusals');
  });
}

function readProposal(
  body: string,
  subject: string,
  agent: Principal,
  deployment: string,
  arrival: Arrival,
): Omit<Command<unknown>, 'isProvisional'> {
  const refuse = (refused: Refused) => ({ run: () => refused });
  if (Buffer.byteLength(body) > limits.bodyBytesMax) return refuse(callTooLarge);
  try {
    const event = Event.parse(parseJson(body));
    const { idempotencyKey, ...call } = event.data;
    const id = actionId({ deployment, tenant: agent.tenant, agent: agent.id, idempotencyKey });
    if (id === subject)
      return propose(agent, id, call, { ...arrival, trace: readTrace(event) ?? arrival.trace });
    return refuse(new Refused('invalid_request', `The subject must be the action's id, which is ${id}.`));
  } catch (error) {
    if (error instanceof JsonError) return refuse(new Refused('invalid_json', error.message));
    if (error instanceof z.ZodError) return refuse(new Refused('invalid_request', explainIssues(error)));
    throw error;
  }
}
