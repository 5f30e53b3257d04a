import {
  type Action,
  canonicalJson,
  type Evaluation,
  type JsonObject,
  type Principal,
  payloadOf,
} from '@secondkey/protocol';
import type { Parts } from '../parts.ts';
import { memoriesForVote } from '../remembered/remembering.ts';
import { whyInVain } from './warnings.rules.ts';
import { isReviewer } from './review.rules.ts';
import { canSee } from '../core/audience.rules.ts';
import { type Ballot, vote } from './vote.rules.ts';

/** The command for a vote, with what it has to know from outside its commit. */
export async function voteOf(
  parts: Parts,
  voter: Principal,
  id: string,
  ballot: Ballot & { remember?: boolean },
) {
  const { reads } = parts;
  if (ballot.decision === 'edit')
    return vote(voter, id, { ...ballot, isInVain: await asksAgain(parts, voter, id, ballot.args) });
  if (ballot.decision === 'reject') return vote(voter, id, ballot);
  if (ballot.via && !(await isShownWhole(parts, id))) return vote(voter, id, { ...ballot, isUnseen: true });
  const rememberIn = ballot.remember ? await memoriesForVote(reads, voter, id) : undefined;
  return vote(voter, id, { ...ballot, rememberIn, pins: parts.pins() });
}

/** A message outlives the policy and the release that offered its buttons, so policy is asked about that summary anew. */
async function isShownWhole({ reads, evaluate }: Parts, id: string): Promise<boolean> {
  const action = (await reads.action(id))?.action;
  if (action?.status !== 'pending') return false;
  const answer = await evaluate({ payload: payloadOf(action), edit: action.edit, facts: action.facts });
  if (answer instanceof Error) return false;
  const { summary, asks, history } = answer.data;
  return summary === action.summary && [...asks, ...history.map(({ ask }) => ask)].some((ask) => ask?.chat);
}

async function asksAgain(parts: Parts, voter: Principal, id: string, args: JsonObject): Promise<boolean> {
  const state = await parts.reads.action(id);
  if (state?.action.status !== 'pending' || !canSee(voter, state.action) || !isReviewer(voter, state.action))
    return false;
  const now =
    canonicalJson(args) === canonicalJson(state.action.args) && (await evaluateAgain(parts, state.action));
  return Boolean(now && whyInVain(state, now));
}

/** What policy makes of the action now, with fresh facts, if it can be asked. */
export async function evaluateAgain({ evaluate }: Parts, action: Action): Promise<Evaluation | undefined> {
  const answer = await evaluate({ payload: payloadOf(action), edit: action.edit, facts: null });
  return answer instanceof Error ? undefined : answer.data;
}
