import { type Ask, type Payload, personTag } from '@secondkey/protocol';
import { isTrue } from './cel/expression.ts';
import type { Policy, Tool } from './policy.ts';
import { variablesOf } from './variables.ts';

/**
 * What a policy demands of a call whatever its facts, its edits and its history are, for whoever will not take the
 * policy service's word. An expression that needs one of those is in error here, and so does not match.
 */
export function ownDemand(policy: Policy, tool: Tool, payload: Payload, now: number) {
  const call = { ...variablesOf(policy, payload), now: new Date(now) };
  const parts = tool.parts?.(call);
  const variables = parts && 'value' in parts ? { ...call, parts: parts.value } : call;
  const matched = tool.rules.filter(({ when, history }) => !history && (!when || isTrue(when(variables))));
  const { onBehalfOf } = payload.context;
  return {
    isBlocked:
      tool.checkArgs(payload.args) !== undefined || matched.some(({ verdict }) => verdict === 'block'),
    asks: matched.flatMap(({ id, verdict, review }): Ask[] =>
      verdict === 'ask' ? [{ rule: id, ...review }] : [],
    ),
    barred: onBehalfOf ? [personTag(payload.id, onBehalfOf)] : [],
  };
}
