// A pending call under a policy that came into force after its verdict.
import type { Evaluation } from '@secondkey/protocol';
import { historyKeys, withHistory } from '../actions/history.rules.ts';
import { current, note } from '../actions/revise.rules.ts';
import { type ActionState, judgedUnder } from '../core/state.rules.ts';
import type { Command } from '../core/world.rules.ts';
import { inForce } from './enactment.rules.ts';
import { endOn, followsFrom, type Objection, objectionOfPolicy } from './objection.rules.ts';

/** `touched` asks for a second look, on fresh facts. `postponed` leaves the call as it is, for another try. */
export type Rejudged = 'done' | 'touched' | 'postponed';

export interface Look {
  evaluation: Evaluation;
  statement: string;
  /** Only fresh facts can end a call. Those of its verdict show whether the change touches it, and cost no request. */
  isFresh: boolean;
}

const cause = 'policy now reads other facts than its reviewers were shown';
const otherFacts = { code: 'facts_unsettled', reason: cause, cause, asksAgain: true };

function whyInVain(state: ActionState, now: Evaluation): Objection | undefined {
  const barsMore = now.barred.some((tag) => !state.barred.includes(tag));
  const objection = objectionOfPolicy(state, now, (ask) => !barsMore && followsFrom(state.action.asks, ask));
  return objection ?? (now.moved && otherFacts);
}

export function rejudge(
  id: string,
  { evaluation: signed, statement, isFresh }: Look,
  bytes = 0,
): Command<Rejudged> {
  return {
    ...historyKeys(signed),
    actions: [id],
    rulesInForce: [inForce],
    bytes,
    run(world) {
      const state = current(world, id);
      const version = world.rulesInForce.get(inForce)?.version;
      if (state?.action.status !== 'pending' || judgedUnder(state) === version) return 'done';
      // The change may have been taken back, or a replica of the policy service may not have it yet.
      if (signed.policyVersion !== version || signed.payloadHash !== state.action.payloadHash)
        return 'postponed';
      if ([signed.code, signed.observed?.code].includes('facts_unavailable')) return 'postponed';

      // On copies, so that a call which stands draws nothing on a limit before its claim.
      const trial = { ...world, allowances: world.allowances.copy(), marks: world.marks.copy() };
      const { evaluation, tripped } = withHistory(trial, state, signed);
      const objection = whyInVain(state, evaluation);
      if (!objection) {
        note(world, state, { standsUnder: version });
        return 'done';
      }
      if (!isFresh) return 'touched';
      // `moved` tells of an approval that fell, and this call had none.
      const grounds = {
        evaluation: { ...evaluation, moved: undefined },
        claims: { evaluation: statement, tripped },
      };
      // One change asks again once, even if a replica that lags gives the successor's verdict.
      endOn(world, state, objection, grounds, { standsUnder: version });
      return 'done';
    },
  };
}
