import {
  countRun,
  fullLimit,
  isHaltedBy,
  objectionToGrant,
  satisfies,
  type Settled,
  stillHeld,
  withStoredSkips,
} from '@secondkey/authority';
import {
  type Action,
  type Ask,
  type Claim,
  type ClaimAnswer,
  type Evaluation,
  hashFacts,
  type HistoryRule,
  limits,
  type Principal,
  type RunTerms,
  type Seal,
  type ServiceName,
  sha256,
  toTime,
  type Voter,
} from '@secondkey/protocol';
import { historyKeys, withHistory } from '../actions/history.rules.ts';
import { markingAtGrant } from '../actions/marks.rules.ts';
import {
  endOn,
  type Grounds,
  type Objection,
  objectionOfPolicy,
  summarise,
  toolChanged,
} from '../policies/objection.rules.ts';
import { memoryKeyOf, stillStands } from '../remembered/remembered.rules.ts';
import { whyStranded } from '../reviews/review.rules.ts';
import { current, note, revise } from '../actions/revise.rules.ts';
import { successionKeys } from '../actions/succession.rules.ts';
import { canSee } from '../core/audience.rules.ts';
import { type ActionState, accountKey } from '../core/state.rules.ts';
import { type Command, signRevisions, type World } from '../core/world.rules.ts';

/** How long after an attempt's own timeout its receipt may still be on the way. */
const receiptSlackMs = 60_000;
/** How often people are asked again about one call, before it is given up. */
const roundsMax = 3;

/** The service that runs a tool, or the agent of one that runs in the agent's own process. */
export type Claimant = 'executor' | 'approval' | Principal;

/** The grant of a claim that the executor made ahead reaches it by the topic, and not as an answer. */
type Claiming = Claim & { isAhead?: boolean };

/** What policy has said of a call, on facts that it read after `time`, and after this place in the order of changes. */
export interface Recheck {
  evaluation: Evaluation;
  statement: string;
  time: string;
  position: number;
}

type Sealed = ActionState & { seal: Seal; run: RunTerms };

/** A claim that nothing stands against so far, and the position from which its facts will be fresh. */
interface Admitted {
  outcome: 'admitted';
  state: Sealed;
  position: number;
}

const policyDiffers = "the executor's policy file did not have the tool as it was approved";

const overLimit = ({ id, reason }: HistoryRule) => ({
  code: 'over_limit',
  reason: `other calls have filled the limit ${id} until after this one's deadline (${reason})`,
});

const refuse = (code: string, held = false): ClaimAnswer => ({ outcome: 'refused', code, held });

/** The first half of a claim: all that can be said without asking policy again. */
export function admitClaim(claimant: Claimant, claim: Claim): Command<Admitted | ClaimAnswer> {
  return {
    actions: [claim.id],
    run: (world) => admit(world, claimant, claim),
    isProvisional: ({ outcome }) => outcome === 'admitted' && claim.round === 1,
  };
}

function admit(
  world: World,
  claimant: Claimant,
  { id, nonce, round, called }: Claim,
): Admitted | ClaimAnswer {
  const state = current(world, id);
  const isService = typeof claimant === 'string';
  if (!state || (!isService && !canSee(claimant, state.action))) return refuse('not_found');
  const { action, claim, seal, run } = state;
  if (run && run.by !== (isService ? claimant : claimant.kind)) return refuse('wrong_claimant');
  if (!seal || !run) return refuse('not_approved');

  if (claim) {
    if (claim.nonceHash !== sha256(nonce)) return refuse('already_claimed');
    if (round <= claim.round) return { outcome: 'granted', grant: state.grant };
    const windowEnd = called ? claim.since + (run.idempotentMs ?? 0) : Infinity;
    const inTime = world.now < Math.min(Date.parse(seal.expiresAt), windowEnd);
    if (action.status !== 'executing' || !inTime)
      return refuse('too_late', action.status !== 'blocked' && action.status !== 'superseded');
  } else if (action.status !== 'approved') {
    return refuse('not_approved');
  }

  if (world.halts.values().some((halt) => isHaltedBy(halt, action)))
    return { outcome: 'wait', code: 'halted' };
  const holder = state.resource && world.resources.get(state.resource)?.holder;
  if (holder && holder !== id) return { outcome: 'wait', code: 'resource_busy' };
  return { outcome: 'admitted', state: { ...state, seal, run }, position: world.position };
}

