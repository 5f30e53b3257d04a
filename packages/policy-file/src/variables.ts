import type { Edit, JsonObject, Payload } from '@secondkey/protocol';
import { siteOf } from '@secondkey/shell';
import { toCel, type Variables } from './cel/environment.ts';
import type { Place } from './cel/paths.ts';
import type { Policy } from './policy.ts';

/** What any expression may read of a call. */
export function variablesOf(
  { constants, programs }: Policy,
  { args, context, agent, tool }: Payload,
): Variables<unknown> {
  return {
    args: toCel(args),
    context: toCel(context),
    agent: toCel({ id: agent }),
    tool: toCel({ name: tool }),
    constants,
    '#place': { site: siteOf(context), programs } satisfies Place,
  };
}

/** What its rules may read as well, but for its parts. */
export function withGrounds(
  call: Variables<unknown>,
  edit: Edit | null,
  facts: JsonObject,
  now: number,
): Variables<unknown> {
  return {
    ...call,
    original: edit ? toCel(edit.original) : call.args,
    facts: toCel(facts),
    now: new Date(now),
  };
}
