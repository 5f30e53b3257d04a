import { isReviewed } from '@secondkey/authority';
import {
  type Claim,
  type ClaimAnswer,
  type Evaluation,
  type EvaluationClaims,
  type EvaluationQuery,
  hashPayload,
  kinds,
  type Opened,
  openRecord,
  payloadOf,
  questions,
} from '@secondkey/protocol';
import { ClockSkew, faultLogger, type ServiceContext } from '@secondkey/runtime';
import type { Metrics } from '../core/metrics.ts';
import { admitClaim, backersOf, type Claimant, noteSkew, settleClaim } from './claim.rules.ts';
import type { Commit } from '../core/commit.ts';

export type Evaluate = (query: EvaluationQuery) => Promise<Opened<Evaluation, EvaluationClaims> | Error>;

/** Asks the policy service, and gives its signed answer about exactly this payload, or the fault. */
export function createEvaluate(context: ServiceContext): Evaluate {
  const onFault = faultLogger(context.log, 'got no usable answer from the policy service');
  return async (query) => {
    try {
      const opened = openRecord(
        await context.ask(questions.evaluate, { seen: null, ...query }),
        kinds.recheck,
        context.trust,
      );
      if (!opened.ok) throw new Error(`its answer is not to be believed: ${opened.reason}`);
      if (opened.data.payloadHash !== hashPayload(query.payload))
        throw new Error('its answer is about another payload');
      return opened;
    } catch (error) {
      onFault(error);
      return error as Error;
    }
  };
}

export interface Claims {
  /** An agent's claim brings the commit that checks its caller. */
  answer: (claimant: Claimant, claim: Claim, commit?: Commit) => Promise<ClaimAnswer>;
}

/** A claim is two commits with policy asked between them, so that no transaction waits on the network. */
export function createClaims(ownCommit: Commit, evaluate: Evaluate, metrics: Metrics): Claims {
  const decide: Claims['answer'] = async (claimant, claim, commit = ownCommit) => {
    const admitted = await commit(admitClaim(claimant, claim));
    if (admitted.outcome !== 'admitted') return admitted;

    const { action, seal } = admitted.state;
    // The first attempt may itself have changed the facts.
    const facts = claim.called ? (action.recheck?.facts ?? null) : null;
    const recheck = await evaluate({
      payload: payloadOf(action),
      edit: action.edit,
      facts,
      seen: !facts && isReviewed(seal) ? action.facts : null,
      trace: action.trace,
    });
    if (recheck instanceof ClockSkew) await commit(noteSkew(claim.id, 'policy'));
    if (recheck instanceof Error) return { outcome: 'wait', code: 'recheck_unavailable' };
    const {
      data: evaluation,
      record: { statement },
      statement: { time },
    } = recheck;
    return commit(
      settleClaim(claimant, claim, backersOf(admitted.state), {
        evaluation,
        statement,
        time,
        position: admitted.position,
      }),
    );
  };

  return {
    async answer(...asked) {
      const answer = await decide(...asked);
      metrics.claimAnswered(answer);
      return answer;
    },
  };
}
