// What a reviewer has to know of an action that is true only now, and so is in none of its revisions.
import { fillSeats, isHaltedBy, isOwnersAlone, satisfies } from '@secondkey/authority';
import { type Evaluation, type Halt, type Principal } from '@secondkey/protocol';
import { isBarred } from './review.rules.ts';
import type { ActionState } from '../core/state.rules.ts';

/** Why approving a pending call would be in vain, by what policy says of it now. */
export function whyInVain({ action }: ActionState, now: Evaluation): string | undefined {
  if (now.code === 'facts_unavailable') return undefined;
  if (now.verdict === 'block') return `Policy now blocks it: ${now.reason}`;
  if (now.toolHash !== action.toolHash) return 'Its tool has changed since it was proposed';
  // It is sealed as soon as its own seats are filled, so those voters must do for today's seats too.
  const ablest = action.asks.flatMap(({ seats, stepUp }) =>
    seats.map((roles) => ({ roles, passkey: stepUp })),
  );
  const voters = ablest.map((voter, index) => ({
    ...voter,
    id: (isOwnersAlone(voter.roles) && action.owner) || `seat ${index}`,
  }));
  return satisfies(action.id, { ...now, barred: [] }, voters)
    ? undefined
    : `It now needs approvals that it did not ask for: ${now.reason}`;
}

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
