import type { WaitingChange } from '@secondkey/protocol';
import { useQuery } from '@tanstack/react-query';
import { getItems } from './client.ts';

/** What waits for a second admin: for an admin all of it, and for anyone else their own. */
export const useWaitingChanges = () =>
  useQuery({ queryKey: ['waiting'], queryFn: () => getItems<WaitingChange>('/v1/waiting-changes') });
