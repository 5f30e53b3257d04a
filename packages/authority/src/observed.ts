// What would have been demanded of a call, had everything been enforced. None of this gives or takes authority.
import {
  defaultRuleId,
  type Evaluation,
  type EvaluationClaims,
  type HistoryRule,
  type Observed,
  Verdict,
} from '@secondkey/protocol';

type Hit = EvaluationClaims['history'][number];

/** The verdict that a signed evaluation did not enforce, if any, once these of its history rules have tripped. */
export function observedVerdict(
  { verdict, observed, history }: Pick<EvaluationClaims, 'verdict' | 'observed' | 'history'>,
  tripped: readonly string[] = [],
): Verdict | undefined {
  const hit = history.filter(({ ref }) => tripped.includes(ref));
  if (!observed && !hit.some((rule) => rule.observed)) return undefined;
  if (hit.some((rule) => rule.verdict === 'block')) return undefined;
  const said = [observed?.verdict ?? verdict, ...hit.map(ownVerdict)];
  return Verdict.options.findLast((each) => said.includes(each));
}

const ownVerdict = ({ observed, verdict }: Hit) => observed ?? verdict;

/** The same, with its rules and its reason. */
export function observedAfter(evaluation: Evaluation, tripped: readonly string[]): Observed | undefined {
  const verdict = observedVerdict(evaluation, tripped);
  if (!verdict) return undefined;
  const { verdict: enforced, rules, reason, history } = evaluation;
  const before = evaluation.observed ?? { verdict: enforced, rules, reason };
  const listed = (rule: HistoryRule) => ({ id: rule.id, verdict: ownVerdict(rule), reason: rule.reason });
  const hit = history.filter(({ ref }) => tripped.includes(ref)).map(listed);
  const deciding = verdict === before.verdict ? before : hit.find((rule) => rule.verdict === verdict);
  return { ...before, verdict, rules: [...before.rules, ...hit], reason: (deciding ?? before).reason };
}

/** What would have asked about a call or blocked it, and did not: rules by id, a fault's code, or the default review. */
export function unenforced({
  verdict: enforced,
  rules,
  observed,
}: Pick<Evaluation, 'rules' | 'observed'> & { verdict: Verdict | null }) {
  const verdict = observed?.verdict;
  if (!observed || (verdict !== 'ask' && verdict !== 'block')) return [];
  const deciding = observed.rules.filter(
    (rule) =>
      rule.verdict === verdict && !rules.some(({ id, reason }) => id === rule.id && reason === rule.reason),
  );
  const names = new Set(
    observed.code ? [observed.code, ...deciding.map(({ id }) => id)] : deciding.map(({ id }) => id),
  );
  if (names.size === 0 && verdict !== enforced) names.add(defaultRuleId);
  return [...names].map((rule) => ({ rule, verdict }));
}
