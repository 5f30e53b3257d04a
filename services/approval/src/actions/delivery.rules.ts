import type { Principal } from '@secondkey/protocol';
import { noSuchAction, Refused } from '../core/refusal.rules.ts';
import { currentFor, keep } from './revise.rules.ts';
import type { ActionState } from '../core/state.rules.ts';
import type { Command } from '../core/world.rules.ts';

/** It carries no authority: a call that follows is judged like any other. */
export function noteDelivery(agent: Principal, id: string): Command<ActionState | Refused> {
  return {
    actions: [id],
    run(world) {
      const state = currentFor(world, agent, id);
      if (!state) return noSuchAction;
      if (agent.kind !== 'agent')
        return new Refused('forbidden', "Only the action's agent can have had its outcome.");
      if (state.action.final || state.action.status === 'unknown') keep(world, state, { isDelivered: true });
      return state;
    },
  };
}
