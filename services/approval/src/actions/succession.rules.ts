// One action in the place of another: after an edit, or to ask again about the same call.
import { type Action, editId } from '@secondkey/protocol';
import { type ActionState, backlogKey } from '../core/state.rules.ts';
import type { Command, World } from '../core/world.rules.ts';
import { type Origin, open } from './propose.rules.ts';
import { type Revision, revise } from './revise.rules.ts';

/** The rows that a successor needs, beside those that come with a pending action. */
export const successionKeys = (of: Pick<Action, 'tenant' | 'agent'>): Partial<Command<never>> => ({
  backlogs: [backlogKey(of)],
});

/** Ends an action and proposes its successor, which has no votes and gets a verdict of its own. */
export function supersede(
  world: World,
  state: ActionState,
  ending: Revision & { action: { code: 'edited' | 'asked_again' } },
  { args = state.action.args, ...changes }: Origin & Partial<Pick<Action, 'args'>>,
): ActionState {
  const { id, tenant, agent, owner, tool, context, edit, undoes, trace } = state.action;
  const next = editId(id);
  revise(world, state, { ...ending, action: { ...ending.action, status: 'superseded', supersededBy: next } });
  return open(
    world,
    { id: next, tenant, agent, owner, tool, args, context },
    { supersedes: id, edit, undoes, trace, rounds: state.rounds, ...changes },
  );
}