/** Whose standing a claim rests on. */
export type Backers = Pick<Action, 'tenant' | 'agent' | 'owner'> & {
  voters: Voter[];
  resource: string | null;
};

export function backersOf({ action: { tenant, agent, owner }, seal, resource }: Sealed): Backers {
  return { tenant, agent, owner, voters: seal.voters, resource };
}

/** The second half: one commit checks everything again beside the recheck, and grants or ends the action. */
export function settleClaim(
  claimant: Claimant,
  claim: Claiming,
  backers: Backers,
  recheck: Recheck,
): Command<ClaimAnswer> {
  const { tenant, agent, owner } = backers;
  return {
    ...historyKeys(recheck.evaluation),
    ...successionKeys(backers),
    actions: [claim.id],
    accounts: [agent, owner ?? [], backers.voters.map(({ id }) => id)]
      .flat()
      .map((id) => accountKey(tenant, id)),
    resources: [recheck.evaluation.resource ?? [], backers.resource ?? []].flat(),
    memories: backers.voters.flatMap(({ remembered }) =>
      remembered ? memoryKeyOf(tenant, remembered.id) : [],
    ),
    run(world) {
      const again = admit(world, claimant, claim);
      if (again.outcome !== 'admitted') return again;
      const { seal } = again.state;
      if (recheck.evaluation.payloadHash !== again.state.action.payloadHash)
        return { outcome: 'wait', code: 'recheck_unavailable' };

      const resource = again.state.claim
        ? again.state.resource
        : (recheck.evaluation.resource ?? again.state.resource);
      const { holder, freed = 0 } = (resource ? world.resources.get(resource) : undefined) ?? {};
      if (holder !== claim.id && (holder || freed > recheck.position))
        return { outcome: 'wait', code: 'resource_busy' };
      const isStale = world.now - Date.parse(recheck.time) > limits.recheckAgeMsMax;
      if (recheck.evaluation.code === 'facts_unavailable' || isStale) {
        if (!isStale) note(world, again.state, { heldUpBy: recheck.evaluation.reason });
        return { outcome: 'wait', code: 'recheck_unavailable' };
      }

      const { evaluation, history, tripped, markedBy } = withHistory(
        world,
        again.state,
        recheck.evaluation,
        claim.called,
      );
      const action = { ...again.state.action, markedBy: markedBy ?? again.state.action.markedBy };
      const state = { ...again.state, action, resource, history };
      const settled = { evaluation, claims: { evaluation: recheck.statement, tripped } };
      const voters = votersNow(world, state);
      // A call that may have had its effect is counted already.
      const limiting = claim.called ? [] : evaluation.history;
      let objection: Objection | undefined = claim.toolChanged
        ? toolChanged
        : whyBlocked(world, state, { ...recheck, evaluation }, voters, claim.called);
      if (!objection && claim.policyDiffers) {
        note(world, again.state, { history, heldUpBy: policyDiffers });
        return { outcome: 'wait', code: 'policy_differs' };
      }
      if (!objection) {
        const full = fullLimit(world, limiting, world.now, history);
        if (!full) {
          const counted = { ...state, history: countRun(world, limiting, world.now, history) };
          return grant(world, counted, claim, settled, voters);
        }
        if (full.until < Date.parse(seal.expiresAt))
          return waitForRoom(world, again.state, history, full.rule);
        objection = overLimit(full.rule);
      }
      // An attempt may have had its effect, so only the claimant's receipt can say how this ends.
      if (claim.called && state.claim) return refuse(objection.code, true);
      const { rounds = 0 } = state;
      const asksAgain = objection.asksAgain && !claim.called && rounds < roundsMax;
      return refuse(endOn(world, state, { ...objection, asksAgain }, settled, { rounds: rounds + 1 }));
    },
  };
}

/** Notes that an approved action cannot be claimed while a service's clock disagrees with ours. */
export function noteSkew(id: string, peer: ServiceName): Command<null> {
  const heldUpBy = `the clocks of the ${peer} and approval services were over ${limits.clockSkewMsMax / 1000} s apart`;
  return {
    actions: [id],
    run(world) {
      const state = current(world, id);
      if (state?.action.status === 'approved') note(world, state, { heldUpBy });
      return null;
    },
  };
}

/** Whatever the recheck has drawn stays with the action, so that the next claim does not draw it again. */
function waitForRoom(world: World, state: Sealed, history: Settled, { id }: HistoryRule): ClaimAnswer {
  note(world, state, { history });
  return { outcome: 'wait', code: 'limit_full', limit: id };
}

