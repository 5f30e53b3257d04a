import type { Action } from '@secondkey/protocol';
import type { World } from '../core/world.rules.ts';

// An agent's backlog is the number of its actions that wait for policy or for people.

export const backlogKey = ({ tenant, agent }: Pick<Action, 'tenant' | 'agent'>) => `${tenant}/${agent}`;

export const isInBacklog = ({ status, revision }: Action) =>
  revision > 0 && (status === 'proposed' || status === 'pending');

export function trackBacklog(world: World, before: Action, after: Action): void {
  const change = Number(isInBacklog(after)) - Number(isInBacklog(before));
  if (change === 0) return;
  const key = backlogKey(after);
  const count = (world.backlogs.get(key) ?? 0) + change;
  if (count > 0) world.backlogs.set(key, count);
  else world.backlogs.delete(key);
}
