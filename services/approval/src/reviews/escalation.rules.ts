import type { Action } from '@secondkey/protocol';
import type { ActionState } from '../core/state.rules.ts';

const askedAt = ({ timeline }: Action) =>
  Date.parse(timeline.find(({ status }) => status === 'pending')?.at ?? '');

/** How long a pending action has waited, if any of its rules cares. */
export function waitedMs(action: Action, now: number): number | undefined {
  return action.asks.some(({ escalate }) => escalate) ? Math.max(now - askedAt(action), 0) : undefined;
}

/** When the next of its rules escalates, or Infinity. */
export function escalatesAt({ action, escalatedMs }: ActionState): number {
  if (action.status !== 'pending') return Infinity;
  const ahead = action.asks.flatMap(({ escalate }) =>
    escalate && escalate.afterMs > escalatedMs ? escalate.afterMs : [],
  );
  return askedAt(action) + Math.min(...ahead);
}
