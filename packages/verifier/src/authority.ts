import {
  demandOf,
  type GrantObjection,
  isNarrowing,
  isOffered,
  isOwner,
  objectionToGrant,
  satisfies,
} from '@secondkey/authority';
import {
  changeToolHash,
  type EvaluationClaims,
  isAsserted,
  isFinal,
  isKind,
  isRecheck,
  kinds,
  type Remembrance,
  type Statement,
  type StepClaims,
  voteChallenge,
  type Voter,
} from '@secondkey/protocol';
import { momentOf } from './moment.ts';
import type { Roster } from './roster.ts';
import { type History, inOrder, type LoggedReceipt, revisionsIn, type Step } from './steps.ts';

export interface Objection {
  seq: number;
  cause: string;
  /** Whether a later entry could answer it. */
  incomplete?: boolean;
}

const ran = ['executing', 'executed', 'failed', 'unknown'];

/** The first thing in an action's history that lacks its authority, if any does. Pure. */
export function objectionToHistory({ steps, receipts }: History, roster: Roster): Objection | undefined {
  const ordered = inOrder(steps);
  for (const [index, { seq, statement }] of revisionsIn(ordered).entries()) {
    const { revision } = statement.claims;
    if (revision <= index) return { seq, cause: `it is a second revision ${revision}` };
    if (revision > index + 1) return { seq, cause: `revision ${index + 1} is missing`, incomplete: true };
  }

  for (const [index, step] of ordered.entries()) {
    const earlier = ordered.slice(0, index);
    const cause =
      checkStep(step, earlier) ??
      checkRemembers(step, earlier) ??
      checkSeal(step, earlier) ??
      checkGrant(step, earlier);
    if (cause) return { seq: step.seq, cause };
    const doubt =
      checkStanding(step, earlier, roster) ??
      checkOwner(step, roster) ??
      checkAssertion(step, roster) ??
      checkReceipt(step, receipts);
    if (doubt) return { seq: step.seq, ...doubt };
  }

  const ungranted = receipts.find(({ statement: { claims: receipt } }) =>
    ordered.every(
      ({ statement: { claims } }) =>
        claims.grant?.claim !== receipt.claim || claims.payloadHash !== receipt.payloadHash,
    ),
  );
  return (
    ungranted && { seq: ungranted.seq, cause: 'it is an execution that nobody granted', incomplete: true }
  );
}

const claimsOf = (steps: Step[]) => steps.map(({ statement }) => statement.claims);

/** Whether a step may follow the end: an erasure or, after a grant, a late receipt, spot check or rollback. */
export function mayFollowEnd(claims: StepClaims, wasGranted: boolean): boolean {
  if (claims.seal ?? claims.grant ?? claims.vote) return false;
  return Boolean(claims.erased ?? (wasGranted && (claims.receipt ?? claims.spotCheck ?? claims.undoneBy)));
}

function checkStep({ statement, lacksTests }: Step, earlier: Step[]): string | undefined {
  const { status, payloadHash, agent, seal, grant, vote, changed } = statement.claims;
  const before = earlier.at(-1)?.statement;
  const hadEnded = before !== undefined && isFinal(before.claims.status);
  const { erased } = statement.claims;
  if (erased && !hadEnded && !(erased.withheld && status === 'blocked'))
    return 'it erases an action that had not ended';
  if (!before)
    return status === 'proposed' && !seal && !grant ? undefined : 'the action does not start as proposed';
  if (
    payloadHash !== before.claims.payloadHash ||
    agent !== before.claims.agent ||
    statement.tenant !== before.tenant
  ) {
    return 'the payload changed between revisions';
  }
  if (lacksTests && earlier.length === 1) return 'its body lacks the tests that its verdict names';
  if (isFinal(before.claims.status) && status !== before.claims.status)
    return `the action was already ${before.claims.status}`;
  const wasGranted = claimsOf(earlier).some((claims) => claims.grant);
  if (hadEnded && !mayFollowEnd(statement.claims, wasGranted)) return 'the action had already ended';
  if ((status === 'approved') !== Boolean(seal)) return 'an approval and its seal do not go together';
  const askedAt = Date.parse((earlier[1]?.statement ?? statement).time);
  if ((vote?.waitedMs ?? 0) > Math.max(Date.parse(statement.time) - askedAt, 0))
    return 'its vote claims an escalation that had not come';
  if (
    changed &&
    (status !== 'executed' || !claimsOf(earlier).some((each) => each.seal?.toolHash === changeToolHash))
  )
    return 'it changes a principal, and is no approved call of the built-in tool';
  if (grant && status !== 'executing') return 'a grant is on a step that is not executing';
  return ran.includes(status) && !grant && !wasGranted ? 'it is an execution that nobody granted' : undefined;
}

