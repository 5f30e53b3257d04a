import { ApiError, send } from '../../api/client.ts';

/** Only a page of this console, whatever a link says. */
export function safePath(next: string | null): string {
  return next && /^(?!\/sign-in)(\/|(\/[\w-]+)+)(\?[!-~]*)?$/.test(next) ? next : '/';
}

/** Spends the code of a one-time link, if the address holds one, and takes it out of the history. */
export async function followLink(): Promise<void> {
  const link = new URLSearchParams(location.hash.slice(1));
  const code = link.get('code');
  if (location.pathname !== '/sign-in' || !code) return;
  const next = safePath(link.get('next'));
  const destination = await send('POST', '/auth/link', { code }).then(
    () => next,
    (error: unknown) => {
      const isSpent = error instanceof ApiError && error.status === 401;
      return `/sign-in?${new URLSearchParams({ error: isSpent ? 'link_spent' : 'sign_in_failed', next })}`;
    },
  );
  history.replaceState(null, '', destination);
}
