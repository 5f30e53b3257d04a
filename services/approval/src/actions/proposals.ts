import {
  type Action,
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
import { watchFloods } from '../load/floods.ts';
import type { Parts } from '../parts.ts';
import { asCaller, type Caller, credentialLapsed } from '../people/caller.rules.ts';
import { type Arrival, callTooLarge, propose, recordRefusal } from './propose.rules.ts';
import { Refused } from '../core/refusal.rules.ts';
import { accountKey } from '../core/state.rules.ts';
import { createDeferral } from './deferral.ts';

const Event = z.looseObject({ data: kinds.proposal.data });

const tooManyDeferred = new Refused(
  'too_many_pending',
  'Too many proposals are waiting for their turn. Propose again later, with the same key.',
);

/** A record whose signature is its agent's. */
interface Believed {
  record: SignedRecord;
  agent: Principal;
  subject: string;
}

/** Takes proposals from Kafka. A stranger's is set aside; a known agent hears why its own was refused. */
export function receiveProposals(parts: Parts): void {
  const { context, commit, reads, limits: agentLimits, pacing, metrics } = parts;
  const { deployment } = context.trust;
  const setAside = setAsideLedger(context, async (transaction, summary) => {
    const staged = await context.outbox.add(transaction, [summary]);
    return () => staged.send();
  });

  const giveUp = (record: SignedRecord) => setAside('proposals', record, 'malformed');

  /** The agent that a statement says it is from. */
  async function claimedAgent({ statement }: SignedRecord): Promise<Principal | undefined> {
    const unverified = peekStatement(statement);
    const agent = kinds.proposal.claims.safeParse(unverified?.claims).data?.agent;
    if (!unverified?.tenant || !agent) return undefined;
    const principal = (await reads.account(accountKey(unverified.tenant, agent)))?.principal;
    return principal?.id === agent ? principal : undefined;
  }

  /** Gives nothing for a record that it has set aside. */
  async function believe(record: SignedRecord): Promise<Believed | void> {
    const agent = await claimedAgent(record);
    const checked = verifyRecord(record, { deployment, keys: { agent: agent?.keys } });
    if (!checked.ok) return setAside('proposals', record, checked.reason);
    if (!agent || !isKind(checked.statement, kinds.proposal))
      return setAside('proposals', record, 'malformed');
    return { record, agent, subject: checked.statement.subject };
  }

  /** Only a new action gets the `refusal`: the record may be a redelivery of one that was taken. */
  async function take({ record, agent, subject }: Believed, refusal?: Refused): Promise<Action | undefined> {
    const read = readProposal(record.body, subject, agent, deployment, {
      trace: record.trace,
      overLimit: (backlog) => refusal ?? agentLimits.overCap(backlog),
    });
    const proposal = asCaller(signerOf(record, agent, deployment), read);
    const { result, unrecorded } = await commit({
      ...proposal,
      isProvisional: () => false,
      run(world) {
        const result = proposal.run(world);
        if (!(result instanceof Refused)) return { result };
        if (result === credentialLapsed) return { result, unrecorded: 'wrong_signer' as const };
        if (!agentLimits.mayRecordRefusal(agent)) return { result, unrecorded: 'too_many_refusals' as const };
        // The id makes the refusal of a redelivered proposal a repeat.
        const id = sha256(record.statement);
        recordRefusal(world, { id, subject, principal: agent, attempted: 'proposal' }, result);
        return { result };
      },
    });
    metrics.proposalAnswered(result);
    if (unrecorded) await setAside('proposals', record, unrecorded);
    if (result instanceof Refused) return undefined;
    parts.lastCalls.note(agent);
    return result.state.action;
  }

  const floods = watchFloods(context.stopping);
  // Checked again, since its agent or its key may have been revoked while it waited.
  const defer = createDeferral(parts, floods, async (record, inTurn) => {
    await inTurn(() => believe(record).then((believed) => (believed ? take(believed) : undefined)));
  });

  async function receive(record: SignedRecord): Promise<void> {
    const believed = await believe(record);
    if (!believed) return;
    const { agent } = believed;
    const refusal =
      agentLimits.overRate(agent) ?? (record.body.length > limits.bodyBytesMax ? callTooLarge : undefined);
    const inTurn = !refusal && !floods.isFlooding(agent) && pacing.tryTurn(agent, record.body.length);
    if (inTurn) await inTurn(() => take(believed));
    else if (refusal || !(await defer(agent, record))) await take(believed, refusal ?? tooManyDeferred);
  }

  context.subscribe('proposals', receive, giveUp);
}

/** The credential is the key that signed. Proposing takes no role, so losing one refuses nothing. */
function signerOf(record: SignedRecord, agent: Principal, deployment: string): Caller {
  return {
    principal: { ...agent, roles: [] },
    opens: ({ principal: { revision, keys } }) =>
      revision === agent.revision || verifyRecord(record, { deployment, keys: { agent: keys } }).ok,
  };
}

function readProposal(
  body: string,
  subject: string,
  agent: Principal,
  deployment: string,
  arrival: Arrival,
): Omit<ReturnType<typeof propose>, 'isProvisional'> {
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
