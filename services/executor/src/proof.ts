// With pinned reviewers, the executor takes no other service's word for a step-up vote.
import { ownDemand, type Policy, type Tool } from '@secondkey/policy-file';
import { pinOf, satisfies } from '@secondkey/authority';
import { type Action, isAsserted, type Pin, type Voter, voteChallenge } from '@secondkey/protocol';
import type { Granted, Run } from './rules.ts';

export function assertionsIn({ votes }: Action): Run['assertions'] {
  const signed = votes.flatMap(({ by, assertion }) => (assertion ? [{ by, assertion }] : []));
  return signed.length > 0 ? signed : undefined;
}

/** The voter with the roles that the file gives them too, if a passkey in the file has signed for this very call. */
function proven({ payload, payloadHash, assertions = [] }: Run, voter: Voter, pins: readonly Pin[]): Voter[] {
  const pin = pinOf(pins, { tenant: payload.tenant, id: voter.id });
  const challenge = voteChallenge({ id: payload.id, payloadHash }, 'approve', voter.emergency);
  const hasSigned =
    pin &&
    assertions.some(({ by, assertion }) => by === voter.id && isAsserted(assertion, pin.passkeys, challenge));
  // The file's spelling of the id, so that one person cannot take two seats under two.
  return hasSigned
    ? [{ ...voter, id: pin.id, roles: voter.roles.filter((role) => pin.roles.includes(role)) }]
    : [];
}

/** Why a granted call must not be sent, by this executor's own policy and reviewers. It names no argument. */
export function doubtAbout(
  run: Run,
  { grant, demand, judgedAt }: Granted,
  own: { policy: Policy; tool: Tool; pins: readonly Pin[]; now: number },
): string | undefined {
  const { isBlocked, asks, barred } = ownDemand(
    own.policy,
    own.tool,
    run.payload,
    Math.min(judgedAt, own.now),
  );
  if (isBlocked) return 'the policy blocks it on its arguments alone';
  const voters = grant.voters.flatMap((voter) => proven(run, voter, own.pins));
  const bars = [...demand.barred, ...barred];
  const unmet = [...demand.asks, ...asks].find(
    (ask) => ask.stepUp && !satisfies(run.payload.id, { verdict: 'ask', asks: [ask], barred: bars }, voters),
  );
  return unmet && `the rule ${unmet.rule} lacks the passkeys of pinned reviewers`;
}
