import { forgetValues } from '@secondkey/authority';
import { type Action, foldPerson, type Principal, sha256, toTime } from '@secondkey/protocol';
import { noSuchAction, Refused } from '../core/refusal.rules.ts';
import { current, revise } from '../actions/revise.rules.ts';
import type { ActionState } from '../core/state.rules.ts';
import type { Command, World } from '../core/world.rules.ts';

/** Finds the actions that were on one person's behalf. */
export const personKey = (person: string) => sha256(foldPerson(person));

/** Infinity while it is open. */
export function endedAt({ final, timeline, updatedAt }: Action): number {
  return final ? Date.parse(timeline.at(-1)?.at ?? updatedAt) : Infinity;
}

/** When `eraseAfter` falls due, or Infinity. */
export function erasesAt({ action, eraseAfterMs }: ActionState): number {
  return !action.erasedAt && eraseAfterMs ? endedAt(action) + eraseAfterMs : Infinity;
}

export function erase(
  admin: Principal,
  tenant: string,
  id: string,
  bytes: number,
): Command<ActionState | Refused> {
  return {
    actions: [id],
    bytes,
    run(world) {
      const state = current(world, id);
      if (state?.action.tenant !== tenant) return noSuchAction;
      if (!state.action.final)
        return new Refused(
          'not_ended',
          `${id} is ${state.action.status}, and only an action that has ended can be erased.`,
        );
      return eraseContent(world, state, admin.id);
    },
  };
}

/** Drops the rejection that an action left and the values of its marks, and gives the state without what was derived from the call. */
export function forgetCall(
  world: World,
  { action, repeats, marking, emergencyReviews }: ActionState,
): Pick<ActionState, 'emergencyReviews' | 'repeats' | 'marks' | 'marking' | 'resource'> {
  if (repeats && action.status === 'rejected') world.rejections.delete(repeats.key);
  if (marking) forgetValues(world, marking.scope, action.id);
  return {
    repeats: null,
    marks: [],
    marking: undefined,
    resource: null,
    emergencyReviews: emergencyReviews?.map((review) => ({ ...review, comment: null })),
  };
}

/** The audit service erases its bodies when it logs this revision. */
export function eraseContent(world: World, state: ActionState, by: string | null): ActionState {
  if (state.action.erasedAt) return state;
  return revise(world, state, {
    action: { erasedAt: toTime(world.now) },
    state: forgetCall(world, state),
    claims: { erased: { by } },
  });
}
