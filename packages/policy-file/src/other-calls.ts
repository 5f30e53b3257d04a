// Calls of other tools that follow from one: its rollback, and the read that finds out whether it took effect.
import type { Place } from '@secondkey/config/files';
import type { Call, JsonObject, Payload } from '@secondkey/protocol';
import { toCel, type Variables } from './cel/environment.ts';
import {
  compileCondition,
  compileValue,
  type Expression,
  type Failure,
  faultOf,
  isTrue,
} from './cel/expression.ts';
import type { CheckEntry, ToolCall } from './format.ts';
import { sealedIn, sealedShapes } from './http/fields.ts';
import type { Check, OtherCall, Policy, Tool } from './policy.ts';
import { notJson } from './response.ts';
import type { Shape } from './shape.ts';
import { variablesOf } from './variables.ts';

const defaultCheckWithinMs = 3_600_000;

export function compileOtherCall(
  { tool, args }: ToolCall,
  shapes: Variables<Shape>,
  place: Place,
): OtherCall {
  return {
    tool,
    args: Object.entries(args).map(([name, source]) => [
      name,
      compileValue(source, shapes, place.at('args', name)),
    ]),
    place,
  };
}

export function compileCheck(entry: CheckEntry, ofCall: Variables<Shape>, place: Place): Check {
  const shapes = sealedShapes(ofCall);
  const isFound = compileCondition(entry.foundWhen, { ...shapes, result: {} }, place.at('foundWhen'));
  return {
    ...compileOtherCall(entry, shapes, place),
    withinMs: entry.within ?? defaultCheckWithinMs,
    isFound(payload, result) {
      const holdsOf = (value: unknown) => isFound({ ...sealedIn(payload).cel, result: toCel(value) });
      const found = holdsOf(result);
      // `size(result) > 0` holds of any text, a sign-in page included.
      const other = isTrue(found) && withOtherText(result);
      return other && isTrue(holdsOf(other)) ? notJson : found;
    },
  };
}

/** For an answer that is text, the same result with a text as long that says nothing. */
function withOtherText(result: unknown): unknown {
  if (typeof result === 'string') return '\0'.repeat(result.length);
  const { headers, body } = Object(result) as JsonObject;
  return headers && typeof body === 'string' ? { headers, body: withOtherText(body) } : undefined;
}

function argsOf({ args }: OtherCall, variables: Variables<unknown>): ReturnType<Expression<Call['args']>> {
  const values: [string, unknown][] = [];
  for (const [name, expression] of args) {
    const found = expression(variables);
    if ('error' in found)
      return { error: `${name} could not be worked out: ${found.error}`, fault: faultOf(name, found) };
    values.push([name, found.value]);
  }
  return { value: Object.fromEntries(values) };
}

/** The call that rolls back one that ran, or why there is none. */
export function undoCall(
  policy: Policy,
  payload: Payload,
  result: unknown,
  onFault?: (fault: string) => void,
): Omit<Call, 'context'> | { refused: string } {
  const undo = policy.tool(payload.tool)?.undo;
  if (!undo) return { refused: `The policy has no undo for ${payload.tool}.` };
  const args = argsOf(undo, { ...variablesOf(policy, payload), result: toCel(result ?? null) });
  if ('value' in args) return { tool: undo.tool, args: args.value };
  onFault?.(faultOf('undo.args', args));
  return { refused: `The rollback's ${args.error}` };
}

/** The read that looks for a call's effect, or why it cannot be made. */
export function checkCall(
  policy: Policy,
  check: Check,
  payload: Payload,
): { tool: Tool; payload: Payload } | Failure {
  const tool = policy.tool(check.tool);
  if (!tool) return { error: `the policy has no tool named ${check.tool}`, fault: 'there is no such tool' };
  const args = argsOf(check, sealedIn(payload).cel);
  if ('error' in args) return args;
  const read = { ...payload, tool: check.tool, args: args.value };
  const problem = tool.checkArgs(read.args) ?? tool.run.argsProblem?.(read);
  return problem ? { error: problem, fault: 'the tool does not take them' } : { tool, payload: read };
}
