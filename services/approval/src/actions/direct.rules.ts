import type { Evaluation, Principal } from '@secondkey/protocol';
import { type Recheck, settleClaim } from '../claims/claim.rules.ts';
import type { Proposed } from './propose.rules.ts';
import { Refused } from '../core/refusal.rules.ts';
import { accountKey, ownerKeys } from '../core/state.rules.ts';
import { takeVerdict } from '../reviews/seal.rules.ts';
import { type Command, rowsOf } from '../core/world.rules.ts';

/** What policy has said of a call before it was stored. */
export interface DirectVerdict {
  /** Of the payload that was judged. */
  salt: string;
  statement: string;
  evaluation: Evaluation;
  /** The remembered approvals that may cover it, and their voters. */
  remembered: Pick<Command<never>, 'memories' | 'accounts'>;
  recheck?: Recheck;
  /** The claim that the executor has made ahead. */
  executorNonce?: string;
}

/**
 * A proposal, its verdict and the claim of whoever runs it, in one revision. Each is the step that it would be
 * alone, so a claim that has to wait leaves the action approved.
 */
export function proposeJudged(
  agent: Principal,
  id: string,
  proposal: Command<Proposed | Refused>,
  { statement, evaluation, remembered, recheck, executorNonce }: DirectVerdict,
  agentNonce?: string,
): Command<Proposed | Refused> {
  const steps: Command<unknown>[] = [takeVerdict(id, evaluation, statement, remembered)];
  const isAhead = evaluation.run?.by === 'executor';
  const nonce = isAhead ? executorNonce : evaluation.run?.by === 'agent' && agentNonce;
  if (nonce && recheck) {
    // Its only voters can be remembered ones, whose rows come with the verdict.
    const backers = { tenant: agent.tenant, agent: agent.id, owner: agent.owner, voters: [], resource: null };
    steps.push(
      settleClaim(
        isAhead ? 'executor' : agent,
        { id, nonce, round: 1, called: false, isAhead },
        backers,
        recheck,
      ),
    );
  }
  return {
    ...proposal,
    ...rowsOf(proposal, ...steps, {
      accounts: [accountKey(agent.tenant, agent.id), ...ownerKeys(agent)],
      run() {},
    }),
    run(world) {
      const proposed = proposal.run(world);
      if (proposed instanceof Refused || !proposed.isNew) return proposed;
      for (const step of steps) step.run(world);
      return { state: world.actions.get(id) ?? proposed.state, isNew: true };
    },
  };
}
