import type { Principal } from '@secondkey/protocol';
import { useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { ApiError, get } from './client.ts';

/** Who is signed in, or null for nobody. */
export function useSession() {
  return useQuery({
    queryKey: ['me'],
    queryFn: () =>
      get<Principal>('/v1/me').catch((error: unknown) => {
        if (error instanceof ApiError && error.status === 401) return null;
        throw error;
      }),
    staleTime: 5000,
  });
}

export function useSignInMethods() {
  return useQuery({
    queryKey: ['methods'],
    queryFn: () => get<{ oidc: boolean; tokens: boolean; origin: string }>('/auth/methods'),
  });
}

export const Me = createContext<Principal | null>(null);

export function useMe(): Principal {
  const me = use(Me);
  if (!me) throw new Error('This page needs a session.');
  return me;
}

export const isAdmin = ({ roles }: Principal) => roles.includes('admin');
