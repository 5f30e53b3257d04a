import type { Payload } from '@secondkey/protocol';
import { siteOf, unknownPart } from '@secondkey/shell';
import { toCel, type Variables } from './cel/environment.ts';
import type { Place } from './cel/paths.ts';
import type { Policy, Tool } from './policy.ts';

/** The globs of the files that an agent is asked to look for. */
export function soughtBy({ constants }: Pick<Policy, 'constants'>) {
  const globs = (name: string) =>
    [constants instanceof Map ? (constants.get(name) as unknown) : []]
      .flat()
      .filter((each) => typeof each === 'string');
  return { secrets: globs('secrets'), samples: globs('samples') };
}

/** What any expression may read of a call. */
export function variablesOf(
  { constants, programs, sqlFunctions }: Policy,
  { args, context, agent, owner, tool }: Pick<Payload, 'args' | 'context' | 'agent' | 'owner' | 'tool'>,
): Variables<unknown> {
  return {
    args: toCel(args),
    context: toCel(context),
    agent: toCel({ id: agent, ...(owner && { owner }) }),
    tool: toCel({ name: tool }),
    constants,
    '#place': {
      site: siteOf(context, JSON.stringify(soughtBy({ constants }))),
      programs,
      sqlFunctions,
    } satisfies Place,
  };
}

export function partsOf({ parts }: Tool, { tool }: Payload, call: Variables<unknown>) {
  return parts?.(call) ?? { value: [unknownPart(tool, 'the policy does not say what this tool does')] };
}
