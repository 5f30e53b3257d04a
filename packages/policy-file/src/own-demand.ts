import type { Ask, Payload } from '@secondkey/protocol';
import { barredFrom } from './barred.ts';
import { isTrue } from './cel/expression.ts';
import type { Policy, Tool } from './policy.ts';
import { partsOf, variablesOf } from './variables.ts';

/**
 * What a policy demands of a call whatever its facts, its edits and its history are, for whoever will not take the
 * policy service's word. An expression that needs one of those is in error here, and so does not match.
 * Any other error blocks.
 */
export function ownDemand(policy: Policy, tool: Tool, payload: Payload, now: number) {
  const call = { ...variablesOf(policy, payload), now: new Date(now) };
  const parts = partsOf(tool, payload, call);
  const variables = { ...call, ...('value' in parts && { parts: parts.value }) };
  const results = tool.rules
    .filter((rule) => !rule.isObserved)
    .map((rule) => ({ rule, applies: rule.when?.(variables) ?? { value: true } }));
  const matched = results.flatMap(({ rule, applies }) => (!rule.history && isTrue(applies) ? rule : []));
  const isInError =
    ('error' in parts && !tool.isObserved) ||
    results.some(({ rule, applies }) => 'error' in applies && !rule.mayReadGrounds);
  const { owner } = payload;
  return {
    isBlocked:
      isInError ||
      tool.checkArgs(payload.args) !== undefined ||
      matched.some(({ verdict }) => verdict === 'block'),
    asks: matched.flatMap(({ id, verdict, review }): Ask[] =>
      verdict === 'ask' ? [{ rule: id, ...review, ...(owner && { owner }) }] : [],
    ),
    barred: barredFrom(payload),
  };
}
