import type { Principal } from '@secondkey/protocol';
import { noSuchAction, Refused } from './refusal.ts';
import { currentFor, keep } from './revise.ts';
import type { ActionState } from './state.ts';
import type { Command } from './world.ts';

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
