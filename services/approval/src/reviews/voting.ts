import { type Principal, payloadOf } from '@secondkey/protocol';
import type { Parts } from '../parts.ts';
import { memoriesForVote } from '../remembered/remembering.ts';
import { type Ballot, vote } from './vote.rules.ts';

/** The command for a vote, with what it has to know from outside its commit. */
export async function voteOf(
  parts: Parts,
  voter: Principal,
  id: string,
  ballot: Ballot & { remember?: boolean },
) {
  const { reads } = parts;
  if (ballot.decision !== 'approve') return vote(voter, id, ballot);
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