/** The policy service's statement in a step, if it is of this sort and about this very payload. */
function evaluationIn(
  { statement, evaluation }: Step,
  fits: (evaluation: Statement) => evaluation is Statement<EvaluationClaims>,
) {
  if (!evaluation || !fits(evaluation) || evaluation.subject !== statement.subject) return undefined;
  return evaluation.claims.payloadHash === statement.claims.payloadHash ? evaluation : undefined;
}

/** The first verdict, with the history rules that tripped. */
export function verdictIn([, judged]: Step[]) {
  const verdict = judged && evaluationIn(judged, (each) => isKind(each, kinds.verdict))?.claims;
  return verdict && { ...verdict, ...demandOf(verdict, judged.statement.claims.tripped) };
}

/** The recheck that a grant rests on, likewise. */
export function recheckIn(step: Step) {
  const recheck = evaluationIn(step, isRecheck);
  const { tripped } = step.statement.claims;
  return recheck && { ...recheck.claims, ...demandOf(recheck.claims, tripped), at: Date.parse(recheck.time) };
}

function checkRemembers({ statement: { subject, time, claims } }: Step, earlier: Step[]): string | undefined {
  const { vote, remembers = [] } = claims;
  const verdict = verdictIn(earlier);
  const mayRemember = (terms: Remembrance) =>
    verdict && vote?.decision === 'approve' && isOffered(subject, verdict, vote, terms, Date.parse(time));
  return remembers.every(mayRemember) ? undefined : 'it remembers a vote on terms that policy did not offer';
}

function checkSeal(step: Step, earlier: Step[]): string | undefined {
  const { subject, time, claims } = step.statement;
  const { seal } = claims;
  if (!seal) return undefined;
  if (claimsOf(earlier).some((before) => before.seal)) return 'it is a second seal';

  const verdict = verdictIn([...earlier, step]);
  if (verdict?.toolHash !== seal.toolHash || verdict.policyVersion !== seal.policyVersion)
    return 'its seal rests on no verdict';
  if (seal.factsHash && seal.factsHash !== verdict.factsHash)
    return 'its seal names other facts than its verdict';
  const votes = claimsOf([...earlier, step]).flatMap(({ vote }) => vote ?? []);
  if (votes.some(({ decision }) => decision !== 'approve')) return 'it is sealed over a rejection';
  // A remembered vote was cast on another action, and `Remembrances` finds it there.
  const wasCast = (voter: Voter) =>
    voter.remembered ?? votes.some((vote) => vote.standing === voter.standing && isNarrowing(voter, vote));
  if (!seal.voters.every(wasCast)) return 'its seal names a vote that was not cast';
  return (
    misuseIn(seal.voters, time) ??
    (satisfies(subject, verdict, seal.voters, Date.parse(time))
      ? undefined
      : seal.voters.some((voter) => isOwner(voter, verdict))
        ? `its votes do not satisfy the verdict, as ${verdict.owner} owns the agent`
        : 'its votes do not satisfy the verdict')
  );
}

/** Names the plainest ways in which a remembered approval fails to satisfy a verdict. */
function misuseIn(voters: readonly Voter[], time: string): string | undefined {
  for (const { id, use, max, expiresAt } of voters.flatMap(({ remembered }) => remembered ?? [])) {
    if (Date.parse(time) >= Date.parse(expiresAt)) return `it uses ${id} after that had expired`;
    if (use > (max ?? Infinity)) return `it uses ${id} more often than that allows`;
  }
  return undefined;
}

