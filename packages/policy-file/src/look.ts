import type { Call, Look } from '@secondkey/protocol';
import { lookFor } from '@secondkey/shell';
import type { Place } from './cel/paths.ts';
import type { Policy } from './policy.ts';
import { soughtBy, variablesOf } from './variables.ts';

/** What policy would like to know of the agent's disk before it judges a call. Pure. */
export function planLook(policy: Policy, call: Call & { agent: string }): Look {
  const variables = variablesOf(policy, call);
  const given = policy.tool(call.tool)?.parts?.(variables);
  const parts = given && 'value' in given ? given.value : [];
  // As Claude Code's Write and Gemini CLI's write_file have it.
  const { content } = call.args;
  const [only] = parts;
  if (only && parts.length === 1 && !only.name && typeof content === 'string') only.content = content;
  const { secrets, samples } = soughtBy(policy);
  return lookFor(parts, (variables['#place'] as Place).site, secrets, samples);
}
