import { confirmMarks, isWholeResult, type MarkStore, withResult } from '@secondkey/authority';
import { type Policy, resultMarks } from '@secondkey/policy-file';
import type { Marking, Payload } from '@secondkey/protocol';

/** Does what the gate does when a call has executed with this result. */
export function confirmResult(
  store: MarkStore,
  policy: Policy,
  { payload, marking }: { payload: Payload; marking: Marking },
  told: Parameters<typeof isWholeResult>[0],
  now: number,
): void {
  const names = marking.leaves.flatMap(({ name, awaitsResult }) => (awaitsResult ? name : []));
  const isKnown = names.length > 0 && isWholeResult(told, policy.tool(payload.tool)?.terms ?? null);
  const found = isKnown ? resultMarks(policy, { payload, names, result: told.result }).marks : undefined;
  confirmMarks(store, withResult(marking, found), payload.id, now);
}
