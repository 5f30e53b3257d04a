import { type Ask, type Offer, type Payload, shorten } from '@secondkey/protocol';
import type { Variables } from './cel/environment.ts';
import { faultOf } from './cel/expression.ts';
import { keyOf } from './history.ts';
import type { Rule, Tool } from './policy.ts';
import { showsWhole } from './summary.ts';

const valueLengthMax = 200;

/** What a rule asks of reviewers for this call, and whether their approval could be remembered. */
export function askOf(
  { id, reason, review: { expiresInMs: _time, chat, ...review }, remember }: Rule,
  { irreversible, summary }: Tool,
  { tenant, agent, tool, args }: Payload,
  variables: Variables<unknown>,
): { ask: Ask; offer?: Offer; fault?: string } {
  // Whoever votes in a chat has seen only the summary.
  const ask = { rule: id, ...review, ...(chat && showsWhole(summary ?? null, tool, args) && { chat }) };
  const scope = remember?.by?.value(variables) ?? { value: null };
  if (!remember || irreversible) return { ask };
  // A call that does not say which session it is in must not share one with every other such call.
  if ('error' in scope) return { ask, fault: faultOf(`remember.by of rule ${id}`, scope) };
  if (scope.value === '') return { ask };
  const { ruleHash, forMs, max } = remember;
  const terms = { key: keyOf(tenant, agent, ruleHash, scope.value), forMs, max };
  const value = scope.value && shorten(scope.value, valueLengthMax);
  return {
    ask: { ...ask, remember: { ...terms, ruleHash } },
    offer: { ...terms, rule: id, reason, by: remember.by?.source ?? null, value },
  };
}