export const unapproved = 'it was granted without enough approvals';
const misowned = 'it was judged for another owner than its agent had';
const unchecked = 'it was granted without a fresh recheck';
const grantCauses: Record<GrantObjection, string> = {
  seal_expired: 'it was granted after its seal had expired',
  recheck_stale: unchecked,
  policy_blocks: unapproved,
  tool_changed: unchecked,
  facts_supplied: 'it was first granted on facts that the approval service supplied',
  agent_disabled: 'it was granted to a disabled agent',
  owner_changed: misowned,
  voter_not_sealed: unapproved,
  verdict_unmet: unapproved,
  facts_moved: 'it was granted on facts that had moved since its review',
  recheck_unmet: unapproved,
};

function checkGrant(step: Step, earlier: Step[]): string | undefined {
  const { subject, time, claims } = step.statement;
  const { grant } = claims;
  if (!grant) return undefined;
  const seal = claimsOf(earlier).find((before) => before.seal)?.seal;
  const verdict = verdictIn(earlier);
  if (!seal || !verdict) return 'it is an execution that nobody approved';
  const grants = claimsOf(earlier).flatMap((before) => before.grant ?? []);
  if (grants.some(({ claim }) => claim !== grant.claim)) return 'it was granted to a second claimant';
  const recheck = recheckIn(step);
  if (!recheck) return unchecked;

  const objection = objectionToGrant({
    action: subject,
    // The policy service's own word, whatever the seal says.
    seal: { ...seal, factsHash: verdict.factsHash },
    verdict,
    recheck,
    voters: grant.voters,
    at: Date.parse(time),
    isRepeat: grants.length > 0,
  });
  return misuseIn(grant.voters, time) ?? (objection && grantCauses[objection]);
}

type Doubt = Omit<Objection, 'seq'>;

function checkStanding(
  { statement: { tenant, time, claims } }: Step,
  earlier: Step[],
  roster: Roster,
): Doubt | undefined {
  const { vote, grant } = claims;
  const sealed = claimsOf(earlier).flatMap(({ seal }) => seal?.voters ?? []);
  for (const voter of [...(vote ? [vote] : []), ...(grant?.voters ?? [])]) {
    const cast = voter.remembered && sealed.find(({ remembered }) => remembered?.id === voter.remembered?.id);
    const held = roster.bearsOut(tenant, voter, voter === vote ? voter.at : time, cast?.standing);
    if (held === undefined) return { cause: `the log does not say who ${voter.id} is`, incomplete: true };
    if (!held) return { cause: `${voter.id} did not hold those roles then` };
  }
  return undefined;
}

/** Policy takes the approval service's word for the owner. A rollback has that of the call which it undoes. */
function checkOwner(step: Step, roster: Roster): Doubt | undefined {
  const { seq, statement } = step;
  const { grant, agent, undoes } = statement.claims;
  const then = grant && !undoes && roster.before(statement.tenant, agent, momentOf(seq, statement));
  return then && then.owner !== recheckIn(step)?.owner ? { cause: misowned, incomplete: true } : undefined;
}

function checkAssertion(
  { statement: { subject: id, tenant, claims } }: Step,
  roster: Roster,
): Doubt | undefined {
  const { vote, assertion, payloadHash } = claims;
  if (!vote?.passkey) return undefined;
  const passkeys = roster.at(tenant, vote.id, vote.standing)?.passkeys ?? [];
  const holds =
    assertion?.passkey === vote.passkey &&
    isAsserted(assertion, passkeys, voteChallenge({ id, payloadHash }, vote.decision, vote.emergency));
  return holds ? undefined : { cause: `the passkey of ${vote.id} did not sign this vote` };
}

function checkReceipt({ statement: { claims } }: Step, receipts: LoggedReceipt[]): Doubt | undefined {
  if (!claims.receipt?.id) return undefined;
  const receipt = receipts.find(({ statement }) => statement.id === claims.receipt?.id)?.statement;
  if (!receipt) return { cause: 'its receipt is missing', incomplete: true };
  return receipt.claims.outcome === claims.receipt.outcome
    ? undefined
    : { cause: 'its receipt says otherwise' };
}
