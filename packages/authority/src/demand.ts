// What a verdict demands once some of its rules about history have tripped.
import {
  type Ask,
  defaultRuleId,
  type Evaluation,
  type EvaluationClaims,
  Verdict,
} from '@secondkey/protocol';
import type { Demand } from './seats.ts';

/** Whether a rule's review can stand in for the default one. One that can be remembered cannot. */
export const standsInFor = (
  rule: Pick<Ask, 'seats'> & { remember?: unknown },
  byDefault: Pick<Ask, 'seats'>,
) => !rule.remember && JSON.stringify(rule.seats) === JSON.stringify(byDefault.seats);

/** What a signed evaluation demands once these of its history rules have tripped. */
export function demandOf(
  { verdict: own, asks, barred, history }: Demand & Pick<EvaluationClaims, 'history'>,
  tripped: readonly string[] = [],
): Demand {
  const hit = history.filter(({ ref }) => tripped.includes(ref));
  const verdict =
    Verdict.options.findLast((each) => each === own || hit.some((rule) => rule.verdict === each)) ?? own;
  const added = hit.flatMap(({ ask }) => ask ?? []);
  // History adds reviewers and never takes the default ones away.
  const kept = asks.filter(
    (ask) => ask.rule !== defaultRuleId || !added.some((other) => standsInFor(other, ask)),
  );
  return { verdict, barred, asks: verdict === 'ask' ? [...kept, ...added] : [] };
}

/** The evaluation as it would have been had the tripped rules simply matched. */
export function applyHistory(evaluation: Evaluation, tripped: readonly string[]): Evaluation {
  const hit = evaluation.history.filter(({ ref }) => tripped.includes(ref));
  if (hit.length === 0) return evaluation;
  const { verdict, asks } = demandOf(evaluation, tripped);
  const deciding = hit.filter((rule) => rule.verdict === verdict);
  const standing = evaluation.rules.some((rule) => rule.verdict === verdict);
  const [first] = deciding.filter(({ precedes }) => precedes || !standing);
  const times = [evaluation.asks.some((ask) => asks.includes(ask)) ? evaluation : [], deciding]
    .flat()
    .flatMap(({ expiresInMs }) => expiresInMs ?? []);
  return {
    ...evaluation,
    verdict,
    asks,
    reason: first?.reason ?? evaluation.reason,
    rules: [...evaluation.rules, ...hit.map(({ id, verdict, reason }) => ({ id, verdict, reason }))],
    expiresInMs: verdict === 'ask' ? Math.min(...times) : null,
    spotCheck: verdict === 'warn',
    ...(verdict === 'block' && { code: 'policy_rule', run: null }),
  };
}
