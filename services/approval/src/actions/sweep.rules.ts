import { eraseContent, erasesAt } from '../evidence/erase.rules.ts';
import { current } from './revise.rules.ts';
import type { Command } from '../core/world.rules.ts';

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