/** The sealed voters, each with what they still hold. */
function votersNow(world: World, { action: { tenant, asks }, seal, skipped }: Sealed): Voter[] {
  return withStoredSkips(asks, seal.voters, skipped).flatMap((sealed) => {
    const { principal, lost } = world.accounts.get(accountKey(tenant, sealed.id)) ?? {};
    if (!principal || (sealed.remembered && !stillStands(world, tenant, sealed.remembered))) return [];
    // A remembered approval must have had its roles all along.
    const voter = stillHeld(sealed, {
      account: { principal, at: world.now, asks, lost: sealed.remembered && lost },
    });
    return voter ? { ...voter, standing: principal.revision } : [];
  });
}

/** The objection to a grant, as the action will show it. */
function whyBlocked(
  world: World,
  state: Sealed,
  { evaluation, time }: Recheck,
  voters: Voter[],
  called: boolean,
): Objection | undefined {
  const { action, seal, barred, claim } = state;
  const stranded = whyStranded(world, action);
  const objection = objectionToGrant({
    action: action.id,
    // An earlier release's seal or recheck names no reading, and the facts bind all the same.
    seal: { ...seal, factsHash: hashFacts(action, action.facts) },
    verdict: { verdict: action.verdict ?? 'block', asks: action.asks, barred },
    recheck: {
      ...evaluation,
      standsFor: evaluation.standsFor ?? evaluation.factsHash,
      at: Date.parse(time),
      repeat: called && claim !== null,
    },
    voters,
    at: world.now,
    isRepeat: claim !== null,
    isAgentDisabled: stranded?.code === 'agent_disabled',
    hasOwnerChanged: stranded?.code === 'owner_changed',
  });
  if (!objection) return undefined;
  if (objection === stranded?.code) return stranded;
  if (objection === 'facts_moved') {
    const names = evaluation.moved?.map(({ fact }) => fact).join(', ') ?? 'its facts';
    const reason = `${names} changed each time between the review and the call`;
    return { code: 'facts_unsettled', reason, asksAgain: true };
  }
  const isMet = (ask: Ask) => satisfies(action.id, { ...evaluation, asks: [ask] }, voters, world.now);
  const isOfPolicy = ['policy_blocks', 'tool_changed', 'recheck_unmet'].includes(objection);
  const lapsed = action.coveredBy
    ? { code: 'no_longer_covered', reason: 'the remembered approval no longer covers it' }
    : { code: 'approvals_insufficient', reason: 'someone who approved it is no longer allowed to' };
  return (isOfPolicy && objectionOfPolicy(state, evaluation, isMet)) || lapsed;
}

function grant(
  world: World,
  state: Sealed,
  { nonce, round, isAhead }: Claiming,
  recheck: Grounds,
  voters: Voter[],
): ClaimAnswer {
  const { seal, run } = state;
  const nonceHash = sha256(nonce);
  const since = state.claim?.since ?? world.now;
  const sealEnd = Date.parse(seal.expiresAt);
  const ends = voters.flatMap(({ remembered }) => (remembered ? Date.parse(remembered.expiresAt) : []));
  const grantEnd = Math.min(world.now + limits.grantMs, sealEnd, ...ends);
  // A topic can be late, and the executor then claims again for as long as the seal lasts.
  const lastAttempt = isAhead
    ? sealEnd
    : Math.max(grantEnd, Math.min(sealEnd, since + (run.idempotentMs ?? 0)));
  const deadline = run.timeoutMs + (run.by === 'executor' ? lastAttempt + receiptSlackMs : world.now);

  const granted = revise(world, state, {
    action: {
      status: 'executing',
      recheck: summarise(recheck.evaluation),
      expiresAt: toTime(deadline),
      observed: recheck.evaluation.observed ?? state.action.observed,
      mode: recheck.evaluation.mode,
      // A client repeats a read freely, so one that now runs as a write must not pass for one.
      ...(state.action.isRead && { isRead: recheck.evaluation.isRead }),
    },
    state: { claim: { nonceHash, since, round }, marking: markingAtGrant(state, recheck.evaluation) },
    claims: {
      ...recheck.claims,
      grant: { claim: nonceHash, round, voters, expiresAt: toTime(grantEnd) },
    },
  });
  // The statement is the answer, so a grant ends its revision.
  const { id } = granted.action;
  const statement = signRevisions(world).get(id) ?? '';
  world.actions.set(id, { ...granted, grant: statement });
  return { outcome: 'granted', grant: statement };
}
