import { isOwner } from '@secondkey/authority';
import { type Action, type Call, limits, type Principal, undoId } from '@secondkey/protocol';
import { noSuchAction, Refused } from '../core/refusal.rules.ts';
import { type ActionState, backlogKey } from '../core/state.rules.ts';
import type { Command } from '../core/world.rules.ts';
import { tookEffect } from './history.rules.ts';
import { callTooLarge, open, sizeOf } from './propose.rules.ts';
import { currentFor, revise } from './revise.rules.ts';

export function objectionToUndo(person: Principal, { status, erasedAt, owner }: Action): Refused | undefined {
  if (person.kind !== 'person' || (person.roles.length === 0 && !isOwner(person, { owner })))
    return new Refused('forbidden', 'Only a person with a role can ask for a rollback.');
  if (erasedAt) return new Refused('not_undoable', 'This action has been erased.');
  return status === 'executed'
    ? undefined
    : new Refused('not_undoable', `This action is ${status}, so there is nothing to undo.`);
}

/** Whether a rollback has ended with no effect, so that another may be asked for. */
export const cameToNothing = (rollback: Action) => rollback.final && !tookEffect(rollback);

/**
 * Proposes a rollback as the person, and on their behalf, so that they cannot approve it. `undone` is the
 * action as they found it: people who ask at the same moment derive one id, and share one rollback.
 */
export function undo(
  person: Principal,
  undone: Action,
  call: Omit<Call, 'context'>,
): Command<ActionState | Refused> {
  const id = undoId(undone.id, undone.undoneBy);
  const context = { onBehalfOf: person.id };
  return {
    actions: [undone.id, id],
    backlogs: [backlogKey({ tenant: person.tenant, agent: person.id })],
    run(world) {
      const state = currentFor(world, person, undone.id);
      if (!state) return noSuchAction;
      const known = currentFor(world, person, id);
      if (known) return known;
      if (sizeOf({ ...call, context }) > limits.bodyBytesMax) return callTooLarge;
      revise(world, state, { action: { undoneBy: id }, claims: { undoneBy: id } });
      return open(
        world,
        { ...call, id, tenant: person.tenant, agent: person.id, owner: undone.owner, context },
        { undoes: undone.id },
      );
    },
  };
}
