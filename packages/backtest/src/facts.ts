import type { Tool } from '@secondkey/policy-file';
import type { Action, JsonObject } from '@secondkey/protocol';
import type { Cause } from './report.ts';

type Source = Tool['facts'][number];

/**
 * The facts that the candidate's tool would have read, cut from those that the recorded tool did read, or why
 * they cannot be known. `recorded` is undefined if the policy of the time is not in the log.
 */
export function factsFor(
  wanted: readonly Source[],
  recorded: readonly Source[] | undefined,
  { facts, code }: Pick<Action, 'facts' | 'code'>,
): JsonObject | Cause {
  const found: JsonObject = {};
  for (const source of wanted) {
    if (code === 'facts_unavailable') return 'facts_unavailable';
    if (!Object.hasOwn(facts, source.name)) return 'fact_not_recorded';
    const then = recorded?.find(({ name }) => name === source.name);
    if (!then) return 'policy_not_recorded';
    if (urlOf(then) !== urlOf(source)) return 'fact_moved';

    const fact = facts[source.name];
    const { pick } = source;
    // A 404 is null whatever is picked.
    if (fact !== null && then.pick && !pick?.every((field) => then.pick?.includes(field)))
      return 'field_not_recorded';
    if (fact === null || !pick) found[source.name] = fact;
    else if (typeof fact !== 'object' || Array.isArray(fact)) return 'field_not_recorded';
    else
      found[source.name] = Object.fromEntries(Object.entries(fact).filter(([name]) => pick.includes(name)));
  }
  return found;
}

const urlOf = ({ url }: Source) => JSON.stringify(url.parts);
