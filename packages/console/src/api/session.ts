import type { Principal } from '@secondkey/protocol';
import { useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { keepDraftsOf } from '../lib/drafts.ts';
import { ApiError, cache, get } from './client.ts';

/** Who is signed in, or null for nobody. */
export function useSession() {
  return useQuery({
    queryKey: ['me'],
    queryFn: () =>
      get<Principal>('/v1/me').catch((error: unknown) => {
        if (error instanceof ApiError && error.status === 401) return null;
        throw error;
      }),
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

const tabs = new BroadcastChannel('session');
tabs.addEventListener('message', () => void cache.invalidateQueries({ queryKey: ['me'] }));

let shown: string | undefined;

/** Whoever signs in next, in any tab, must see nothing that the last person read or typed. */
export function switchTo(me: Principal | null): string {
  const name = me ? `${me.tenant}/${me.id}` : '';
  if (name === shown) return name;
  shown = name;
  cache.removeQueries({ predicate: ({ queryKey: [key] }) => key !== 'me' && key !== 'methods' });
  if (me) keepDraftsOf(me);
  if (me) tabs.postMessage(null);
  return name;
}
