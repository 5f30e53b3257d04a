import type { Action } from '@secondkey/protocol';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { get } from '../../api/client.ts';
import { useMe } from '../../api/session.ts';

type Permissions = Partial<Record<'vote' | 'approve' | 'cancel' | 'resolve' | 'undo' | 'check', boolean>>;

/** What the gate would let the reader do to an action. Until it has said, nothing. */
export function useMay({ id, revision }: Action): Permissions {
  const me = useMe();
  const { data = {} } = useQuery({
    queryKey: ['permissions', id, revision, me.revision, me.roles],
    queryFn: () => get<Permissions>(`/v1/actions/${id}/permissions`),
    // The key has all that the answer depends on.
    staleTime: ({ state }) => (state.data ? Infinity : 0),
    placeholderData: keepPreviousData,
  });
  return data;
}
