import { type Ask, type JsonObject, limits, type Offer, type Payload, shorten } from '@secondkey/protocol';
import type { Variables } from './cel/environment.ts';
import { type Failure, faultOf } from './cel/expression.ts';
import { keyOf } from './history.ts';
import type { Rule, Tool } from './policy.ts';
import { showsWhole } from './summary.ts';

const valueLengthMax = 200;

/** What a rule asks of reviewers for this call, and whether their approval could be remembered. */
export function askOf(
  { id, reason, review: { expiresInMs: _time, chat, ...review }, remember }: Rule,
  { irreversible, summary }: Tool,
  { tenant, agent, owner, tool, args }: Payload,
  facts: JsonObject,
  variables: Variables<unknown>,
): { ask: Ask; offers?: Offer[]; fault?: string } {
  // Whoever votes in a chat has seen only the summary.
  const ask = {
    rule: id,
    ...review,
    ...(owner && { owner }),
    ...(chat && showsWhole(summary, { tool, args }, facts) && { chat }),
  };
  const scope = remember?.by?.value(variables) ?? { value: null };
  if (!remember || irreversible) return { ask };
  // A call that does not say which session it is in must not share one with every other such call.
  if ('error' in scope) return { ask, fault: faultOf(`remember.by of rule ${id}`, scope) };
  if (scope.value === '') return { ask };
  const { ruleHash, forMs, max } = remember;
  const key = keyOf(tenant, agent, ruleHash, scope.value, ...(owner ? [owner] : []));
  const terms = { key, forMs, max, ruleHash };
  const value = scope.value && shorten(scope.value, valueLengthMax);
  const offer = { key, forMs, max, rule: id, reason, by: remember.by?.source ?? null, value };
  if (!remember.each) return { ask: { ...ask, remember: terms }, offers: [offer] };

  const strings = readable(remember.each(variables));
  if ('error' in strings) return { ask, fault: faultOf(`remember.each of rule ${id}`, strings) };
  // An empty string stands for something that must be asked about every time.
  if (strings.value.length === 0 || strings.value.some((each) => each.trim() === '')) return { ask };
  const offers = strings.value.map((each) => ({ ...offer, key: keyOf(key, each), each }));
  return { ask: { ...ask, remember: { ...terms, each: offers.map((each) => each.key) } }, offers };
}

/** Each string once. None is cut short, since a reviewer must be able to read all that they remember. */
function readable(given: { value: string[] } | Failure): { value: string[] } | Failure {
  if ('error' in given) return given;
  const { eachCountMax, eachLengthMax } = limits;
  const value = [...new Set(given.value)];
  const fault =
    (value.length > eachCountMax && `it gives more than ${eachCountMax} strings`) ||
    (value.some(({ length }) => length > eachLengthMax) &&
      `it gives a string of more than ${eachLengthMax} characters`);
  return fault ? { error: fault, fault } : { value };
}
