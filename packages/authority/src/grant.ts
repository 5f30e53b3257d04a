// Whether a sealed call may start now. The approval service asks before it grants, the executor before it sends, and the
// verifier of every grant in the log. Each has first checked that its evidence is signed, and is about this one payload.
import { limits, type Seal, type Voter } from '@secondkey/protocol';
import { type Demand, satisfies } from './seats.ts';
import { isNarrowing } from './standing.ts';

export interface GrantEvidence {
  action: string;
  seal: Pick<Seal, 'toolHash' | 'voters' | 'expiresAt'>;
  /** What the first verdict demanded. The executor never sees it. */
  verdict?: Demand;
  /** What policy demands now. `repeat` says that it judged facts which the approval service supplied. */
  recheck: Demand & { toolHash: string | null; at: number; repeat?: boolean };
  /** The sealed voters, as they stand now. */
  voters: readonly Voter[];
  /** When it is granted, and the last moment to which the seal and the votes must hold, if that is later. */
  at: number;
  until?: number;
  /** Whether it is for another attempt at a call that may have been made. */
  isRepeat: boolean;
  /** Only the approval service knows. */
  isAgentDisabled?: boolean;
}

export type GrantObjection =
  | 'seal_expired'
  | 'recheck_stale'
  | 'policy_blocks'
  | 'tool_changed'
  | 'facts_supplied'
  | 'agent_disabled'
  | 'voter_not_sealed'
  | 'verdict_unmet'
  | 'recheck_unmet';

/** The first rule that the grant would break, if any. */
export function objectionToGrant(evidence: GrantEvidence): GrantObjection | undefined {
  const { action, seal, verdict, recheck, voters, at, until = at } = evidence;
  if (until >= Date.parse(seal.expiresAt)) return 'seal_expired';
  if (at - recheck.at > limits.recheckAgeMsMax) return 'recheck_stale';
  if (recheck.verdict === 'block') return 'policy_blocks';
  if (recheck.toolHash !== seal.toolHash) return 'tool_changed';
  // Otherwise the approval service could choose the facts that a call is judged by.
  if (recheck.repeat && !evidence.isRepeat) return 'facts_supplied';
  if (evidence.isAgentDisabled) return 'agent_disabled';
  if (!voters.every((voter) => seal.voters.some((sealed) => isNarrowing(voter, sealed))))
    return 'voter_not_sealed';
  if (verdict && !satisfies(action, verdict, voters, until)) return 'verdict_unmet';
  if (!satisfies(action, recheck, voters, until)) return 'recheck_unmet';
  return undefined;
}
