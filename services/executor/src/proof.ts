// With pinned reviewers, the executor takes no other service's word for a step-up vote.
import { ownDemand, type Policy, type Tool } from '@secondkey/policy-file';
import { satisfies, stillHeld } from '@secondkey/authority';
import type { Pin } from '@secondkey/protocol';
import type { Granted, Run } from './rules.ts';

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
  const { id, tenant } = run.payload;
  const signed = { action: { id, payloadHash: run.payloadHash }, assertions: run.assertions ?? [] };
  const pinned = { pins: own.pins, tenant, asks: [...demand.asks, ...asks], signed };
  const voters = grant.voters.flatMap((voter) => stillHeld(voter, { pinned }) ?? []);
  const bars = [...demand.barred, ...barred];
  const unmet = pinned.asks.find(
    (ask) => ask.stepUp && !satisfies(id, { verdict: 'ask', asks: [ask], barred: bars }, voters),
  );
  return unmet && `the rule ${unmet.rule} lacks the passkeys of pinned reviewers`;
}
