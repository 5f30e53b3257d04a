import { isOwner } from '@secondkey/authority';
import { type Action, changeTool, type Principal } from '@secondkey/protocol';
import { noSuchAction, Refused } from '../core/refusal.rules.ts';
import { type ActionState, isAdmin } from '../core/state.rules.ts';
import type { Command, World } from '../core/world.rules.ts';
import { eraseContent, erasesAt } from '../evidence/erase.rules.ts';
import { isReviewer, whyStranded } from '../reviews/review.rules.ts';
import { current, currentFor, revise } from './revise.rules.ts';

export const mayResolve = (person: Principal, action: Action) =>
  isAdmin(person) || (person.kind === 'person' && isReviewer(person, action));

/** An agent sees only its own actions. */
export const mayCancel = (caller: Principal, action: Action) =>
  caller.kind === 'agent' ||
  isAdmin(caller) ||
  isOwner(caller, action) ||
  (action.tool === changeTool && action.agent === caller.id);

/** A person who has checked says what an `unknown` call did. That also frees its resource. */
export function resolve(
  person: Principal,
  id: string,
  { outcome, comment }: { outcome: 'executed' | 'failed'; comment?: string },
): Command<ActionState | Refused> {
  return {
    actions: [id],
    run(world) {
      const state = currentFor(world, person, id);
      if (!state) return noSuchAction;
      const { action } = state;
      if (!mayResolve(person, action)) {
        return new Refused('forbidden', "Only an admin or one of the action's reviewers can resolve it.");
      }
      if (action.status === outcome && action.closedBy?.id === person.id) return state;
      if (action.status !== 'unknown') return new Refused('not_unknown', `This action is ${action.status}.`);
      return close(world, state, { status: outcome, code: 'resolved' }, person, comment);
    },
  };
}

export function cancel(caller: Principal, id: string, comment?: string): Command<ActionState | Refused> {
  return {
    actions: [id],
    run(world) {
      const state = currentFor(world, caller, id);
      if (!state) return noSuchAction;
      if (!mayCancel(caller, state.action)) {
        return new Refused('forbidden', "Only the action's agent, its owner or an admin can cancel it.");
      }
      const { status, final } = state.action;
      if (status === 'cancelled') return state;
      if (final || state.claim)
        return new Refused('too_late', `This action is ${status}, so it cannot be cancelled.`);
      return close(world, state, { status: 'cancelled', code: 'cancelled' }, caller, comment);
    },
  };
}

function close(
  world: World,
  state: ActionState,
  ending: Pick<Action, 'status' | 'code'>,
  { id }: Principal,
  comment: string | undefined,
): ActionState {
  return revise(world, state, {
    action: { ...ending, closedBy: { id, comment: comment || null } },
    claims: { closedBy: id },
  });
}

/** Nobody is left to review a call that its claim would block. */
export function blockIfStranded(id: string, bytes: number): Command<void> {
  return {
    actions: [id],
    bytes,
    run(world) {
      const state = current(world, id);
      if (state?.action.status !== 'pending') return;
      const objection = whyStranded(world, state.action);
      if (objection) revise(world, state, { action: { status: 'blocked', ...objection } });
    },
  };
}

/** The sweeper's step. Reading an action is enough to end or escalate it if that is due. */
export function sweep(id: string, bytes: number): Command<void> {
  return {
    actions: [id],
    bytes,
    run(world) {
      const state = current(world, id);
      if (state && erasesAt(state) <= world.now) eraseContent(world, state, null);
    },
  };
}
