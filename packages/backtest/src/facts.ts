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
  { facts, code, observed }: Pick<Action, 'facts' | 'code' | 'observed'>,
): JsonObject | Cause {
  const found: JsonObject = {};
  for (const source of wanted) {
    if ((code ?? observed?.code) === 'facts_unavailable') return 'facts_unavailable';
    const then = recorded?.find(({ name }) => name === source.name);
    const isRecorded = Object.hasOwn(facts, source.name);
    // A link to it was missing, and still is.
    if (!isRecorded && then?.origin === source.origin && then.with.size > 0) continue;
    if (!isRecorded) return 'fact_not_recorded';
    if (!then) return 'policy_not_recorded';
    if (then.origin !== source.origin) return 'fact_moved';

    const fact = facts[source.name];
    const isList = source.each !== null && Array.isArray(fact);
    const answers = (isList ? fact : [fact]).map((answer) => narrowed(answer, then.pick, source.pick));
    if (answers.includes(undefined)) return 'field_not_recorded';
    found[source.name] = isList ? answers : answers[0];
  }
  return found;
}

/** Undefined if a field that is wanted now was not kept then. */
function narrowed(answer: unknown, kept: Source['pick'], wanted: Source['pick']): unknown {
  // A 404 is null whatever is picked.
  if (answer === null) return null;
  if (kept && !wanted?.every((field) => kept.includes(field))) return undefined;
  if (!wanted) return answer;
  if (typeof answer !== 'object' || Array.isArray(answer)) return undefined;
  return Object.fromEntries(Object.entries(answer).filter(([name]) => wanted.includes(name)));
}
