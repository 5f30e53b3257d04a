// What a reviewer has to know of an action that is true only now, and so is in none of its revisions.
import { fillSeats, isHaltedBy } from '@secondkey/authority';
import type { Halt, Principal } from '@secondkey/protocol';
import { isBarred } from './review.rules.ts';
import type { ActionState } from '../core/state.rules.ts';

/** Why an approved call has not started. */
export function whyWaiting(
  { action, heldUpBy }: ActionState,
  halts: Halt[],
  holder?: string | null,
): string | undefined {
  const halt = halts.find((each) => isHaltedBy(each, action));
  if (halt) return `${halt.by} has halted it: ${halt.reason}`;
  if (holder && holder !== action.id) return `${holder} is using the same resource`;
  return heldUpBy && `It has to wait because ${heldUpBy}`;
}

/** The roles of a seat that would stay empty if every enabled person approved. */
export function emptySeat(state: ActionState, people: Principal[]): string[] | undefined {
  const able = people.filter((each) => each.kind === 'person' && !each.disabled && !isBarred(each, state));
  const voters = able.map(({ id, roles }) => ({ id, roles, passkey: 'any', waitedMs: Infinity }));
  return fillSeats(state.action.asks, voters).find(({ filledBy }) => !filledBy)?.roles;
}
