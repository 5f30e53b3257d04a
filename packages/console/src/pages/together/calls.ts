import type { Action } from '@secondkey/protocol';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ApiError, get, getItems } from '../../api/client.ts';
import { groupOf } from './alike.ts';

/** As many as one request can vote on. */
export const rowsMax = 200;

export interface Calls {
  /** Those of the group that wait for this person. */
  waiting: Action[];
  /** Whether more may wait than were read. */
  isCut: boolean;
  /** By id: the calls that were asked for, and the tool's recent ones, each as it now stands. */
  known: Map<string, Action>;
}

async function readCalls(group: string, q: string, ids: string[]): Promise<Calls> {
  const [agent, tool] = group.split(' ');
  const ofTool = { tool, limit: String(rowsMax) };
  const [inbox, latest, approved] = await Promise.all([
    get<{ items: Action[]; nextCursor: string | null }>('/v1/actions', {
      ...ofTool,
      awaiting: 'me',
      agent,
      q,
    }),
    getItems<Action>('/v1/actions', ofTool),
    getItems<Action>('/v1/actions', { ...ofTool, status: 'approved,executing,executed,unknown' }),
  ]);
  // The lists race, so the highest revision wins.
  const all = [...inbox.items, ...latest, ...approved].sort((a, b) => a.revision - b.revision);
  const known = new Map(all.map((action) => [action.id, action]));
  async function readOne(id: string) {
    try {
      known.set(id, await get<Action>(`/v1/actions/${id}`));
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    }
  }
  await Promise.all(ids.filter((id) => !known.has(id)).map(readOne));
  return {
    waiting: inbox.items.filter((each) => groupOf(each) === group),
    isCut: inbox.nextCursor !== null,
    known,
  };
}

export function useCalls(group: string, q: string, ids: string[]) {
  return useQuery({
    queryKey: ['together', group, q, ids],
    queryFn: () => readCalls(group, q, ids),
    placeholderData: keepPreviousData,
    // After Back, no tick may rest on what was true before.
    gcTime: 0,
  });
}
