import type {
  Action,
  Halt,
  ListedPrincipal,
  Remembered,
  ShownEmergency,
  ToolInfo,
} from '@secondkey/protocol';
import { keepPreviousData, useInfiniteQuery, useMutation, useQueries, useQuery } from '@tanstack/react-query';
import { cache, get, getItems, type Query, send } from './client.ts';
import { refresh } from './freshness.ts';

interface PageOf<Item> {
  items: Item[];
  nextCursor: string | null;
}

// Answers and events race, so the higher revision wins whichever comes last.
cache.setQueryDefaults(['action'], {
  structuralSharing: (old, fresh) =>
    old && (old as Action).revision >= (fresh as Action).revision ? old : fresh,
});

export const remember = (action: Action) => cache.setQueryData(['action', action.id], action);

export function useAction(id: string) {
  return useQuery({
    queryKey: ['action', id],
    queryFn: () => get<Action>(`/v1/actions/${encodeURIComponent(id)}`),
  });
}

export function usePages<Item>(key: string[], path: string, query: Query) {
  return useInfiniteQuery({
    queryKey: [...key, query],
    queryFn: ({ pageParam }) => get<PageOf<Item>>(path, { ...query, cursor: pageParam }),
    initialPageParam: '',
    getNextPageParam: ({ nextCursor }) => nextCursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    placeholderData: keepPreviousData,
  });
}

export const useActions = (query: Query) => usePages<Action>(['lists'], '/v1/actions', query);
export const useRemembered = () => usePages<Remembered>(['lists', 'remembered'], '/v1/remembered', {});
export const usePrincipals = () => usePages<ListedPrincipal>(['principals'], '/v1/principals', {});

export function useCounts() {
  return useQuery({
    queryKey: ['lists', 'counts'],
    queryFn: () =>
      get<{ awaiting: number; emergencyReviews: number; spotChecks: number; unknown: number }>('/v1/counts'),
  });
}

export const useTools = () =>
  useQuery({ queryKey: ['tools'], queryFn: () => getItems<ToolInfo>('/v1/tools'), staleTime: 5000 });

export const useHalts = () => useQuery({ queryKey: ['halts'], queryFn: () => getItems<Halt>('/v1/halts') });

/** Without a filter, those that await anybody's review. */
export function useEmergencies(filter: { action?: string; awaiting?: 'me'; flagged?: 'true' } = {}) {
  return useQuery({
    queryKey: ['emergencies', filter],
    queryFn: () => getItems<ShownEmergency>('/v1/emergencies', filter),
  });
}

export interface Outlook {
  isBarred?: boolean;
  notPinned?: boolean;
  inVain?: string;
  fresh?: { facts: Action['facts']; at?: string };
  lapsed?: string[];
  emptySeat?: string[];
  alike?: Pick<Action, 'id' | 'status' | 'receipt' | 'summary' | 'createdAt'>[];
  waiting?: string;
}

const outlookOf = ({ id, revision }: Action) => ({
  queryKey: ['outlook', id, revision],
  queryFn: () => get<Outlook>(`/v1/actions/${id}/outlook`),
  gcTime: 0,
});

/** Each reading of a pending action's fetches its facts, so those are far apart. */
export function useOutlook(action: Action): Outlook {
  const { data = {} } = useQuery({
    ...outlookOf(action),
    enabled: action.status === 'pending' || action.status === 'approved',
    staleTime: action.status === 'pending' ? 5000 : 0,
    // What holds an approved call up is no change in the gate, so no event tells of it.
    refetchInterval: action.status === 'approved' && 2000,
  });
  return data;
}

/** By id, for those that have answered. There may be 200, each with facts to fetch, so the pace is slow. */
export function useOutlooks(actions: Action[]): ReadonlyMap<string, Outlook> {
  const results = useQueries({
    queries: actions.map((each) => ({ ...outlookOf(each), staleTime: 30_000 })),
  });
  return new Map(
    actions.flatMap(({ id }, index) => (results[index]?.data ? [[id, results[index].data]] : [])),
  );
}

/** Any change. It is pending until the screen has been read again. */
export function useRequest<Answer = void>() {
  return useMutation({
    mutationFn: (request: Parameters<typeof send>) => send<Answer>(...request),
    onSettled: refresh,
  });
}
