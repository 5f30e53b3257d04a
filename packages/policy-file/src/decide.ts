// Which rules apply to a call, and which of those decide it.
import { standsInFor } from '@secondkey/authority';
import { defaultRuleId, type HistoryRule, type Payload, Verdict } from '@secondkey/protocol';
import type { Variables } from './cel/environment.ts';
import { faultOf } from './cel/expression.ts';
import { testFor } from './history.ts';
import { marksTest } from './marks.ts';
import type { Review, Rule } from './policy.ts';
import type { Notes } from './ruling.ts';

/** Tries every enforced rule, so that the order of the file decides nothing but the reason. An observed one only counts. */
export function match(
  rules: readonly Rule[],
  payload: Payload,
  variables: Variables<unknown>,
  { cleared, faults }: Notes,
) {
  const matched: Rule[] = [];
  const tests: ({ rule: Rule } & Pick<HistoryRule, 'ref' | 'test'>)[] = [];
  const firstSeen: string[] = [];
  let error: string | undefined;
  for (const rule of rules) {
    const { id, when, history, isObserved } = rule;
    if (isObserved && !history) continue;
    const applies = when?.(variables) ?? { value: true };
    const test =
      history?.kind === 'marks'
        ? marksTest(history, payload, variables)
        : history && testFor(history, payload, variables);
    // A value is seen by any call that runs with it, whether or not the rule applies to that call.
    if (test && 'value' in test && test.value.kind === 'firstSeen') firstSeen.push(test.value.key);

    if ('value' in applies && !applies.value) {
      cleared.add(rule);
      continue;
    }
    const fault = [applies, test].find((result) => result && 'error' in result);
    if (fault && 'error' in fault) {
      faults.push(faultOf(`rule ${id}`, fault));
      if (!isObserved) error ??= `rule ${id} could not be checked: ${fault.error}`;
    } else if (history && test && 'value' in test) tests.push({ rule, ref: history.ref, test: test.value });
    else matched.push(rule);
  }
  return { matched, tests, firstSeen, error };
}

export type Matches = ReturnType<typeof match>;

export const riskDefaults = {
  read: { verdict: 'allow', reason: 'a read needs no review' },
  draft: { verdict: 'warn', reason: 'a draft runs, and is listed for later review' },
  write: { verdict: 'ask', reason: 'a write needs review unless a rule allows it' },
} as const;

export const onlyObserved = { verdict: 'allow', reason: 'the call is only observed' } as const;

type Usual = Pick<Rule, 'verdict' | 'reason'>;

const strictness = ({ verdict }: Rule) => Verdict.options.indexOf(verdict);

/** The strictest rules, in the file's order. A default counts as a rule only where it is stricter still. */
export function decide(
  usual: Usual,
  defaultReview: Review,
  matched: Rule[],
  edited: boolean,
): [Rule, ...Rule[]] {
  const byDefault = (ruling: Usual): Rule => ({
    ...ruling,
    id: defaultRuleId,
    when: null,
    review: defaultReview,
  });
  const candidates = [...matched];
  if (!matched.some(({ verdict }) => verdict === 'allow')) candidates.push(byDefault(usual));
  if (edited) candidates.push(byDefault({ verdict: 'ask', reason: 'an edited call needs review' }));

  const first = candidates.reduce((one, other) => (strictness(other) > strictness(one) ? other : one));
  const deciding = [
    first,
    ...matched.filter((rule) => rule !== first && rule.verdict === first.verdict),
  ] as const;
  // An agent that sets off a rule for every tool must not get milder reviewers than the tool's own by it.
  const fallback = candidates.find(({ id, verdict }) => id === defaultRuleId && verdict === 'ask');
  const isReplaced = deciding.some(
    ({ isCommon, review, remember }) => !isCommon || standsInFor({ ...review, remember }, defaultReview),
  );
  return fallback && !isReplaced ? [...deciding, fallback] : [...deciding];
}
