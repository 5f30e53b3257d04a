// A call's marks, outside its verdict.
import { scopeOf } from '@secondkey/authority';
import type { Mark, Marking, Payload } from '@secondkey/protocol';
import { toCel } from './cel/environment.ts';
import { markOf, marksOf } from './marks.ts';
import type { Policy } from './policy.ts';
import { partsOf, variablesOf } from './variables.ts';

function groundsOf(policy: Policy, payload: Payload) {
  const tool = policy.tool(payload.tool);
  const call = variablesOf(policy, payload);
  const parts = tool?.marks?.length ? partsOf(tool, payload, call) : undefined;
  return {
    sources: tool?.marks ?? [],
    call: { ...call, ...(parts && 'value' in parts && { parts: parts.value }) },
  };
}

/** What a call would leave if it ran. No mark needs its facts. */
export function markingOf(policy: Policy, payload: Payload): Marking {
  const { sources, call } = groundsOf(policy, payload);
  return { scope: scopeOf(payload), leaves: marksOf(sources, payload, call, []) };
}

/** What becomes of the marks that awaited a result. One that the policy no longer takes from it stays in doubt. */
export function resultMarks(
  policy: Policy,
  { payload, names, result }: { payload: Payload; names: readonly string[]; result?: unknown },
): { marks: Mark[]; faults: string[] } {
  const { sources, call } = groundsOf(policy, payload);
  const variables = { ...call, result: toCel(result) };
  const faults: string[] = [];
  const marks = [...new Set(names)].flatMap((name) => {
    const own = sources.filter((source) => source.name === name && source.readsResult);
    if (own.length === 0) return { name, hashes: [] };
    return own.flatMap((source) => markOf(source, scopeOf(payload), variables, faults));
  });
  return { marks, faults };
}
