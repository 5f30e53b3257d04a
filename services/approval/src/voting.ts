import type { Principal } from '@secondkey/protocol';
import type { Parts } from './parts.ts';
import { memoriesForVote } from './remembering.ts';
import { type Ballot, vote } from './rules/vote.ts';

/** The command for a vote, with the rows that it will need. */
export async function voteOf(
  { reads }: Parts,
  voter: Principal,
  id: string,
  ballot: Ballot & { remember?: boolean },
) {
  if (ballot.decision !== 'approve') return vote(voter, id, ballot);
  const earlier = (await reads.action(id))?.voters.map((each) => each.id);
  const rememberIn = ballot.remember ? await memoriesForVote(reads, voter, id) : undefined;
  return vote(voter, id, { ...ballot, earlier, rememberIn });
}
