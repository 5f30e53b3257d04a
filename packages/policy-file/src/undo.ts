import type { Call, Payload } from '@secondkey/protocol';
import { toCel } from './cel/environment.ts';
import { variablesOf } from './variables.ts';
import type { Policy } from './policy.ts';

/** The call that rolls back one that ran, or why there is none. */
export function undoCall(
  policy: Policy,
  payload: Payload,
  result: unknown,
): Omit<Call, 'context'> | { refused: string } {
  const undo = policy.tool(payload.tool)?.undo;
  if (!undo) return { refused: `The policy has no undo for ${payload.tool}.` };
  const variables = { ...variablesOf(policy, payload), result: toCel(result ?? null) };
  const args: [string, unknown][] = [];
  for (const [name, expression] of undo.args) {
    const found = expression(variables);
    if ('error' in found)
      return { refused: `The rollback's ${name} could not be worked out: ${found.error}` };
    args.push([name, found.value]);
  }
  return { tool: undo.tool, args: Object.fromEntries(args) };
}
